package io.lanework.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM's own linking is the oracle. */
class LambdaLinkerTest {
    private static final String PROGRAM = """
            package sample;
            import java.util.*;
            import java.util.function.*;
            public class Program {
                interface Greeter { default Supplier<String> greeting() { return () -> "hello " + name(); } String name(); }
                static class Nested { private long twice(long value) { return 2 * value; } }
                private final String field = "field";
                @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
                @java.lang.annotation.Target(java.lang.annotation.ElementType.TYPE_USE) @interface Marked {}
                static Supplier<String> annotated() { @Marked String local = "local"; return () -> local; }
                static Runnable constant() { return () -> {}; }
                public static List<Object> run() {
                    long wide = 1L << 40;
                    double half = 0.5;
                    List<Object> out = new ArrayList<>();
                    IntFunction<String> captures = n -> n + " " + wide + " " + half;
                    LongUnaryOperator privateMethod = new Nested()::twice;
                    Function<String, String> unbound = String::strip;
                    Supplier<List<Object>> constructor = ArrayList::new;
                    Consumer<Object> dropsItsResult = out::add;
                    Function<String, Integer> boxes = String::length;
                    Greeter greeter = new Program().named();
                    dropsItsResult.accept(constant() == constant());
                    out.addAll(List.of(captures.apply(3), privateMethod.applyAsLong(21), unbound.apply(" a ")));
                    out.addAll(List.of(constructor.get(), boxes.apply("four"), greeter.greeting().get()));
                    out.add(List.of(captures.getClass().isHidden(), boxes.getClass().isHidden()));
                    return out;
                }
                Greeter named() { return () -> field; }
            }
            """;

    @TempDir
    Path folder;

    private URLClassLoader loader() throws Exception {
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }

    private List<?> run() throws Exception {
        try (URLClassLoader loader = loader()) {
            return (List<?>) loader.loadClass("sample.Program").getMethod("run").invoke(null);
        }
    }

    private byte[] link() throws Exception {
        try (URLClassLoader loader = loader()) {
            new LambdaLinker(folder, loader).run();
        }
        return Files.readAllBytes(folder.resolve("sample/Program.class"));
    }

    private void compile(String program) throws Exception {
        Path source = Files.writeString(folder.resolve("Program.java"), program);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", folder.toString(), source.toString()))
                .isZero();
    }

    @Test
    void deletesTheLambdasOfAnEarlierBuild() throws Exception {
        compile(PROGRAM);
        link();
        assertThat(folder.resolve("sample/Program$$Lambda0.class")).exists();
        compile("package sample; public class Program {}");
        link();
        assertThat(folder.resolve("sample")).isDirectoryNotContaining("glob:**Lambda*");
    }

    @Test
    void keepsWhatEachLambdaDoes() throws Exception {
        compile(PROGRAM);
        List<?> before = run();
        byte[] linked = link();
        List<?> after = run();

        assertThat(after.subList(0, 7)).isEqualTo(before.subList(0, 7));
        assertThat(before.getLast()).as("spun by the JVM").isEqualTo(List.of(true, true));
        assertThat(after.getLast()).as("spun by the JVM").isEqualTo(List.of(false, true));
        assertThat(link()).isEqualTo(linked);
        assertThat(run()).isEqualTo(after);
    }
}
