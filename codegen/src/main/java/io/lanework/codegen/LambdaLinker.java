package io.lanework.codegen;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.attribute.RuntimeVisibleTypeAnnotationsAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The build's step after the compiler: turns the lambdas in a folder of classes into classes of their own. The JVM takes over
 * a millisecond to link each, which would be over a third of a program's first join. It also adds the {@link Ballast}.
 */
public final class LambdaLinker {
    private final Path folder;
    private final ClassFile format;

    /** The new members of each nest, by the file of its host. */
    private final Map<Path, List<ClassDesc>> nests = new TreeMap<>();

    LambdaLinker(Path folder, ClassLoader dependencies) {
        this.folder = folder;
        format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(ClassHierarchyResolver.defaultResolver()
                .orElse(ClassHierarchyResolver.ofResourceParsing(dependencies))
                .orElse(ClassHierarchyResolver.ofResourceParsing(LambdaLinker::inVectorModule))));
    }

    /** The build's own JVM has not resolved that module. */
    private static @Nullable InputStream inVectorModule(ClassDesc type) {
        Path file =
                Path.of(URI.create("jrt:/jdk.incubator.vector/jdk/incubator/vector/" + type.displayName() + ".class"));
        try {
            return Files.exists(file) ? Files.newInputStream(file) : null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes the folder. The context class loader must see it and its dependencies. A second run changes nothing. */
    public static void main(String[] arguments) throws IOException {
        new LambdaLinker(Path.of(arguments[0]), Thread.currentThread().getContextClassLoader()).run();
    }

    void run() throws IOException {
        for (Path file : classFiles()) {
            if (isStale(file)) {
                Files.delete(file);
            }
        }
        for (Path file : classFiles()) {
            link(file);
            addBallast(file);
        }
        for (Map.Entry<Path, List<ClassDesc>> nest : nests.entrySet()) {
            addMembers(nest.getKey(), nest.getValue());
        }
    }

    private List<Path> classFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".class"))
                    .sorted()
                    .toList();
        }
    }

    /** Whether an earlier run wrote this class, for one that the compiler has since replaced or deleted. */
    private boolean isStale(Path file) throws IOException {
        if (!file.getFileName().toString().contains("$$Lambda")) {
            return false;
        }
        ClassModel lambda = format.parse(file);
        Path host = fileOf(lambda.findAttribute(Attributes.nestHost())
                .orElseThrow()
                .nestHost()
                .asSymbol());
        return !Files.exists(host)
                || !membersOf(format.parse(host)).contains(lambda.thisClass().asSymbol());
    }

    private static List<ClassDesc> membersOf(ClassModel host) {
        return host.findAttribute(Attributes.nestMembers()).stream()
                .flatMap(nest -> nest.nestMembers().stream())
                .map(ClassEntry::asSymbol)
                .toList();
    }

    private void link(Path file) throws IOException {
        ClassModel model = format.parse(file);
        if (model.constantPool().bootstrapMethodCount() == 0) {
            return;
        }
        ClassDesc owner = model.thisClass().asSymbol();
        ClassDesc host = model.findAttribute(Attributes.nestHost())
                .map(nest -> nest.nestHost().asSymbol())
                .orElse(owner);
        List<LambdaClass> lambdas = new ArrayList<>();
        byte[] linked = format.transformClass(model, ClassTransform.transformingMethodBodies((code, element) -> {
            if (element instanceof InvokeDynamicInstruction site) {
                LambdaClass lambda = new LambdaClass(owner.nested("$Lambda" + lambdas.size()), host, site);
                if (lambda.isSimple()) {
                    lambdas.add(lambda);
                    code.invokestatic(lambda.name(), LambdaClass.FACTORY, site.typeSymbol());
                    return;
                }
            }
            // The JDK would copy annotations of local variables with their old offsets. Nothing reads them at run time.
            if (!(element instanceof RuntimeVisibleTypeAnnotationsAttribute)) {
                code.with(element);
            }
        }));
        for (LambdaClass lambda : lambdas) {
            Files.write(
                    fileOf(lambda.name()),
                    format.build(
                            lambda.name(),
                            type -> lambda.build(type.withVersion(model.majorVersion(), model.minorVersion()))));
            nests.computeIfAbsent(fileOf(host), _ -> new ArrayList<>()).add(lambda.name());
        }
        if (!lambdas.isEmpty()) {
            Files.write(file, linked);
        }
    }

    private void addBallast(Path file) throws IOException {
        ClassModel model = format.parse(file);
        if (model.methods().stream().anyMatch(Ballast::isWantedIn)) {
            Files.write(
                    file,
                    format.transformClass(
                            model, ClassTransform.transformingMethodBodies(Ballast::isWantedIn, new Ballast())));
        }
    }

    private void addMembers(Path host, List<ClassDesc> members) throws IOException {
        ClassModel model = format.parse(host);
        members.addAll(membersOf(model));
        ClassTransform replace = ClassTransform.dropping(NestMembersAttribute.class::isInstance)
                .andThen(ClassTransform.endHandler(type -> type.with(NestMembersAttribute.ofSymbols(members))));
        Files.write(host, format.transformClass(model, replace));
    }

    private Path fileOf(ClassDesc type) {
        return folder.resolve(type.packageName().replace('.', '/')).resolve(type.displayName() + ".class");
    }
}
