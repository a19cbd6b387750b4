package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Scatter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a join refuses, and what is left after it fails. */
@OnEveryPath
@Tag("once")
class BadInputTest {
    private static final Column THREE = Column.of(new long[] {1, 2, 3});
    private static final Column TWO = Column.of(new long[] {1, 2});

    @Test
    void refusesTypesThatCannotBeCompared() {
        assertThatThrownBy(() -> Join.on(THREE, Column.of(new double[3])))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("LONG", "DOUBLE", "convert");
        assertThatThrownBy(() -> Join.on(THREE, TWO).where(Column.of("a", "b", "c"), Comparison.LESS, TWO))
                .hasMessageContainingAll("BINARY", "LONG");
    }

    @Test
    void refusesColumnsOfUnequalLengthOnOneSide() {
        assertThatThrownBy(() -> Join.on(THREE, TWO).and(TWO, TWO))
                .hasMessageContainingAll("left column has 2 rows", "has 3");
        assertThatThrownBy(() -> Join.on(THREE, TWO).where(THREE, Comparison.LESS, THREE))
                .hasMessageContainingAll("right column has 3 rows", "has 2");
    }

    @Test
    void refusesABitmapThatIsTooShort() {
        assertThatThrownBy(() -> Join.on(THREE.withValidity(MemorySegment.ofArray(new byte[1]), 6), TWO))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("bitmap");
    }

    @Test
    void refusesMemoryThatAWorkerCannotRead(Sandbox sandbox) {
        Join join;
        try (Arena arena = Arena.ofConfined()) {
            join = Join.on(THREE, THREE).and(THREE, Column.ofLongs(arena.allocate(24)));
            assertThat(join.count()).isZero();
            assertThatThrownBy(join.using(sandbox.workspace(2))::run)
                    .isInstanceOf(WrongThreadException.class)
                    .hasMessageContainingAll("right column of key 2", "Arena.ofShared()");
        }
        assertThatThrownBy(join::run)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("right column of key 2", "closed");
    }

    @ParameterizedTest
    @EnumSource
    void refusesOffsetsThatRunBackwardsOrPastTheData(Memory memory, Sandbox sandbox) {
        Column good = Column.of("a", "b", "c");
        for (long[] offsets : List.of(new long[] {0, 3, 1, 4}, new long[] {0, 1, 2, 9}, new long[] {-1, 1, 2, 3})) {
            Column bad = Column.ofBinary(sandbox.copy(memory, 4, offsets), sandbox.allocate(memory, 4));
            for (Join join : List.of(Join.on(bad, good), Join.on(THREE, THREE).where(good, Comparison.LESS, bad))) {
                assertThatThrownBy(join::count)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("offsets");
            }
        }
    }

    @Test
    void refusesATuningThatCannotWork() {
        JoinTuning tuning = JoinTuning.defaults();
        Join join = Join.on(THREE, TWO);
        assertThatThrownBy(() -> tuning.radixBits(25)).hasMessageContainingAll("radixBits", "25");
        assertThatThrownBy(() -> tuning.batchSize(0)).hasMessageContaining("batchSize");
        assertThatThrownBy(() -> JoinKey.of(TWO, TWO).selectivity(Double.NaN)).hasMessageContaining("selectivity");
        assertThatThrownBy(join.tuning(tuning.radixBits(2).passes(3))::run)
                .hasMessageContaining("2 radixBits among 3 passes");
        assertThatThrownBy(join.tuning(tuning.passes(2)).algorithm(JoinAlgorithm.M_WAY)::run)
                .hasMessageContaining("M_WAY has neither");
        assertThatThrownBy(join.tuning(tuning.scatter(Scatter.PLAIN)).algorithm(JoinAlgorithm.NO_PARTITION_HASH)::run)
                .hasMessageContaining("moves no rows");
    }

    @Test
    void refusesAResultTooLargeToCollect(Sandbox sandbox) {
        Column keys = Column.of(new int[500_000]);
        Workspace unlimited = sandbox.workspace(2);
        assertThatThrownBy(Join.on(keys, keys).using(unlimited)::run)
                .isInstanceOf(MemoryLimitException.class)
                .hasMessageContainingAll("250,000,000,000 rows", "forEachBatch");
        assertThat(unlimited.peakBytes()).isLessThan(400 << 20);

        Join limited = Join.on(keys.slice(0, 2000), keys.slice(0, 2000))
                .using(sandbox.own(Workspace.builder().memoryLimit(4 << 20)));
        assertThatThrownBy(limited::run)
                .isInstanceOf(MemoryLimitException.class)
                .hasMessageContaining("forEachBatch");
        assertThat(limited.forEachBatch(batch -> {}).rows()).isEqualTo(2000 * 2000);
    }

    @ParameterizedTest
    @EnumSource
    void theCallersExceptionStopsAllWorkersAndReachesIt(JoinAlgorithm algorithm, Sandbox sandbox) {
        Column keys = Column.of(IntStream.range(0, 50_000).toArray());
        RuntimeException thrown = new ArithmeticException("the caller's own");
        AtomicInteger calls = new AtomicInteger();
        Runnable failure = () -> {
            calls.incrementAndGet();
            throw thrown;
        };
        for (JoinOrder order : JoinOrder.values()) {
            Join join = Join.on(keys, keys).algorithm(algorithm).order(order).using(sandbox.shrunkWorkspace(3));
            assertThatThrownBy(() -> join.forEachBatch(batch -> failure.run())).isSameAs(thrown);
            assertThatThrownBy(join.where(Residual.of("fails", (pairs, keep) -> failure.run()))::run)
                    .isSameAs(thrown);
            assertThat(calls.getAndSet(0))
                    .as("calls, at most one by each worker of each join")
                    .isBetween(2, 6);
            assertThat(join.count()).isEqualTo(keys.size());
        }
    }

    @Test
    void aResultOutlivesItsWorkspaceAndThrowsOnceClosed() {
        JoinResult result;
        try (Workspace workspace = Workspace.builder().build()) {
            result = Join.on(THREE, TWO)
                    .order(JoinOrder.LEFT_ROWS)
                    .using(workspace)
                    .run();
        }
        MemorySegment rows = result.leftRows();
        assertThat(result).hasToString("2 rows [(0, 0), (1, 1)]");
        assertThatThrownBy(() -> result.leftRow(2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> result.mark(0)).hasMessageContaining("MARK");
        result.close();
        result.close();
        assertThatThrownBy(result::size).hasMessageContaining("closed");
        assertThatThrownBy(() -> rows.get(ValueLayout.JAVA_INT, 0)).isInstanceOf(IllegalStateException.class);
    }
}
