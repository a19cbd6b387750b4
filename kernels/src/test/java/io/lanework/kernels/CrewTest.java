package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.kernels.internal.exec.Operation;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class CrewTest {
    @Test
    void aFaultOutranksACancelThatAnotherWorkerNoticedFirst() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Void> callerWorks = new CompletableFuture<>();
        CompletableFuture<Void> helperEnded = new CompletableFuture<>();
        Executor executor = helper -> Thread.ofPlatform().start(() -> {
            helper.run();
            helperEnded.complete(null);
        });
        IntConsumer worker = _ -> {
            if (!Thread.currentThread().equals(caller)) {
                callerWorks.join();
                throw new CancellationException();
            }
            callerWorks.complete(null);
            helperEnded.join();
            throw new IllegalStateException("the real fault");
        };
        try (Workspace workspace = Workspace.builder().parallel(executor, 2).build();
                Operation operation = Operation.begin(workspace)) {
            assertThatThrownBy(() -> operation.workers.parallel(2, 2, () -> worker))
                    .hasMessage("the real fault");
        }
    }
}
