package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class WorkerFailuresTest {
    /** A worker may report that a shared sorter is broken before the one that broke it has reported why. */
    @Test
    void throwsTheCauseWhicheverWorkerIsFirst() {
        for (RuntimeException cause : List.of(new CancellationException(), new ArithmeticException())) {
            RuntimeException consequence = new IllegalStateException(cause);
            assertThatThrownBy(() -> failInTurn(consequence, cause)).isSameAs(cause);
            assertThatThrownBy(() -> failInTurn(cause, consequence)).isSameAs(cause);
        }
    }

    /** The helper runs, and fails, in the middle of the caller's task. */
    private static void failInTurn(RuntimeException first, RuntimeException second) {
        Queue<Runnable> helpers = new ArrayDeque<>();
        try (Workspace workspace = Workspace.builder().parallel(helpers::add, 2).build();
                Operation operation = Operation.begin(workspace)) {
            operation.workers.parallel(2, 2, () -> task -> {
                if (task == 1) {
                    throw first;
                }
                helpers.remove().run();
                throw second;
            });
        }
    }
}
