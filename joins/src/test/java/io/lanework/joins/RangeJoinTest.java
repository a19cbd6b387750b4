package io.lanework.joins;

import static io.lanework.joins.Comparison.GREATER_OR_EQUAL;
import static io.lanework.joins.Comparison.LESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Range joins that would be quadratic if their pairs were tried, and the planner's choice of them. */
@OnEveryPath
@Tag("once")
class RangeJoinTest {
    private static final int ROWS = 60_000;

    @TempDir
    Path directory;

    private final LongAdder looks = new LongAdder();

    private static Column column(int rows, IntToLongFunction values) {
        return Column.of(IntStream.range(0, rows).mapToLong(values).toArray());
    }

    private static Join between(Join join, Column points, Column starts, Column ends) {
        return join.where(points, GREATER_OR_EQUAL, starts).where(points, LESS, ends);
    }

    /** Every loop looks at the cancel flag once a batch, so the looks count the work. */
    private Workspace counting(Workspace workspace) {
        return workspace.cancelledWhen(() -> {
            looks.increment();
            return false;
        });
    }

    @Test
    void sortsWhereKeysHaveManyRowsAndNotWhereTheyAreNearlyUnique(SplittableRandom random) {
        Column times = column(ROWS, _ -> random.nextInt());
        BiFunction<IntToLongFunction, IntToLongFunction, String> plan =
                (left, right) -> between(Join.on(column(ROWS, left), column(ROWS, right)), times, times, times)
                        .explain();

        assertThat(plan.apply(row -> row % 100, row -> row % 100)).contains("INEQUALITY", "range ");
        assertThat(plan.apply(row -> row / 40, row -> row / 40)).contains("INEQUALITY");
        assertThat(plan.apply(_ -> 0, row -> row < 30 ? 0 : row)).contains("INEQUALITY");
        assertThat(plan.apply(row -> row < 300 ? 0 : row, _ -> 0)).contains("INEQUALITY");
        assertThat(plan.apply(row -> row, row -> row)).doesNotContain("INEQUALITY");
        assertThat(plan.apply(row -> row % 10, row -> row)).doesNotContain("INEQUALITY");
    }

    @Test
    void takesTheTwoOfThreeInequalitiesThatPassTheFewestPairsTogether() {
        int rows = 2000;
        Column ids = column(rows, row -> 7919L * row % rows);
        Column starts = column(rows, row -> row);
        Column ends = column(rows, row -> row + 2);
        JoinStatistics overlaps = Join.withoutKeys()
                .where(ids, LESS, ids)
                .where(starts, LESS, ends)
                .where(ends, Comparison.GREATER, starts)
                .forEachBatch(_ -> {});

        assertThat(overlaps.rows()).isEqualTo(rows - 1);
        assertThat(overlaps.candidates()).isLessThanOrEqualTo(3L * rows);
    }

    /** Points at 0 to {@code ROWS - 1}, and as many intervals. */
    @SuppressWarnings("ImmutableEnumChecker") // nothing changes the arrays
    enum Intervals {
        /** One spans all points, and the others one each. */
        ONE_LONG(row -> row, row -> row == 0 ? ROWS : row + 1),
        /** Each lies in the one before, and all beyond the points. */
        NESTED(row -> ROWS + row, row -> 3L * ROWS - row),
        /** Each lies in the one before, and only the first few reach a point. */
        NESTED_BEFORE(row -> row - 2L * ROWS, row -> 5L - row),
        INVERTED(row -> row, row -> row % 1000 == 0 ? row + 3 : -row);

        final long[] starts = new long[ROWS];
        final long[] ends = new long[ROWS];

        Intervals(IntToLongFunction start, IntToLongFunction end) {
            Arrays.setAll(starts, start);
            Arrays.setAll(ends, end);
        }

        long points(int row) {
            return Math.max(0, Math.min(ends[row], ROWS) - Math.max(starts[row], 0));
        }

        long pairs() {
            return IntStream.range(0, ROWS).mapToLong(this::points).sum();
        }

