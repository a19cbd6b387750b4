package io.lanework.joins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins do not work on rows that cannot matter, nor on each row's value of a dictionary. {@link DifferentialTest} checks their results. */
@OnEveryPath
@Tag("once")
class RewriteTest {
    private static final int ROWS = 20_000;

    private static Column ints(int rows, IntUnaryOperator values) {
        return Column.of(IntStream.range(0, rows).map(values).toArray());
    }

    private static Column names(int rows, IntUnaryOperator numbers) {
        return Column.of(IntStream.range(0, rows)
                .mapToObj(row -> "a name too long for a table: " + numbers.applyAsInt(row))
                .toArray(String[]::new));
    }

    private static JoinStatistics run(Join join) {
        return join.forEachBatch(_ -> {});
    }

    @ParameterizedTest
    @EnumSource
    void aRestrictedSideTakesTheMemoryOfTheRowsLeft(JoinSide side, Sandbox sandbox) {
        Column keys = Column.of(
                LongStream.range(0, 1_000_000).map(row -> row * 1_000_003).toArray());
        Join join = Join.on(keys, keys)
                .restrict(side, sandbox.bitmap(Memory.NATIVE, 0, keys.size(), row -> row % 100 == 7), 0)
                .algorithm(JoinAlgorithm.RADIX_HASH);

        assertThat(Row.sorted(Row.collect(join)))
                .isEqualTo(IntStream.range(0, 10_000)
                        .mapToObj(i -> new Row(100 * i + 7, 100 * i + 7))
                        .toList());
        assertThat(run(join).peakBytes()).isLessThan(2L * keys.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"INNER", "RIGHT", "LEFT_SEMI", "RIGHT_SEMI", "RIGHT_ANTI"})
    void rowsThatOneKeyRulesOutAreNotLookedUp(JoinKind kind, Sandbox sandbox) {
        Join join = Join.on(ints(ROWS, row -> row % 2), ints(20, row -> row % 2))
                .and(ints(ROWS, row -> row % 1000), ints(20, row -> 31 * row))
                .kind(kind)
                .using(sandbox.shrunkWorkspace(2));
        JoinStatistics without = run(join.tuning(JoinTuning.defaults().bloomFilter(JoinTuning.Switch.OFF)));

        assertThat(without.lookups()).isEqualTo(ROWS);
        assertThat(run(join).lookups()).isLessThanOrEqualTo(ROWS / 50);
        assertThat(run(join).rows()).isEqualTo(without.rows());
    }

    @Test
    void dictionariesAreJoinedByTheirCodesAndKeepThem(Sandbox sandbox) {
        Column entries = names(100, entry -> entry % 90);
        Column left = Column.ofDictionary(ints(ROWS, row -> row % 100), entries);
        Column flat = names(50, row -> 2 * row + 1);
        for (Column right : List.of(flat, Column.ofDictionary(ints(50, row -> 49 - row), flat))) {
            Join join = Join.on(left, right)
                    .select(JoinSide.LEFT, left)
                    .select(JoinSide.RIGHT, right)
                    .using(sandbox.shrunkWorkspace(2));

            assertThat(join.explain())
                    .contains("codes of its dictionary", "ARRAY")
                    .doesNotContain("confirm");
            try (JoinResult result = join.run()) {
                assertThat(result.size()).isEqualTo(ROWS / 2);
                assertThat(result.column(0).dictionary()).containsSame(entries);
                assertThat(IntStream.range(0, ROWS / 2))
                        .allMatch(row -> result.column(0)
                                .getString(row)
                                .equals(result.column(1).getString(row)));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 100})
    void aCodeOutOfRangeIsNamed(int code, Sandbox sandbox) {
        Column left = Column.ofDictionary(ints(ROWS, row -> row == 777 ? code : row % 100), names(100, entry -> entry));

        assertThatIllegalArgumentException()
                .isThrownBy(Join.on(left, names(50, row -> 3 * row)).using(sandbox.shrunkWorkspace(2))::count)
                .withMessageContainingAll("code of row", "is " + code, "100 entries");
    }

    @ParameterizedTest
    @EnumSource(names = {"INNER", "FULL", "MARK"})
    void aProbeFollowsADictionaryThatIsRefilled(JoinKind kind, SplittableRandom random) {
        Column build = Column.of("aa", "bb", null, "bb", "cc");
        byte[] letters = "aabbzzcc".getBytes(UTF_8);
        Column entries =
                Column.ofBinary(MemorySegment.ofArray(new int[] {0, 2, 4, 6, 8}), MemorySegment.ofArray(letters));
        try (JoinTable.Builder builder = JoinTable.builder(Join.on(build, build).kind(kind), JoinSide.RIGHT)) {
            builder.add(build);
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                long bytes = table.byteSize();
                for (int turn = 0; turn < 12; turn++) {
                    letters[4] = letters[5] = (byte) (turn / 4 % 2 == 0 ? 'z' : 'a');
                    Column codes = ints(3 + turn, _ -> random.nextInt(4))
                            .withValidity(MemorySegment.ofArray(new long[] {random.nextLong() | 0x5555}), 0);
                    Column batch = Column.ofDictionary(codes, entries);
                    Column flat = Selections.decode(batch, Arena.ofAuto());
                    probe.start(turn % 5 == 4 ? flat : batch);

                    assertThat(Row.sorted(Streamer.drain(probe, 7)))
                            .isEqualTo(Row.sorted(Row.collect(
                                    Join.on(flat, build).kind(kind == JoinKind.FULL ? JoinKind.LEFT : kind))));
                }
                assertThat(table.byteSize())
                        .as("the table has numbered its strings")
                        .isGreaterThan(bytes);
            }
        }
    }

