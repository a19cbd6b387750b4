package io.lanework.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ComparisonTest {
    private final StringWriter text = new StringWriter();

    /** The chart needs the system's fonts. */
    @Test
    @Tag("long")
    void printsATableAndDrawsAChart(@TempDir Path directory) throws IOException {
        Path chart = directory.resolve("chart.png");
        int status = new CommandLine(new StrategyComparison())
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(Writer.nullWriter()))
                .execute("--log2-rows=10", "--forks=0", "--chart=" + chart);
        assertThat(status).isZero();
        assertThat(text.toString())
                .containsPattern("`MPSM`( \\| [\\d,]+){6} \\|")
                .containsPattern("`NOPA`( \\| ){3} \\| [\\d,]+ \\|");
        assertThat(ImageIO.read(chart.toFile()).getWidth()).isPositive();
    }

    @Test
    void refusesBadOptionsBeforeItMeasures(@TempDir Path directory) {
        for (String option :
                new String[] {"--threads=0", "--log2-rows=3", "--chart=" + directory.resolve("absent/chart.png")}) {
            assertThat(new CommandLine(new StrategyComparison())
                            .setErr(new PrintWriter(text))
                            .execute(option))
                    .isEqualTo(CommandLine.ExitCode.USAGE);
        }
        assertThat(text.toString()).containsSubsequence("--threads is 0", "--log2-rows is 3", "--chart is");
    }
}