        /** The points are shuffled. */
        Join join(boolean hasKey) {
            Column key = column(ROWS, _ -> 5);
            return between(
                    hasKey ? Join.on(key, key) : Join.withoutKeys(),
                    column(ROWS, row -> 7919L * row % ROWS),
                    Column.of(starts),
                    Column.of(ends));
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void worksInProportionToItsInputAndOutput(Intervals intervals, SplittableRandom random, Sandbox sandbox) {
        Join join = intervals.join(random.nextBoolean()).using(counting(sandbox.workspace(2)));
        for (JoinSide side : JoinSide.values()) {
            looks.reset();
            JoinStatistics statistics =
                    join.tuning(JoinTuning.defaults().buildSide(side)).forEachBatch(_ -> {});
            assertThat(List.of(statistics.rows(), statistics.candidates())).containsOnly(intervals.pairs());
            assertThat(looks.sum()).isLessThan(ROWS / 16);
        }
        assertThat(join.kind(JoinKind.RIGHT_ANTI).count())
                .isEqualTo(IntStream.range(0, ROWS)
                        .filter(row -> intervals.points(row) == 0)
                        .count());
    }

    /** Nested intervals that all overlap: the first bound of each side is below zero, and the second above. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void countsAndDecidesWithoutListingAllPairs(JoinKind kind, Sandbox sandbox) {
        Column starts = column(ROWS, row -> row == 0 ? ROWS : -row);
        Column ends = column(ROWS, row -> row == 0 ? -ROWS : row);
        Join join = Join.withoutKeys()
                .where(starts, LESS, ends)
                .where(ends, GREATER_OR_EQUAL, starts)
                .kind(kind)
                .using(counting(sandbox.workspace(2)));
        long pairs = (ROWS - 1L) * (ROWS - 1L);

        assertThat(join.count())
                .isEqualTo(
                        switch (kind) {
                            case INNER -> pairs;
                            case LEFT, RIGHT -> pairs + 1;
                            case FULL -> pairs + 2;
                            case LEFT_SEMI, RIGHT_SEMI -> ROWS - 1;
                            case LEFT_ANTI, RIGHT_ANTI, NULL_AWARE_ANTI -> 1;
                            case MARK -> ROWS;
                        });
        assertThat(looks.sum()).isLessThan(ROWS / 8);
    }

    @Test
    @Tag("slow")
    void refusesAHopelessResultFromItsCount(Sandbox sandbox) {
        Column times = column(4 * ROWS, row -> row);
        assertThatThrownBy(Join.withoutKeys().where(times, LESS, times).using(sandbox.workspace(2))::run)
                .isInstanceOf(MemoryLimitException.class)
                .hasMessageContaining(String.format(Locale.ROOT, "%,d rows", 4L * ROWS * (4 * ROWS - 1) / 2));
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void aTableSearchesToo(JoinSide built) {
        Column points = column(ROWS, row -> 7919L * row % ROWS);
        Column key = column(ROWS, _ -> 5);
        Map<JoinSide, Batch> batches = Map.of(
                JoinSide.LEFT,
                Batch.of(key, points, points),
                JoinSide.RIGHT,
                Batch.of(key, Column.of(Intervals.ONE_LONG.starts), Column.of(Intervals.ONE_LONG.ends)));
        for (JoinKind kind : List.of(JoinKind.INNER, JoinKind.LEFT_SEMI, JoinKind.RIGHT_SEMI)) {
            looks.reset();
            try (JoinTable.Builder builder = JoinTable.builder(
                    Intervals.ONE_LONG.join(true).kind(kind).using(counting(Workspace.temporary())), built)) {
                builder.add(batches.get(built));
                try (JoinTable table = builder.build();
                        JoinProbe probe = table.newProbe()) {
                    probe.start(batches.get(built.other()));
                    int rows = Streamer.drain(probe, 1024).size();
                    probe.startUnmatched();
                    assertThat(rows + Streamer.drain(probe, 1024).size())
                            .isEqualTo(kind == JoinKind.INNER ? Intervals.ONE_LONG.pairs() : ROWS);
                }
            }
            assertThat(looks.sum()).isLessThan(ROWS / 16);
        }
    }

    /** Without a spill directory it works in blocks. The keys are strings, and too many for one block. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void staysWithinItsLimit(boolean spills, SplittableRandom random, Sandbox sandbox) {
        Workspace.Builder limited = sandbox.parallel(2).memoryLimit(3 << 20);
        Workspace workspace = sandbox.own(spills ? limited.spillDirectory(directory) : limited);
        Supplier<Column> longs = () -> Column.ofLongs(sandbox.copy(
                Memory.NATIVE, Long.BYTES, random.longs(ROWS, 0, 1000).toArray()));
        Column keys = Column.of(random.ints(ROWS, 0, ROWS / 20)
                .mapToObj(key -> "a long name " + key)
                .toArray(String[]::new));
        Join one = Join.on(keys, keys).where(longs.get(), LESS, longs.get());
        for (Join join : List.of(one, one.where(longs.get(), GREATER_OR_EQUAL, longs.get()))) {
            for (JoinKind kind : List.of(JoinKind.FULL, JoinKind.LEFT_SEMI, JoinKind.RIGHT_ANTI)) {
                Join sorted = join.kind(kind).using(workspace);
                List<Long> expected = fingerprint(join.kind(kind).algorithm(JoinAlgorithm.NO_PARTITION_HASH));

                assertThat(sorted.explain()).contains("INEQUALITY");
                assertThat(fingerprint(sorted)).isEqualTo(expected);
                assertThat(sorted.count()).isEqualTo(expected.getFirst());
            }
        }
    }

    /** The number of rows, and a sum over them. */
    private static List<Long> fingerprint(Join join) {
        LongAdder sum = new LongAdder();
        JoinStatistics statistics = join.forEachBatch(batch -> IntStream.range(0, batch.size())
                .forEach(i -> sum.add((batch.leftRow(i) + 2L) * (batch.rightRow(i) + 3L))));
        return List.of(statistics.rows(), sum.sum());
    }

    @Test
    void reportsAFullDisk(Sandbox sandbox) throws IOException {
        try (FileSystem tiny = Jimfs.newFileSystem(
                Configuration.unix().toBuilder().setMaxSize(64 << 10).build())) {
            Workspace full = sandbox.own(sandbox.parallel(2)
                    .memoryLimit(2 << 20)
                    .spillDirectory(Files.createDirectory(tiny.getPath("/full"))));
            assertThatThrownBy(Intervals.ONE_LONG.join(false).using(full)::count)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("cannot spill to /full");
            full.trim();
            assertThat(full.currentBytes()).isZero();
        }
    }
}
