package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types the Java examples of the manual into jshell. A text block that follows one is what it must print. */
class PagesTest {
    private static final Pattern EXAMPLE =
            Pattern.compile("```java\n(.*?)```(?:\\s*```text\n(.*?)```)?", Pattern.DOTALL);

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final PrintStream console = System.out;
    private final JShell shell = JShell.builder().executionEngine("local").build();

    @AfterEach
    void close() {
        System.setOut(console);
        shell.close();
    }

    @Test
    void readme() throws IOException {
        run("README.md");
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/tour.md", "docs/arrow.md", "docs/aggregates.md"})
    void pageInTheShell(String page) throws IOException {
        type(Files.readString(Path.of("src/main/resources/shell.jsh")));
        run(page);
    }

    private void run(String page) throws IOException {
        List<MatchResult> examples =
                EXAMPLE.matcher(Files.readString(Path.of("..", page))).results().toList();
        assertThat(examples).anyMatch(example -> example.group(2) != null);
        System.setOut(new PrintStream(printed, true, UTF_8));
        for (MatchResult example : examples) {
            printed.reset();
            type(example.group(1) + (example.group(1).contains("void main()") ? "main();" : ""));
            if (example.group(2) != null) {
                assertThat(printed.toString(UTF_8)).isEqualToNormalizingNewlines(example.group(2));
            }
        }
    }

    private void type(String code) {
        while (!code.isBlank()) {
            CompletionInfo next = shell.sourceCodeAnalysis().analyzeCompletion(code);
            assertThat(next.completeness().isComplete()).as(code).isTrue();
            for (SnippetEvent event : shell.eval(next.source())) {
                assertThat(shell.diagnostics(event.snippet())
                                .filter(Diag::isError)
                                .map(error -> error.getMessage(Locale.ROOT)))
                        .as(next.source())
                        .isEmpty();
                assertThat(event.exception()).as(next.source()).isNull();
            }
            code = next.remaining();
        }
    }
}
