package io.lanework.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Groupings that share a memory limit. The timeout only turns a deadlock into a failure. */
@Timeout(300)
@OnEveryPath
@Tag("once")
class SharedLimitTest {
    private static final Column LONGS = Column.empty(ColumnType.LONG);

    private static void assertCounts(GroupResult groups, int keys, long count) {
        try (groups) {
            assertThat(groups.size()).isEqualTo(keys);
            assertThat(IntStream.range(0, keys)
                            .mapToLong(groups.column(1)::getLong)
                            .distinct())
                    .containsExactly(count);
        }
    }

    /** The first keeps running until the second is done, so the second must not wait for it. */
    @Test
    void groupingsOfFewGroupsDoNotTakeTurns(Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(1).memoryLimit(16 << 20));
        GroupBy counts = GroupBy.on(Column.of(
                        IntStream.range(0, 1 << 20).map(row -> row % 4).toArray()))
                .count()
                .using(workspace);
        counts.forEachBatch(_ -> {
            CompletableFuture<GroupResult> other = CompletableFuture.supplyAsync(counts::run);
            while (!other.isDone()) {
                Thread.onSpinWait();
            }
            assertCounts(other.join(), 4, 1 << 18);
        });
    }

    @Test
    void groupingsThatEachNeedTheWholeLimitAllFinish(SplittableRandom random, Sandbox sandbox) {
        GroupBy unlimited =
                GroupBy.on(Column.of(random.longs(400_000).toArray())).count();
        GroupBy counts = IntStream.iterate(8, mebibytes -> mebibytes + 2)
                .mapToObj(mebibytes ->
                        unlimited.using(sandbox.own(sandbox.parallel(1).memoryLimit((long) mebibytes << 20))))
                .filter(each -> !(catchThrowable(() -> each.run().close()) instanceof MemoryLimitException))
                .findFirst()
                .orElseThrow();
        try (ExecutorService callers = Executors.newCachedThreadPool()) {
            Stream.generate(() -> CompletableFuture.supplyAsync(counts::run, callers))
                    .limit(4)
                    .toList()
                    .forEach(groups -> assertCounts(groups.join(), 400_000, 1));
        }
    }

    private static boolean fits(Column keys, int threads, long limit, boolean inBatches, Sandbox sandbox) {
        try (Workspace workspace = sandbox.parallel(threads).memoryLimit(limit).build()) {
            GroupBy counts = GroupBy.on(keys).count().using(workspace);
            if (!inBatches) {
                assertCounts(counts.run(), keys.size() / 8, 8);
                return true;
            }
            try (Aggregation batches = counts.open()) {
                for (int batch = 0; batch < keys.size() / 4000; batch++) {
                    batches.add(batch % threads, keys.slice(4000 * batch, 4000));
                }
                assertCounts(batches.finish(), keys.size() / 8, 8);
                return true;
            }
        } catch (MemoryLimitException e) {
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @InDefaultMode
    @Tag("slow")
    void moreThreadsNeverTurnSuccessIntoFailure(boolean inBatches, SplittableRandom random, Sandbox sandbox) {
        Column keys = Selections.concat(
                Collections.nCopies(8, Column.of(random.longs(300_000).toArray())), Arena.ofAuto());
        Set<Boolean> outcomes = new HashSet<>();
        for (int mebibytes : new int[] {6, 10, 12, 14, 16, 18, 20, 24, 32, 64}) {
            boolean fitsOnOne = fits(keys, 1, (long) mebibytes << 20, inBatches, sandbox);
            outcomes.add(fitsOnOne);
            for (int threads = 2; fitsOnOne && threads <= 8; threads *= 4) {
                assertThat(fits(keys, threads, (long) mebibytes << 20, inBatches, sandbox))
                        .as("%d threads in %d MiB", threads, mebibytes)
                        .isTrue();
            }
            assertThat(fitsOnOne || mebibytes < 24)
                    .as("one thread in %d MiB", mebibytes)
                    .isTrue();
        }
        assertThat(outcomes).containsExactlyInAnyOrder(false, true);
    }

    /** Once another call holds half of the limit, the workers take turns. */
    @Test
    void workersWithoutKeysTakeTurns(Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(2).memoryLimit(64 << 20));
        Column few = Column.of(new long[] {1, 2, 7});
        try (Aggregation totals = GroupBy.on()
                        .sum(LONGS)
                        .median(LONGS)
                        .countDistinct(LONGS)
                        .using(workspace)
                        .open();
                Aggregation other = GroupBy.on().median(LONGS).using(workspace).open()) {
            totals.add(0, few, few, few);
            totals.add(1, few, few, few);
            other.add(0, Column.of(new long[2_500_000]));
            assertThat(workspace.currentBytes()).isGreaterThanOrEqualTo(32 << 20);
            totals.add(1, few, few, few);
            totals.add(1, few, few, few);
            try (GroupResult result = totals.finish()) {
                assertThat(IntStream.range(0, 3)
                                .mapToObj(column -> result.column(column).get(0)))
                        .containsExactly(40L, 2.0, 3L);
            }
        }
    }

    /** The requests come from another thread, at any point of the adding and the finishing. */
    @Test
    void spillsWheneverItIsAsked(SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        Workspace workspace = sandbox.own(sandbox.shrunk(2).spillDirectory(directory));
        Column keys = Column.of(random.longs(100_000).toArray());
        try (Aggregation counts = GroupBy.on(LONGS).count().using(workspace).open()) {
            counts.add(Batch.of(keys));
            workspace.trim();
            long held = workspace.currentBytes();
            assertThat(workspace.spill(Long.MAX_VALUE))
                    .isGreaterThanOrEqualTo(8L * keys.size())
                    .isEqualTo(held - workspace.currentBytes());
            CompletableFuture<GroupResult> groups = CompletableFuture.supplyAsync(() -> {
                IntStream.range(0, 3).forEach(turn -> counts.add(turn % 2, keys));
                return counts.finish();
            });
            while (!groups.isDone()) {
                workspace.spill(Long.MAX_VALUE);
                Thread.onSpinWait();
            }
            assertCounts(groups.join(), keys.size(), 4);
        }
        assertThat(directory).isEmptyDirectory();
    }
}
