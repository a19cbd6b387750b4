package io.lanework.joins;

import static io.lanework.joins.Comparison.GREATER;
import static io.lanework.joins.Comparison.GREATER_OR_EQUAL;
import static io.lanework.joins.Comparison.LESS;
import static io.lanework.joins.Comparison.LESS_OR_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** As-of joins: small ones with their answers, refusals, and large ones against a tree of each key's times. */
@OnEveryPath
@Tag("once")
class AsOfTest {
    private static final Column TIMES = Column.of(new long[] {10, 20, 20, 30});
    private static final Join BACKWARD = Join.withoutKeys().asOf(TIMES, GREATER_OR_EQUAL, TIMES);

    @TempDir
    Path directory;

    private static List<Row> rows(Join join) {
        return Row.sorted(Row.collect(join));
    }

    @Test
    void takesTheLastOfEqualTimesGoingBackAndTheFirstGoingForward() {
        Function<Comparison, Join> asOf =
                comparison -> Join.withoutKeys().asOf(TIMES, comparison, TIMES).kind(JoinKind.LEFT);
        assertThat(rows(asOf.apply(GREATER_OR_EQUAL))).isEqualTo(Row.pairs(0, 0, 1, 2, 2, 2, 3, 3));
        assertThat(rows(asOf.apply(GREATER))).isEqualTo(Row.pairs(0, -1, 1, 0, 2, 0, 3, 2));
        assertThat(rows(asOf.apply(LESS_OR_EQUAL))).isEqualTo(Row.pairs(0, 0, 1, 1, 2, 1, 3, 3));
        assertThat(rows(asOf.apply(LESS))).isEqualTo(Row.pairs(0, 1, 1, 3, 2, 3, 3, -1));
    }

    @Test
    void aResidualTestsTheNearestRowAndARestrictionComesBeforeIt() {
        Column flags = Column.of(new int[] {1, 1, 0, 1});
        Join residual = BACKWARD.where(Column.of(new int[] {1, 1, 1, 1}), Comparison.EQUAL, flags);
        Join restricted = BACKWARD.restrict(JoinSide.RIGHT, MemorySegment.ofArray(new byte[] {0b1011}), 0);

        assertThat(rows(residual)).isEqualTo(Row.pairs(0, 0, 3, 3));
        assertThat(rows(restricted)).isEqualTo(Row.pairs(0, 0, 1, 1, 2, 1, 3, 3));
    }

    @Test
    void aToleranceIsExactAtTheExtremes() {
        Column left = Column.of(new long[] {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE});
        Column right = Column.of(new long[] {Long.MIN_VALUE});

        assertThat(rows(Join.withoutKeys().asOf(left, GREATER, right).tolerance(Long.MAX_VALUE)))
                .isEqualTo(Row.pairs(1, 0));
        assertThat(rows(Join.withoutKeys().asOf(left, GREATER_OR_EQUAL, right).tolerance(0)))
                .isEqualTo(Row.pairs(0, 0));
    }

    @Test
    void refusesWhatHasNoMeaning() {
        Column words = Column.of(new String[] {"a"});
        Map<String, ThrowingCallable> refusals = new LinkedHashMap<>();
        refusals.put("comparison is EQUAL", () -> Join.withoutKeys().asOf(TIMES, Comparison.EQUAL, TIMES));
        refusals.put("cannot be compared", () -> Join.withoutKeys().asOf(TIMES, LESS, words));
        refusals.put(
                "the same length",
                () -> Join.withoutKeys().select(JoinSide.LEFT, words).asOf(TIMES, LESS, TIMES));
        refusals.put("already as of LONG >= LONG", () -> BACKWARD.asOf(TIMES, LESS, TIMES));
        refusals.put("call asOf first", () -> Join.on(TIMES, TIMES).tolerance(1));
        refusals.put("tolerance is -1", () -> BACKWARD.tolerance(-1));
        refusals.put("tolerance is NaN", () -> BACKWARD.tolerance(Double.NaN));
        refusals.put("pass a long", () -> BACKWARD.tolerance(0.5));
        refusals.put(
                "has no distances",
                () -> Join.withoutKeys().asOf(words, LESS, words).tolerance(1));
        refusals.put("the kind is MARK", BACKWARD.kind(JoinKind.MARK)::count);
        refusals.put("the algorithm is M_WAY", BACKWARD.algorithm(JoinAlgorithm.M_WAY)::run);
        refusals.put(
                "builds the left side", BACKWARD.tuning(JoinTuning.defaults().buildSide(JoinSide.LEFT))::explain);
        refusals.put("the order is KEYS", BACKWARD.order(JoinOrder.KEYS)::run);
        refusals.put("build RIGHT", () -> JoinTable.builder(BACKWARD, JoinSide.LEFT));
        refusals.put("compares no columns", Join.withoutKeys().select(JoinSide.LEFT, TIMES)::count);
        refusals.put(
                "rows are not known",
                () -> Join.withoutKeys().restrict(JoinSide.LEFT, MemorySegment.ofArray(new byte[1]), 0));
        refusals.forEach((message, call) -> assertThatThrownBy(call)
                .as(message)
                .isInstanceOfAny(IllegalArgumentException.class, IllegalStateException.class)
                .hasMessageContaining(message));
    }

