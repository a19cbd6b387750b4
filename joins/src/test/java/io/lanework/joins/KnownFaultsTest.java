package io.lanework.joins;

import static io.lanework.joins.Row.lefts;
import static io.lanework.joins.Row.marks;
import static io.lanework.joins.Row.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Small inputs that engines have got wrong. Each runs by every algorithm, with either side built, and in small batches. */
@OnEveryPath
class KnownFaultsTest {
    private static final int COPIES = 100_000;

    /** Stores 0 under each null. */
    private static Column longs(Number... values) {
        byte[] validity = new byte[values.length / 8 + 1];
        long[] stored = new long[values.length];
        for (int row = 0; row < values.length; row++) {
            if (values[row] != null) {
                validity[row / 8] |= (byte) (1 << (row % 8));
                stored[row] = values[row].longValue();
            }
        }
        return Column.of(stored).withValidity(MemorySegment.ofArray(validity), 0);
    }

    private static void forEachWay(Join join, int batchSize, Consumer<Join> check) {
        for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
            for (JoinSide side : JoinSide.values()) {
                check.accept(join.algorithm(algorithm)
                        .tuning(JoinTuning.defaults().buildSide(side).batchSize(batchSize)));
            }
        }
    }

    private static void check(Join join, JoinKind kind, List<Row> expected) {
        for (int batchSize : new int[] {1, 2, 1024}) {
            forEachWay(join.kind(kind), batchSize, way -> {
                assertThat(Row.collect(way)).as(way::explain).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(Row.stream(way, batchSize)).as(way::explain).containsExactlyInAnyOrderElementsOf(expected);
                assertThat(way.count()).as(way::explain).isEqualTo(expected.size());
            });
        }
    }

    /** Also checks the mirror image, in which the sides are swapped. */
    private static void check(Join join, Join mirror, JoinKind kind, List<Row> expected) {
        check(join, kind, expected);
        JoinKind mirrored = switch (kind) {
            case LEFT_SEMI -> JoinKind.RIGHT_SEMI;
            case LEFT_ANTI -> JoinKind.RIGHT_ANTI;
            case RIGHT_SEMI -> JoinKind.LEFT_SEMI;
            default -> kind;
        };
        check(mirror, mirrored, expected.stream().map(Row::swapped).toList());
    }

    @Test
    void nullsMatchOnlyUnderANullSafeKey() {
        Column l = longs(7, null, 0);
        Column r = longs(null, 7, null);
        check(Join.on(l, r), Join.on(r, l), JoinKind.INNER, pairs(0, 1));
        check(Join.on(l, r), Join.on(r, l), JoinKind.FULL, pairs(0, 1, 1, -1, 2, -1, -1, 0, -1, 2));
        check(
                Join.on(JoinKey.of(l, r).nullSafe()),
                Join.on(JoinKey.of(r, l).nullSafe()),
                JoinKind.INNER,
                pairs(0, 1, 1, 0, 1, 2));
    }

    @Test
    void notInIsNoAntiJoin() {
        Column l = longs(3, 8, null);
        check(Join.on(l, longs(8, null)), JoinKind.MARK, marks(null, true, null));
        check(Join.on(l, longs(8)), JoinKind.MARK, marks(false, true, null));
        check(Join.on(l, longs()), JoinKind.MARK, marks(false, false, false));
        check(Join.on(l, longs(8, null)), JoinKind.NULL_AWARE_ANTI, lefts());
        check(Join.on(l, longs(8)), JoinKind.NULL_AWARE_ANTI, lefts(0));
        check(Join.on(l, longs()), JoinKind.NULL_AWARE_ANTI, lefts(0, 1, 2));
        for (Column r : List.of(longs(8, null), longs(8))) {
            check(Join.on(l, r), Join.on(r, l), JoinKind.LEFT_ANTI, lefts(0, 2));
        }
    }

    @Test
    void eachColumnHasItsOwnNulls() {
        Join join = Join.on(longs(5, 6, 7, 6), longs(5, null)).and(longs(5, 6, null, 9), longs(5, 9));
        check(join, JoinKind.MARK, marks(true, false, null, null));
    }

    @Test
    void notInIgnoresANullThatTheResidualExcludes() {
        Join join = Join.on(longs(3, 4, 4, null), longs(3, null))
                .where(longs(10, 10, 99, 0), Comparison.GREATER, longs(1, 50));
        check(join, JoinKind.NULL_AWARE_ANTI, lefts(1, 3));
    }

    @Test
    void duplicatesStayWhereAResidualTellsThemApart() {
        Join join = Join.on(longs(4, 9), longs(4, 4, 4)).where(longs(10, 10), Comparison.LESS, longs(1, 20, 2));
        Join mirror = Join.on(longs(4, 4, 4), longs(4, 9)).where(longs(1, 20, 2), Comparison.GREATER, longs(10, 10));
        check(join, mirror, JoinKind.LEFT_SEMI, lefts(0));
        check(join, mirror, JoinKind.LEFT_ANTI, lefts(1));
        check(join, mirror, JoinKind.RIGHT_SEMI, pairs(-1, 1));
        assertThat(Row.collect(join.kind(JoinKind.LEFT_SEMI)
                        .tuning(JoinTuning.defaults().dropDuplicates(JoinTuning.Switch.ON))))
                .isEqualTo(lefts(0));
    }

    @Test
    void aNullResidualIsNotTrue() {
        Column absent = longs((Number) null);
        Join join = Join.on(longs(2), longs(2));
        check(
                join.where(longs(5), Comparison.LESS, absent),
                join.where(absent, Comparison.GREATER, longs(5)),
                JoinKind.FULL,
                pairs(0, -1, -1, 0));
    }

    @Test
    void marksOutliveTheirBatch() {
        check(
                Join.on(longs(1, 2, 5), longs(1, 2, 3)),
                Join.on(longs(1, 2, 3), longs(1, 2, 5)),
                JoinKind.FULL,
                pairs(0, 0, 1, 1, 2, -1, -1, 2));
    }

    @Test
    void theSpanOfTheKeysMayOverflow() {
        for (Column keys : List.of(
                Column.of(new long[] {Long.MIN_VALUE, Long.MAX_VALUE}),
                Column.of(new int[] {Integer.MIN_VALUE, Integer.MAX_VALUE}))) {
            check(Join.on(keys, keys), JoinKind.INNER, pairs(0, 0, 1, 1));
            check(Join.on(keys, keys).and(keys, keys), JoinKind.INNER, pairs(0, 0, 1, 1));
        }
    }

    @Test
    void noValueServesAsAMarker() {
        Column keys = longs(Long.MAX_VALUE, null, Long.MIN_VALUE, 0, -1);
        check(Join.on(keys, keys), JoinKind.INNER, pairs(0, 0, 2, 2, 3, 3, 4, 4));
        check(Join.on(JoinKey.of(keys, keys).nullSafe()), JoinKind.INNER, pairs(0, 0, 1, 1, 2, 2, 3, 3, 4, 4));
    }

    @Test
    void allAlgorithmsAgreeOnFloats() {
        Column doubles = Column.of(new double[] {0.0, -0.0, Double.NaN, Double.longBitsToDouble(0xFFF8000000000001L)});
        Column floats = Column.of(new float[] {0f, -0f, Float.NaN, Float.intBitsToFloat(0xFFC00001)});
        for (Column keys : List.of(doubles, floats)) {
            JoinKey key = JoinKey.of(keys, keys);
            check(Join.on(key), JoinKind.INNER, pairs(0, 0, 0, 1, 1, 0, 1, 1, 2, 2, 2, 3, 3, 2, 3, 3));
            check(Join.on(key.floats(FloatEquality.IEEE)), JoinKind.INNER, pairs(0, 0, 0, 1, 1, 0, 1, 1));
            check(Join.on(key.floats(FloatEquality.RAW_BITS)), JoinKind.INNER, pairs(0, 0, 1, 1, 2, 2, 3, 3));
        }
    }

    @Test
    void aWrongClaimOfOrderCostsNoRows() {
        check(
                Join.on(longs(9, 5, 2), longs(9, 2)).sorted(JoinSide.LEFT).sorted(JoinSide.RIGHT),
                JoinKind.INNER,
                pairs(0, 0, 2, 1));
    }

    @Test
    void oneHotKeyGivesASemiJoinFewCandidates(Sandbox sandbox) {
        Column keys = Column.of(new int[COPIES]);
        Join plain = Join.on(keys, keys).kind(JoinKind.LEFT_SEMI).using(sandbox.workspace(2));
        for (Join join : List.of(plain, plain.where(keys, Comparison.EQUAL, keys))) {
            forEachWay(join, 1024, way -> {
                JoinStatistics statistics = way.forEachBatch(batch -> {});
                assertThat(statistics.rows()).isEqualTo(COPIES);
                assertThat(statistics.candidates()).as(way::explain).isLessThan(3L * COPIES);
            });
        }
    }

    @Test
    void aRowThatNeverSettlesDoesNotBringTheSettledBack() {
        int[] values = new int[COPIES];
        values[0] = 1;
        Column keys = Column.of(new int[COPIES]);
        forEachWay(
                Join.on(keys, keys)
                        .where(Column.of(values), Comparison.EQUAL, keys)
                        .kind(JoinKind.LEFT_ANTI),
                1024,
                way -> {
                    JoinStatistics statistics = way.forEachBatch(
                            batch -> assertThat(batch.leftRow(0)).isZero());
                    assertThat(statistics.rows()).isOne();
                    assertThat(statistics.candidates()).isLessThan(3L * COPIES);
                });
    }

    @Test
    void aQuadraticJoinCanBeCancelledAtOnce(Sandbox sandbox) {
        Column keys = Column.of(new int[COPIES]);
        AtomicInteger batches = new AtomicInteger();
        Join join = Join.on(keys, keys)
                .where(Residual.of("never", (pairs, keep) -> batches.incrementAndGet()))
                .kind(JoinKind.LEFT_SEMI)
                .using(sandbox.workspace(2).cancelledWhen(() -> batches.get() >= 10));
        forEachWay(join, 1024, way -> {
            batches.set(0);
            assertThatThrownBy(way::count).isInstanceOf(CancellationException.class);
            assertThat(batches.get()).isBetween(10, 12);
        });
    }

    /** Each count is past 2<sup>31</sup>, and listing all those pairs would take minutes. */
    @Test
    void countsWithoutListing(Sandbox sandbox) {
        int copies = 50_000;
        String[] text = new String[copies + 1];
        Arrays.fill(text, 1, text.length, "hot");
        int[] ints = new int[copies + 1];
        ints[0] = 1;
        Join onInts = Join.on(Column.of(ints), Column.of(ints).slice(1, copies)).using(sandbox.workspace(2));
        Join onText = Join.on(Column.of(text), Column.of(text).slice(1, copies)).using(sandbox.workspace(2));
        for (Join join : List.of(onInts, onText)) {
            forEachWay(join, 1024, way -> {
                assertThat(way.count()).isEqualTo((long) copies * copies);
                assertThat(way.kind(JoinKind.FULL).count()).isEqualTo((long) copies * copies + 1);
            });
        }
    }

    /** Tiny caches make the planner estimate a match rate even here. */
    @Test
    void joinsAnEmptySideByEveryTable(Sandbox sandbox) {
        Workspace tiny = sandbox.own(Workspace.builder().cacheSizes(1024, 1024));
        Column full = Column.of(LongStream.range(0, 5000).map(row -> row * 31).toArray());
        for (TableScheme table : TableScheme.values()) {
            for (JoinAlgorithm algorithm :
                    List.of(JoinAlgorithm.AUTO, JoinAlgorithm.NO_PARTITION_HASH, JoinAlgorithm.RADIX_HASH)) {
                for (JoinSide side : JoinSide.values()) {
                    Join join = Join.on(full, longs())
                            .algorithm(algorithm)
                            .tuning(JoinTuning.defaults().table(table).buildSide(side))
                            .using(tiny);
                    assertThat(Row.collect(join)).as(join.explain()).isEmpty();
                    assertThat(Row.collect(join.kind(JoinKind.FULL))).hasSize(5000);
                    assertThat(join.kind(JoinKind.LEFT_ANTI).count()).isEqualTo(5000);
                }
            }
        }
    }
}
