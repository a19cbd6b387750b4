package io.lanework.bench.cliffs;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.bench.cliffs.SimulatedCores.Timeline;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class SerialPhasesTest {
    private static final int ROWS = 1 << 18;

    private long work;
    private final SimulatedCores cores = new SimulatedCores(() -> work);

    @Test
    void eachTaskGoesToTheCoreThatIsFreeFirst() {
        long[] tasks = {10, 3, 4, 5};
        try (Workspace workspace = Workspace.builder().parallel(cores, 2).build();
                Operation operation = Operation.begin(workspace)) {
            Timeline timeline = cores.record(() -> {
                work += 100;
                operation.workers.parallel(2, tasks.length, () -> task -> work += tasks[task]);
                operation.workers.parallel(1, 1, () -> _ -> work += 1000);
            });
            assertThat(timeline.serial()).isEqualTo(1100);
            assertThat(timeline.work()).isEqualTo(1122);
            assertThat(timeline.span()).isEqualTo(1112);
        }
    }

    /** Every loop over rows looks for cancelling once a batch, so those looks count work without a clock. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void lessThanOnePassRunsOutsideTheWorkers(Shape shape) {
        SoftAssertions softly = new SoftAssertions();
        try (Arena arena = Arena.ofShared();
                Workspace workspace = Workspace.builder()
                        .parallel(cores, 32)
                        .cacheSizes(32 << 10, 1 << 20)
                        .build()) {
            Workspace counting = workspace.cancelledWhen(() -> ++work < 0);
            Shape.Sides sides = shape.generate(ROWS, arena);
            for (Work operation : Work.values()) {
                if (operation.usesWorkers() && operation.appliesTo(shape) && !isExempt(operation, shape)) {
                    Work.Call call = operation.prepare(sides.left(), sides.right(), counting, counting);
                    Timeline timeline = cores.record(() -> call.check(operation));
                    softly.assertThat(timeline.serial()).as(operation.name()).isLessThan(ROWS / 1024);
                }
            }
        }
        softly.assertAll();
    }

    /** One worker copies a result, or groups a side, of a thousand rows, in pieces of a few rows that each count as a batch. */
    private static boolean isExempt(Work operation, Shape shape) {
        return (operation == Work.JOIN_COLLECTED && shape == Shape.SMALL_LEFT)
                || (operation == Work.AS_OF && shape == Shape.SMALL_RIGHT);
    }

    @Test
    @Tag("long")
    void theCommandPrintsABoundForEachOperation() {
        StringWriter text = new StringWriter();
        CommandLine command = new CommandLine(new AmdahlBounds()).setOut(new PrintWriter(text));
        assertThat(command.execute("--rows=100000", "--shapes=RANDOM,SORTED", "--phases", "JOIN", "SORT"))
                .isZero();
        assertThat(text.toString()).contains("| JOIN | SORTED |", "| SORT | RANDOM |", "Quicksort.sort");
    }
}