    /** How keys and times are drawn. */
    enum Shape {
        EVEN,
        /** The right side has most keys once, in its first rows. */
        RARE_KEYS,
        HOT_KEY,
        EQUAL_TIMES,
        /** Far more keys than an array holds, and each with a few rows. */
        MANY_KEYS;

        long key(int row, JoinSide side, SplittableRandom random) {
            return switch (this) {
                case EVEN, EQUAL_TIMES -> random.nextInt(100);
                case RARE_KEYS -> 1_000_003L * (side == JoinSide.LEFT ? random.nextInt(1000) : row < 1000 ? row : 0);
                case HOT_KEY -> random.nextInt(20) == 0 ? random.nextInt(100) : 7;
                case MANY_KEYS -> 1_000_003L * random.nextInt(Sides.ROWS / 4);
            };
        }
    }

    /** Keys and times, of the left side and then the right. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Sides(long[][] keys, long[][] times, Comparison comparison) {
        static final int ROWS = 120_000;

        static Sides of(Shape shape, boolean inOrder, SplittableRandom random) {
            long[][] keys = new long[2][ROWS];
            long[][] times = new long[2][];
            for (int index = 0; index < 2; index++) {
                JoinSide side = index == 0 ? JoinSide.LEFT : JoinSide.RIGHT;
                Arrays.setAll(keys[index], row -> shape.key(row, side, random));
                LongStream drawn = random.longs(ROWS, 0, shape == Shape.EQUAL_TIMES ? 3 : 10 * ROWS);
                times[index] = (inOrder ? drawn.sorted() : drawn).toArray();
            }
            return new Sides(
                    keys,
                    times,
                    Problem.any(new Comparison[] {LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL}, random));
        }

        Join join() {
            return Join.on(Column.of(keys[0]), Column.of(keys[1]))
                    .asOf(Column.of(times[0]), comparison, Column.of(times[1]));
        }

        /** Runs a join of these sides, and checks each left row's partner. */
        JoinStatistics verify(Join join) {
            int[] found = new int[ROWS];
            Arrays.fill(found, -1);
            JoinStatistics statistics = join.forEachBatch(batch ->
                    IntStream.range(0, batch.size()).forEach(i -> found[batch.leftRow(i)] = batch.rightRow(i)));

            boolean looksBack = comparison == GREATER || comparison == GREATER_OR_EQUAL;
            Map<Long, TreeMap<Long, Integer>> rowsOfKey = new HashMap<>();
            for (int row = 0; row < ROWS; row++) {
                rowsOfKey
                        .computeIfAbsent(keys[1][row], _ -> new TreeMap<>())
                        .merge(times[1][row], row, looksBack ? Math::max : Math::min);
            }
            int[] expected = IntStream.range(0, ROWS)
                    .map(row -> partner(rowsOfKey.getOrDefault(keys[0][row], new TreeMap<>()), times[0][row]))
                    .toArray();
            assertThat(Arrays.mismatch(found, expected)).as(join::explain).isEqualTo(-1);
            assertThat(statistics.rows())
                    .isEqualTo(IntStream.of(expected).filter(row -> row >= 0).count());
            return statistics;
        }

