package io.lanework.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateTest {
    private static String template(String variants, String body) {
        return "// #variants " + variants + "\npackage p;\n\nclass $Kind$Loop {\n" + body + "\n}\n";
    }

    private static Map<String, String> expand(String variants, String body) {
        return new Template("X-Loop.java", template(variants, body).lines().toList()).expand();
    }

    @Test
    void writesAClassForEachVariant() {
        Map<String, String> sources =
                expand("type=int,long storage=segment,array,floats", "$asNative(a);\n$get(a, i + 1);");
        assertThat(sources).hasSize(6);
        assertThat(sources.get("LongLoop.java"))
                .startsWith("// Generated from X-Loop.java")
                .contains("a = Segments.asNative(a);", "NativeMemory.getLong(a, (i + 1) * 8L);")
                .containsOnlyOnce("import io.lanework.kernels.internal.jit.Segments;");
        assertThat(sources.get("IntArrayLoop.java"))
                .contains("a[(int) (i + 1)];")
                .doesNotContain("Segments");
        assertThat(sources.get("DoubleArrayLoop.java")).contains("Double.doubleToRawLongBits(a[(int) (i + 1)]);");
    }

    @Test
    void nestsLoopsAndConditions() {
        String source = expand("type=int", """
                        // #for i<3
                        // #if i=0,2
                        // #for j=a,b
                        $j$$i$
                        // #end
                        // #else
                        // #if type=long
                        never
                        // #end
                        odd$i$
                        // #end
                        // #end
                        """).get("IntLoop.java");
        assertThat(source).contains("{\na0\nb0\nodd1\na2\nb2\n");
    }

    @Test
    void expandsDefinedMacrosWithTheirArgumentsInParentheses() {
        String source = expand("type=int", """
                        static {
                            $define(scale, x, by, x * by + MAX_x);
                        }
                        int y = $scale(f(a, b) + 1, $scale(c, 2));
                        """).get("IntLoop.java");
        assertThat(source)
                .contains("int y = (f(a, b) + 1) * (c * 2 + MAX_x) + MAX_x;")
                .doesNotContain("static");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type=int          | // #if type=int | X-Loop.java:5: no #end
            type=int          | // #end         | X-Loop.java:5: stray #end
            type=int          | $typo$          | unknown variable $typo$
            type=int          | $define(f, a, a + b); | $f uses b, so it must take that as an argument
            type=int          | $typo(a);       | no macro $typo
            type=int          | $get(a, i;      | $get( is never closed
            type=int bits=1,2 | int a;          | must name a different class in each variant
            """)
    void namesTheFaultInABadTemplate(String variants, String body, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> expand(variants, body))
                .withMessageContaining(message);
    }

    /** Asks C2 itself. The plain loop shows that it would otherwise inline this one. */
    @Test
    void standAloneKeepsAHotLoopFromBeingInlined(@TempDir Path directory) throws Exception {
        String source = expand("type=int", """
                // #for name=plain,padded
                static int $name$(int[] values) {
                    // #if name=padded
                    $standAlone();
                    // #end
                    return values[0] + values[values.length - 1];
                }
                // #end
                public static void main(String[] arguments) {
                    int[] values = {0};
                    for (int i = 0; i < 200_000; i++) {
                        values[0] = plain(values) + padded(values);
                    }
                }
                """).get("IntLoop.java");
        Path file = Files.writeString(directory.resolve("IntLoop.java"), source);
        String marker = "../kernels/src/main/java/io/lanework/kernels/internal/jit/Inlining.java";
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-d", directory.toString(), file.toString(), marker))
                .isZero();
        new LambdaLinker(directory, getClass().getClassLoader()).run();
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xbatch",
                        "-XX:-TieredCompilation",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+PrintInlining",
                        "-cp",
                        directory.toString(),
                        "p.IntLoop")
                .start();
        assertThat(new String(jvm.getInputStream().readAllBytes(), UTF_8))
                .containsPattern("IntLoop::plain .* inline \\(hot\\)")
                .containsPattern("IntLoop::padded .* too big")
                .doesNotContainPattern("IntLoop::padded .* inline \\(hot\\)");
    }

    @Test
    void publicMethodsThatLoopStandAloneUnasked() {
        String source = expand("type=int", """
                    public int straight(int[] values) {
                        return values[0];
                    }

                    private void helper(int[] values) {
                        for (int i = 0; i < 4; i++) {}
                    }

                    public void batch(
                            int[] values) {
                        int count = values.length;

                        for (int i = 0; i < count; i++) {}
                    }
                """).get("IntLoop.java");
        assertThat(source).containsOnlyOnce("Inlining.standAlone();").containsPattern("standAlone\\(\\);\\s+int count");
    }

    @Test
    void rewritesOnlyWhatChangedAndDeletesWhatIsGone(@TempDir Path templates, @TempDir Path output) throws IOException {
        Path file = Files.createDirectory(templates.resolve("p")).resolve("X-Loop.java");
        String[] arguments = {templates.toString(), output.toString()};
        Files.writeString(file, template("type=int,long", ""));
        Generator.main(arguments);
        Path kept = Files.setLastModifiedTime(output.resolve("p/IntLoop.java"), FileTime.fromMillis(0));
        assertThat(output.resolve("p/LongLoop.java")).exists();

        Files.writeString(file, template("type=int", ""));
        Generator.main(arguments);
        assertThat(Files.getLastModifiedTime(kept).toMillis()).isZero();
        assertThat(output.resolve("p/LongLoop.java")).doesNotExist();

        Files.writeString(file, template("type=int", "$type$ added;"));
        Generator.main(arguments);
        assertThat(kept).content().contains("int added;");
    }
}
