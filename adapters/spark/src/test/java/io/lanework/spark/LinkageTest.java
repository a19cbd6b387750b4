package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.invoke.MethodType;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Finds a call of something that the running Spark lacks, even in code that no query of the tests reaches. */
class LinkageTest {
    @Test
    void callsOnlyWhatThisSparkHas() throws IOException, URISyntaxException, ClassNotFoundException {
        Path classes = Path.of(LaneworkExtensions.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Set<String> missing = new TreeSet<>();
        try (Stream<Path> files = Files.walk(classes)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                for (PoolEntry entry : ClassFile.of().parse(file).constantPool()) {
                    if (entry instanceof MemberRefEntry member
                            && !member.owner().asInternalName().matches("(java/|\\[).*")) {
                        Class<?> owner = Class.forName(
                                member.owner().asInternalName().replace('/', '.'),
                                false,
                                getClass().getClassLoader());
                        if (!has(owner, member)) {
                            missing.add(file.getFileName() + " calls " + owner.getSimpleName() + "." + member.name());
                        }
                    }
                }
            }
        }
        assertThat(missing)
                .as("all but the constructor of the other Spark")
                .containsExactly("JavaExchange.class calls ShuffleExchangeExec.<init>");
    }

    private static boolean has(Class<?> type, MemberRefEntry member) {
        if (member.name().equalsString("<init>")) {
            return Stream.of(type.getDeclaredConstructors())
                    .anyMatch(own -> isOfType(member, void.class, own.getParameterTypes()));
        }
        boolean declares = member instanceof FieldRefEntry
                ? Stream.of(type.getDeclaredFields())
                        .anyMatch(own -> member.name().equalsString(own.getName()))
                : Stream.of(type.getDeclaredMethods())
                        .anyMatch(own -> member.name().equalsString(own.getName())
                                && isOfType(member, own.getReturnType(), own.getParameterTypes()));
        return declares
                || Stream.concat(
                                Stream.ofNullable(type.isInterface() ? Object.class : type.getSuperclass()),
                                Stream.of(type.getInterfaces()))
                        .anyMatch(parent -> has(parent, member));
    }

    private static boolean isOfType(MemberRefEntry member, Class<?> result, Class<?>[] parameters) {
        return member.type()
                .equalsString(MethodType.methodType(result, parameters).descriptorString());
    }
}