    /** Every entry that the rows do not use is bad, so any look at one would throw. */
    @Test
    void aSmallBatchDoesNotReadALargeDictionary(Sandbox sandbox) {
        int[] offsets = new int[500_001];
        Arrays.fill(offsets, 3, offsets.length, -1);
        offsets[1] = 1;
        offsets[2] = 2;
        Column batch = Column.ofDictionary(
                ints(4096, row -> row % 2),
                Column.ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray("ab".getBytes(UTF_8))));
        Join join = Join.on(batch, Column.of("b")).using(sandbox.shrunkWorkspace(1));

        assertThat(join.count()).isEqualTo(2048);
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            builder.add(Column.of("b"));
            try (JoinTable table = builder.build()) {
                JoinProbe probe = table.newProbe();
                probe.start(batch);
                assertThat(Streamer.drain(probe, 1024)).hasSize(2048);
            }
        }
    }

    @Test
    void aResultInTheWorkspacesMemoryOutlivesItAndThrowsOnceClosed() {
        Column keys = ints(100_000, row -> row);
        Workspace workspace = Workspace.builder().build();
        Join join = Join.on(keys, keys).order(JoinOrder.LEFT_ROWS).using(workspace);
        JoinResult first =
                join.select(JoinSide.LEFT, ints(keys.size(), row -> -row)).run();
        MemorySegment stale = first.column(0).values();
        first.close();
        try (JoinResult second = join.select(JoinSide.LEFT, keys).run()) {
            join.select(JoinSide.LEFT, ints(keys.size(), _ -> 7)).run().close();
            workspace.close();

            assertThatIllegalStateException().isThrownBy(() -> stale.get(ValueLayout.JAVA_INT, 0));
            assertThat(second.column(0).values().mismatch(keys.values())).isEqualTo(-1);
            assertThat(workspace.currentBytes()).isZero();
        }
        assertThat(workspace.currentBytes()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"12, 50", "64, 50", "70, 50", "12, 30000", "64, 30000", "70, 30000"})
    void collectsStringsOfAnyLengthFromNearRows(int longest, int rows, SplittableRandom random, Sandbox sandbox) {
        String[] strings = IntStream.range(0, rows)
                .mapToObj(row -> random.nextInt(20) == 0
                        ? null
                        : (row + "-").repeat(longest).substring(0, random.nextInt(longest + 1)))
                .toArray(String[]::new);
        Column keys = ints(60_000, row -> random.nextInt(10) == 0 ? -1 : (int) ((long) row * rows / 60_000));
        Column copy = Selections.concat(List.of(Column.of(strings)), Arena.ofAuto());
        try (JoinResult result = Join.on(keys, ints(rows, row -> row))
                .kind(JoinKind.LEFT)
                .order(JoinOrder.LEFT_ROWS)
                .select(JoinSide.RIGHT, copy)
                .using(sandbox.shrunkWorkspace(2))
                .run()) {
            assertThat(IntStream.range(0, keys.size())
                            .mapToObj(result.column(0)::getString)
                            .toList())
                    .isEqualTo(IntStream.range(0, keys.size())
                            .mapToObj(row -> keys.getLong(row) < 0 ? null : strings[(int) keys.getLong(row)])
                            .toList());
        }
    }
}
