package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.jit.HandOverPolicy;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Platform;
import io.lanework.kernels.internal.scan.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnEveryPath
@InDefaultMode
@Tag("slow")
class WarmUpTest {
    @BeforeEach
    void coolDown() {
        VectorPath.KERNELS.forEach(KernelDispatch::forget);
    }

    @Test
    void finishesBesideBusyThreadsAndAnotherWarmUp() {
        AtomicBoolean done = new AtomicBoolean();
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            try {
                for (int i = 0; i < 6; i++) {
                    executor.execute(() -> {
                        while (!done.get()) {
                            Thread.onSpinWait();
                        }
                    });
                }
                CompletableFuture<SimdStatus> other = Simd.warmUpAsync(executor, KernelGroup.COLUMNS);
                SimdStatus own = Simd.warmUpFor(KernelGroup.COLUMNS);

                assertThat(own.kernels(KernelState.VECTOR))
                        .hasSameSizeAs(KernelCatalog.kernels(List.of(KernelGroup.COLUMNS)))
                        .isEqualTo(other.join().kernels());
                assertThat(Simd.status().kernels())
                        .filteredOn(kernel -> kernel.state() != KernelState.VECTOR)
                        .hasSize(VectorPath.KERNELS.size() - own.kernels().size())
                        .allMatch(each -> each.state() == KernelState.COLD);
            } finally {
                done.set(true);
            }
        }
    }

    @Test
    void anInterruptEndsItAndItSaysSo() {
        Thread.currentThread().interrupt();
        SimdStatus reached = Simd.warmUpFor();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(reached).hasToString("0 of %d kernels run vectors, %<d cold".formatted(VectorPath.KERNELS.size()));
    }

    @Test
    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // to hold up its methods is the point
    void runsOnlyOnTheExecutorAndEndsOnceCancelled() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        CompletableFuture<SimdStatus> outcome = Simd.warmUpAsync(task -> threads.add(new Thread(task)));
        assertThat(threads).hasSize(1);
        Thread runner = threads.getFirst();
        synchronized (Platform.class) { // holds the warm-up at its first look at the platform
            runner.start();
            while (runner.getState() != Thread.State.BLOCKED) {
                Thread.sleep(1);
            }
            outcome.cancel(false);
        }
        runner.join();

        assertThat(Simd.status().kernels(KernelState.COLD)).hasSameSizeAs(VectorPath.KERNELS);
    }

    @Test
    void passesOnARefusalAndNamesANull() {
        assertThatThrownBy(() -> Simd.warmUpAsync(_ -> {
                    throw new RejectedExecutionException("full");
                }))
                .isInstanceOf(RejectedExecutionException.class);
        assertThatNullPointerException()
                .isThrownBy(() -> Simd.warmUpAsync(null))
                .withMessage("executor");
    }

    /** A second method called {@code warmUp} would make this ambiguous, and break programs that have it. */
    @Test
    void canBeSubmittedAsAMethodReference() throws Exception {
        try (ExecutorService executor = Executors.newSingleThreadExecutor()) {
            executor.submit(Simd::warmUp).get();
        }
        assertThat(Simd.status().kernels())
                .filteredOn(kernel -> kernel.state() != KernelState.VECTOR)
                .isEmpty();
    }

    @Test
    void aCallThatRepaysItPractisesFromItsFirstBatches() {
        Simd.warmUpFor(KernelGroup.PARTITIONING); // compiled, so that a few rounds of practice suffice
        coolDown();
        HandOverPolicy.expect(60_000_000_000L);
        for (int batch = 0; batch < 20; batch++) {
            Scan.of(4).pick(1);
        }
        assertThat(Scan.of(4).runsVectors()).isTrue();
    }
}