        private int partner(TreeMap<Long, Integer> rows, long time) {
            Map.Entry<Long, Integer> nearest = switch (comparison) {
                case GREATER_OR_EQUAL -> rows.floorEntry(time);
                case GREATER -> rows.lowerEntry(time);
                case LESS_OR_EQUAL -> rows.ceilingEntry(time);
                default -> rows.higherEntry(time);
            };
            return nearest == null ? -1 : nearest.getValue();
        }
    }

    /** Every loop looks at the cancel flag once a batch, so the looks count the work. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void takesLinearWorkAndInTimeOrderTheMemoryOfItsKeys(Shape shape, SplittableRandom random, Sandbox sandbox) {
        LongAdder looks = new LongAdder();
        Workspace workspace = sandbox.own(sandbox.parallel(3).cacheSizes(256 << 10, 1 << 20))
                .cancelledWhen(() -> {
                    looks.increment();
                    return false;
                });
        for (boolean inOrder : new boolean[] {true, false}) {
            Sides sides = Sides.of(shape, inOrder, random);
            Join join = sides.join().using(workspace);
            assertThat(join.explain()).contains(inOrder ? "in one pass" : "which sorts");

            looks.reset();
            JoinStatistics statistics = sides.verify(join);
            assertThat(looks.sum()).isLessThan(Sides.ROWS / 4);
            if (inOrder && shape != Shape.MANY_KEYS) {
                assertThat(statistics.peakBytes()).isLessThan(8L * Sides.ROWS);
            }
        }
    }

    @Test
    void aLeftJoinInTimeOrderKeepsThatOrderAndNothingForEachRow(Sandbox sandbox) {
        int rows = 3_000_000;
        Column times = Column.of(IntStream.range(0, rows).toArray());
        Join join = Join.withoutKeys()
                .asOf(times, GREATER_OR_EQUAL, Column.of(new int[] {5, 2000}))
                .tolerance(1500)
                .kind(JoinKind.LEFT)
                .order(JoinOrder.LEFT_ROWS)
                .using(sandbox.own(sandbox.parallel(2).memoryLimit(1 << 20)));

        AtomicInteger next = new AtomicInteger();
        join.forEachBatch(batch -> {
            for (int i = 0, row = next.getAndAdd(batch.size()); i < batch.size(); i++, row++) {
                int partner = row >= 5 && row <= 1505 ? 0 : row >= 2000 && row <= 3500 ? 1 : -1;
                if (batch.leftRow(i) != row || batch.rightRow(i) != partner) {
                    throw new AssertionError("row " + row + " is " + new Row(batch.leftRow(i), batch.rightRow(i)));
                }
            }
        });
        assertThat(next).hasValue(rows);
    }

    @Test
    void oneLateRowEndsTheSinglePass(SplittableRandom random) {
        long[] times = LongStream.range(0, 5000).toArray();
        for (int late : new int[] {1, 64, 1024, 4999, random.nextInt(1, 5000)}) {
            long[] other = times.clone();
            other[late] = -1;
            for (Comparison comparison : List.of(GREATER, LESS)) {
                assertThat(Join.withoutKeys()
                                .asOf(Column.of(times), comparison, Column.of(other))
                                .explain())
                        .doesNotContain("one pass");
                assertThat(Join.withoutKeys()
                                .asOf(Column.of(other), comparison, Column.of(times))
                                .explain())
                        .doesNotContain("one pass");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void spillsToStayWithinItsLimit(Shape shape, SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.own(sandbox.parallel(2)
                .cacheSizes(256 << 10, 1 << 20)
                .memoryLimit(1 << 20)
                .spillDirectory(directory));
        for (boolean inOrder : new boolean[] {true, false}) {
            Sides sides = Sides.of(shape, inOrder, random);
            JoinStatistics statistics = sides.verify(sides.join().using(workspace));
            assertThat(statistics.peakBytes()).isLessThanOrEqualTo(1 << 20);
            assertThat(inOrder || statistics.spilledBytes() > 0).isTrue();
        }
    }

    @Test
    void reportsTooLittleMemoryAndAFullDisk(SplittableRandom random, Sandbox sandbox) throws IOException {
        Join shuffled = Sides.of(Shape.EVEN, false, random).join();
        try (FileSystem tiny = Jimfs.newFileSystem(
                Configuration.unix().toBuilder().setMaxSize(64 << 10).build())) {
            Workspace full = sandbox.own(sandbox.parallel(2)
                    .memoryLimit(1 << 20)
                    .spillDirectory(Files.createDirectory(tiny.getPath("/full"))));
            Workspace small = sandbox.own(sandbox.parallel(2).memoryLimit(1 << 20));

            assertThatThrownBy(shuffled.using(full)::count)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("cannot spill to /full");
            assertThatThrownBy(shuffled.using(small)::count)
                    .isInstanceOf(MemoryLimitException.class)
                    .hasMessageContainingAll("memoryLimit", "spillDirectory");
            for (Workspace workspace : List.of(full, small)) {
                workspace.trim();
                assertThat(workspace.currentBytes()).isZero();
                assertThat(BACKWARD.using(workspace).count()).isEqualTo(4);
            }
        }
    }
}
