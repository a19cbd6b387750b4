package io.lanework.bench.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.kernels.Workspace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class GridTest {
    private final StringWriter text = new StringWriter();
    private final CommandLine command =
            new CommandLine(new Cliffs()).setOut(new PrintWriter(text)).setErr(new PrintWriter(text));

    /** The grid checks each answer, and fails on a wrong one. */
    @Test
    @Tag("long")
    void everyOperationGetsTheRightAnswerOnEveryShape() {
        assertThat(command.execute("--rows=1000", "--axes=SHAPE"))
                .as(text::toString)
                .isZero();
        for (Work work : Work.values()) {
            assertThat(text.toString()).contains("| " + work + " | " + Shape.RANDOM + " |");
        }
    }

    @ParameterizedTest
    @EnumSource(names = "SHAPE", mode = EnumSource.Mode.EXCLUDE)
    @Tag("slow")
    void everyCellOfAnAxisGetsTheRightAnswer(Axis axis) {
        try (Samples samples = new Samples(5000, Workspace.temporary())) {
            assertThat(Stream.of(TimedOperator.values()).flatMap(operator -> axis.cells(operator, samples).stream()))
                    .isNotEmpty()
                    .allSatisfy(cell -> cell.call().check(cell));
        }
    }

    @Test
    @Tag("long")
    void runsOnlyTheChosenAxesAndOperations() {
        assertThat(command.execute("--rows=1000", "--axes=TIES,ARROW", "JOIN", "TOP_100"))
                .as(text::toString)
                .isZero();
        assertThat(text.toString())
                .contains("| TOP_100 | longs in ties of 2 |", "| JOIN | views through Arrow |")
                .doesNotContain("GROUP_BY", "bare codes", "RANDOM");
    }

    @Test
    void refusesAnUnknownOperation() {
        assertThat(command.execute("JION")).isEqualTo(CommandLine.ExitCode.USAGE);
        assertThat(text.toString()).contains("[JION]", "TABLE_SORT");
    }

    @Test
    void refusesABadSizeBeforeItMeasures() {
        assertThat(command.execute("--rows=5")).isEqualTo(CommandLine.ExitCode.USAGE);
        assertThat(text.toString()).contains("--rows must be from 1,000");
    }
}
