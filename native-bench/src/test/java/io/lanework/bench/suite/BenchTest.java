package io.lanework.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.bench.lab.Estimate;
import io.lanework.bench.lab.Figure;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class BenchTest {
    private final StringWriter text = new StringWriter();

    @TempDir
    Path directory;

    private int bench(String... arguments) {
        return new CommandLine(new Bench())
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(arguments);
    }

    private int tiny(String... arguments) {
        return bench(Stream.concat(Stream.of("--log2-rows=10", "--forks=0", "--out=" + directory), Stream.of(arguments))
                .toArray(String[]::new));
    }

    @Test
    @Tag("long")
    void reportsTheTargetsThatAFilterNames() throws IOException {
        assertThat(tiny("duckdb's: medium join, 10% NULLS", "8 duplicates", "scratch: sort", "<b>"))
                .as(text::toString)
                .isZero();
        assertThat(text.toString()).contains("[1/5, ", " left]").containsPattern("10% nulls \\| +\\| [\\d.,]+ \\|");
        assertThat(Files.readString(directory.resolve("report.html")))
                .contains("8 duplicates a key", "at most 8", Runtime.version().toString(), "&lt;b&gt;")
                .doesNotContain("<b>", "argsort");
        assertThat(Files.readString(directory.resolve("results.json"))).contains("\"variation\" : \"NULLS_10\"");
    }

    /** The charts need the system's fonts. */
    @Test
    @Tag("long")
    void runsTheWholeSuite() throws IOException {
        assertThat(tiny("--full")).as(text::toString).isZero();
        assertThat(Files.readString(directory.resolve("report.html")))
                .contains("data:image/png;base64,iVBOR")
                .doesNotContain("failed:");
    }

    @Test
    void refusesBadOptionsBeforeItMeasures() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        for (String option : new String[] {"--vectors=384", "no such name", "--out=" + file}) {
            assertThat(bench(option)).isEqualTo(CommandLine.ExitCode.USAGE);
        }
        assertThat(text.toString()).containsSubsequence("512, 256, 128, scalar", "no name contains", "--out is");
    }

    @Test
    void refusesToPublishWhatIsNotTheRealThing() {
        Map<String, String> remedies = Map.of(
                "--threads=2 --cpu=Zen --log2-rows=20", "leave out --log2-rows",
                "--threads=2 --cpu=Zen --forks=0", "leave out --forks",
                "--threads=1 --cpu=Zen", "pass --threads 2",
                "--threads=2 --cpu=Zen --vectors=128,scalar", "leave out --vectors",
                "--threads=2", "as in --cpu",
                "--threads=2 --cpu=a|b", "as in --cpu",
                "--threads=2 --cpu=Zen Materialization", "--publish --list");
        remedies.forEach((options, remedy) -> {
            text.getBuffer().setLength(0);
            assertThat(bench(("--publish " + options).split(" ", -1)))
                    .as(options)
                    .isEqualTo(CommandLine.ExitCode.USAGE);
            assertThat(text.toString()).as(options).contains(remedy);
        });
    }

    @Test
    void judgesAFigureByItsBoundAndItsError() {
        Target floor = Target.atLeast("", Figure.constant(0), 5);
        assertThat(floor.verdict(new Estimate(5.5, 0.1))).isEqualTo("met");
        assertThat(floor.verdict(new Estimate(4.5, 0.1))).isEqualTo("missed");
        assertThat(floor.verdict(new Estimate(4.5, 0.6))).isEqualTo("missed, within the error");
        assertThat(Target.atMost("", Figure.constant(0), 5).verdict(new Estimate(4.5, 0.1)))
                .isEqualTo("met");
    }
}
