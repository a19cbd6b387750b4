package io.lanework.bench.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class GridTest {
    private final StringWriter text = new StringWriter();
    private final CommandLine command =
            new CommandLine(new Cliffs()).setOut(new PrintWriter(text)).setErr(new PrintWriter(text));

    /** The grid checks each answer, and fails on a wrong one. */
    @Test
    @Tag("long")
    void everyOperationGetsTheRightAnswerOnEveryShape() {
        assertThat(command.execute("--rows=1000")).as(text::toString).isZero();
        for (Work work : Work.values()) {
            assertThat(text.toString()).contains("| " + work + " | " + Shape.RANDOM + " |");
        }
    }

    @Test
    void refusesABadSizeBeforeItMeasures() {
        assertThat(command.execute("--rows=5")).isEqualTo(CommandLine.ExitCode.USAGE);
        assertThat(text.toString()).contains("--rows must be from 1,000");
    }
}
