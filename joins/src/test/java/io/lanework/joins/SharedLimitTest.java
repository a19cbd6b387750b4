package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.radix.RadixSorts;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that share one memory limit. The timeout only turns a deadlock into a failure. */
@Timeout(300)
@OnEveryPath
@Tag("once")
class SharedLimitTest {
    private static final int ROWS = 100_000;
    private static final long LIMIT = 5 << 20;

    private long[] values;
    private Column keys;

    @BeforeEach
    void generate(SplittableRandom random, Sandbox sandbox) {
        values = random.longs(ROWS).toArray();
        keys = Column.ofLongs(sandbox.copy(Memory.NATIVE, Long.BYTES, values));
    }

    private static <T> List<T> together(int threads, Callable<T> call) throws InterruptedException {
        try (ExecutorService executor = Executors.newFixedThreadPool(threads)) {
            return executor.invokeAll(Collections.nCopies(3 * threads, call)).stream()
                    .map(SharedLimitTest::result)
                    .toList();
        }
    }

    private static <T> T result(Future<T> future) {
        try {
            return future.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void callsOfAllKindsFinishIfEachCouldAlone(boolean maySpill, @TempDir Path directory, Sandbox sandbox)
            throws InterruptedException {
        Workspace.Builder settings = sandbox.parallel(2).memoryLimit(LIMIT);
        Workspace workspace = sandbox.own(maySpill ? settings.spillDirectory(directory) : settings);
        Join join = Join.on(keys, keys).using(workspace);
        long least = Arrays.stream(values).min().orElseThrow();
        AtomicInteger turn = new AtomicInteger();
        assertThat(together(8, () -> switch (turn.getAndIncrement() % 6) {
                    case 0 -> join.count() == ROWS;
                    case 1 -> join.forEachBatch(_ -> {}).rows() == ROWS;
                    case 2 -> size(join) == ROWS;
                    case 3 ->
                        size(Join.on(keys.slice(0, 100), keys.slice(0, 100)).using(workspace)) == 100;
                    case 4 -> {
                        int[] rows = new int[ROWS];
                        Sorts.argsort(OrderBy.of(keys), MemorySegment.ofArray(rows), workspace);
                        yield values[rows[0]] == least;
                    }
                    default -> {
                        long[] sorted = new long[ROWS];
                        RadixSorts.sort(keys, MemorySegment.ofArray(sorted), workspace);
                        yield sorted[0] == least;
                    }
                }))
                .containsOnly(true);
        assertThat(workspace.peakBytes()).isLessThanOrEqualTo(LIMIT);
    }

    private static long size(Join join) {
        try (JoinResult result = join.run()) {
            return result.size();
        }
    }

    /** The inputs are tiny, so all start at once; but each result takes most of the limit. */
    @Test
    void callsThatOutgrowTheirReservationsTakeTurns(Sandbox sandbox) throws InterruptedException {
        Column same = Column.of(new int[1200]);
        Join join = Join.on(same, same).using(sandbox.own(sandbox.parallel(1).memoryLimit(4 * LIMIT)));
        assertThat(together(6, () -> size(join))).containsOnly(1200L * 1200);
    }

    @Test
    void aCallInACallbackDoesNotWaitForItsOwnCaller(@TempDir Path directory, Sandbox sandbox)
            throws InterruptedException {
        Join join = Join.on(keys, keys)
                .using(sandbox.own(sandbox.parallel(2).memoryLimit(LIMIT).spillDirectory(directory)));
        assertThat(together(3, () -> {
                    AtomicInteger batches = new AtomicInteger();
                    AtomicLong inner = new AtomicLong();
                    join.forEachBatch(_ -> inner.addAndGet(batches.getAndIncrement() < 2 ? join.count() : 0));
                    return inner.get();
                }))
                .containsOnly(2L * ROWS);
    }

    @Test
    void aCallbackMayWaitForACallOnAnotherThread(@TempDir Path directory, Sandbox sandbox) {
        Join join = Join.on(keys, keys)
                .using(sandbox.own(sandbox.parallel(2).memoryLimit(2 * LIMIT).spillDirectory(directory)));
        AtomicLong other = new AtomicLong();
        join.order(JoinOrder.LEFT_ROWS).forEachBatch(_ -> {
            if (other.get() == 0) {
                other.set(CompletableFuture.supplyAsync(join::count).join());
            }
        });
        assertThat(other).hasValue(ROWS);
    }

    @Test
    void aCallDoesNotWaitForOneThatIsBlockedOnItsMonitor(Sandbox sandbox) {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT)));
        Object monitor = new Object();
        CompletableFuture<Boolean> hasBegun = new CompletableFuture<>();
        AtomicLong rows = new AtomicLong();
        CompletableFuture<?> blocked;
        synchronized (monitor) {
            blocked = CompletableFuture.runAsync(() -> join.forEachBatch(batch -> {
                hasBegun.complete(true);
                synchronized (monitor) {
                    rows.addAndGet(batch.size());
                }
            }));
            hasBegun.join();
            assertThatThrownBy(join::count).isInstanceOf(MemoryLimitException.class);
        }
        blocked.join();
        assertThat(rows).hasValue(ROWS);
    }

    @Test
    void nobodyWaitsForACallWhoseCallbackPolls(Sandbox sandbox) {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT)));
        AtomicReference<CompletableFuture<Throwable>> thrown = new AtomicReference<>();
        join.forEachBatch(_ -> {
            if (thrown.get() == null) {
                thrown.set(CompletableFuture.supplyAsync(() -> catchThrowable(join::count)));
            }
            while (!thrown.get().isDone()) {
                sleep();
            }
        });
        assertThat(thrown.get().join()).isInstanceOf(MemoryLimitException.class);
    }

    @Test
    void aCallWaitsForOneWhoseCallbackSleepsForEachBatch(Sandbox sandbox) {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT)));
        AtomicReference<CompletableFuture<Long>> other = new AtomicReference<>();
        join.forEachBatch(_ -> {
            if (other.get() == null) {
                other.set(CompletableFuture.supplyAsync(join::count));
            }
            sleep();
        });
        assertThat(other.get().join()).isEqualTo(ROWS);
    }

    private static void sleep() {
        try {
            Thread.sleep(2);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs a call on another thread from the first callback of a join, which meanwhile either keeps running or is parked. */
    private static Throwable thrownBeside(Join join, boolean parked, Runnable call) {
        AtomicReference<CompletableFuture<Throwable>> thrown = new AtomicReference<>();
        join.forEachBatch(_ -> {
            if (thrown.get() == null) {
                thrown.set(CompletableFuture.supplyAsync(() -> catchThrowable(call::run)));
                while (!parked && !thrown.get().isDone()) {
                    Thread.onSpinWait();
                }
                thrown.get().join();
            }
        });
        return thrown.get().join();
    }

    @Test
    void aWaitingCallCanBeCancelledAndLeavesNothingReserved(Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT));
        Join join = Join.on(keys, keys).using(workspace);
        AtomicInteger looks = new AtomicInteger();
        Join impatient = join.using(workspace.cancelledWhen(() -> looks.incrementAndGet() > 3));
        assertThat(thrownBeside(join, false, impatient::count)).isInstanceOf(CancellationException.class);
        assertThat(join.count()).isEqualTo(ROWS);
    }

    @Test
    void nobodyWaitsForACallWhoseCallbackIsParked(Sandbox sandbox) {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT)));
        assertThat(thrownBeside(join, true, join::count)).isInstanceOf(MemoryLimitException.class);
        assertThat(join.count()).isEqualTo(ROWS);
    }

    @Test
    void streamingCallsThatDoNotFitTogetherTakeTurns(Sandbox sandbox) throws InterruptedException {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(2).memoryLimit(LIMIT)));
        assertThat(together(4, () -> {
                    long[] rows = {0};
                    join.forEachBatch(batch -> {
                        synchronized (rows) {
                            rows[0] += batch.size();
                        }
                    });
                    return rows[0];
                }))
                .containsOnly((long) ROWS);
    }

    @Test
    void aBuilderSpillsForACallOrAHostThatLacksRoom(@TempDir Path directory, Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT).spillDirectory(directory));
        Join join = Join.on(keys, keys).select(JoinSide.RIGHT, keys).using(workspace);
        Runnable sort = () -> Sorts.argsort(
                OrderBy.of(Column.of(new long[5 * ROWS]))
                        .then(Column.of(new Random(1).longs(5 * ROWS).toArray())),
                MemorySegment.ofArray(new int[5 * ROWS]),
                workspace);
        Runnable host = () -> assertThat(workspace.spill(Long.MAX_VALUE)).isGreaterThanOrEqualTo(16L * ROWS);
        for (Runnable request : List.of(sort, host)) {
            try (JoinTable.Builder builder =
                    JoinTable.builder(join, JoinSide.RIGHT).allowSpilling()) {
                builder.add(keys, keys);
                CompletableFuture.runAsync(request).join();
                assertThat(builder.add(keys.slice(0, 5), keys.slice(0, 5))).isEqualTo(ROWS);
                try (JoinTable table = builder.build();
                        JoinProbe probe = table.newProbe()) {
                    assertThat(table.isSpilled()).isTrue();
                    probe.start(keys.slice(0, 1000));
                    probe.startUnmatched();
                    List<Long> found = new ArrayList<>();
                    for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                        IntStream.range(0, batch.size())
                                .mapToObj(batch.column(0)::getLong)
                                .forEach(found::add);
                    }
                    assertThat(found.stream().sorted())
                            .containsExactlyElementsOf(
                                    LongStream.concat(Arrays.stream(values, 0, 1000), Arrays.stream(values, 0, 5))
                                            .sorted()
                                            .boxed()
                                            .toList());
                }
            }
        }
    }

    @Test
    void nobodyWaitsForAnOpenTable(Sandbox sandbox) {
        Join join = Join.on(keys, keys).using(sandbox.own(sandbox.parallel(1).memoryLimit(LIMIT)));
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            builder.add(Column.of(new long[4 * ROWS]));
            assertThatThrownBy(join::count).isInstanceOf(MemoryLimitException.class);
        }
        assertThat(join.count()).isEqualTo(ROWS);
    }
}
