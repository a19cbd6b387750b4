package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What joins that return columns promise beyond their values on small inputs, which {@link DifferentialTest} checks. */
@OnEveryPath
class SelectTest {
    private static final Column KEYS = Column.of(new long[] {1, 2, 3});
    private static final Join SELF = Join.on(KEYS, KEYS);

    @TempDir
    Path spillDirectory;

    @Test
    void refusesByName() {
        assertThatThrownBy(() -> SELF.select(JoinSide.LEFT, KEYS, Column.of("a")))
                .hasMessageContainingAll("output column 1", "1 rows", "left side has 3");
        assertThatThrownBy(SELF.select(JoinSide.LEFT, KEYS)
                        .select(JoinSide.RIGHT, KEYS)
                        .kind(JoinKind.LEFT_SEMI)::run)
                .hasMessageContainingAll("output column 1", "right side", "LEFT_SEMI");
        assertThatThrownBy(() -> SELF.restrict(JoinSide.LEFT, MemorySegment.ofArray(new byte[1]), 6))
                .hasMessageContaining("bitmap is too short");
        Join early =
                SELF.select(JoinSide.LEFT, KEYS).tuning(JoinTuning.defaults().materialization(Materialization.EARLY));
        assertThatThrownBy(early.withRowIds()::run).hasMessageContainingAll("EARLY", "returns row ids");
        assertThatThrownBy(() -> early.forEachBatch(batch -> batch.leftRow(0))).hasMessageContaining("withRowIds");
        assertThatThrownBy(() -> early.forEachBatch(batch -> batch.column(1)))
                .hasMessageContaining("no output column 1");
    }

    @Test
    void aResultOwnsItsColumnsAndGivesRowIdsOnRequest() {
        long[] prices = {10, 20, 30};
        Join join = Join.on(KEYS, Column.of(new long[] {3, 1}))
                .select(JoinSide.LEFT, Column.of(prices))
                .select(JoinSide.RIGHT, Column.of("c", "a"))
                .kind(JoinKind.LEFT)
                .order(JoinOrder.LEFT_ROWS);
        JoinResult result = join.withRowIds().run();
        Arrays.fill(prices, 0);
        Column names = result.column(1);
        assertThat(result.column(0)).hasToString("LONG column of 3 rows [10, 20, 30]");
        assertThat(names).hasToString(Column.of("a", null, "c").toString());
        assertThat(result.rightRows().toArray(ValueLayout.JAVA_INT)).containsExactly(1, -1, 0);
        result.close();
        assertThatThrownBy(() -> result.column(0)).isInstanceOf(IllegalStateException.class);
    }

    /** Each value is a function of its key, so every output row can be checked by itself. */
    @ParameterizedTest
    @CsvSource({
        "RADIX_HASH, 20, 'EARLY, within 20 bits', 'EARLY, within 20 bits'",
        "RADIX_HASH, 64, 'EARLY, moved to its partition', 'EARLY, moved to its partition'",
        "M_WAY, 20, 'EARLY, within 20 bits', 'EARLY, within 20 bits'",
        "M_WAY, 64, 'EARLY, moved to its partition', 'EARLY, moved to its partition'",
        "NO_PARTITION_HASH, 20, IN_PLACE, 'EARLY, within 20 bits'",
        "NO_PARTITION_HASH, 64, IN_PLACE, LATE"
    })
    void thePlannerChoosesAWayAndSaysWhich(
            JoinAlgorithm algorithm,
            int bits,
            String probeWay,
            String buildWay,
            SplittableRandom random,
            Sandbox sandbox) {
        long[] right = random.longs(30_000).toArray();
        long[] left = random.ints(100_000, 0, right.length)
                .mapToLong(row -> right[row])
                .toArray();
        Function<long[], Column> values = keys -> Column.of(
                LongStream.of(keys).map(key -> key >>> (Long.SIZE - bits)).toArray());
        Join join = Join.on(Column.of(left), Column.of(right))
                .select(JoinSide.LEFT, values.apply(left))
                .select(JoinSide.RIGHT, values.apply(right))
                .algorithm(algorithm)
                .using(sandbox.shrunkWorkspace(2));

        assertThat(join.explain()).contains("column 0   left LONG: " + probeWay, "column 1   right LONG: " + buildWay);
        try (JoinResult result = join.run()) {
            long[] found = result.column(0).values().toArray(ValueLayout.JAVA_LONG);
            assertThat(result.column(1).values().toArray(ValueLayout.JAVA_LONG)).isEqualTo(found);
            assertThat(LongStream.of(found).sorted().toArray())
                    .isEqualTo(LongStream.of(values.apply(left).values().toArray(ValueLayout.JAVA_LONG))
                            .sorted()
                            .toArray());
            assertThat(result.statistics().peakBytes()).isLessThan(join.memoryBound() + 3 * result.size() * Long.BYTES);
        }
    }

    @Test
    void aProbeSideWhoseRowsAllMatchOnceIsNotCopied() {
        long[] prices = {10, 20, 30};
        List<Object> arrays = new ArrayList<>();
        Join.on(KEYS, Column.of(new long[] {3, 1, 2}))
                .select(JoinSide.LEFT, Column.of(prices))
                .forEachBatch(
                        batch -> arrays.add(batch.column(0).values().heapBase().orElseThrow()));
        assertThat(arrays).singleElement().isSameAs(prices);
    }

    /** Strings that differ only in their length or last byte, at each length around the words that hold them. */
    @ParameterizedTest
    @CsvSource({
        "7, inline in 64",
        "8, inline in 128",
        "15, inline in 128",
        "16, inline in 192",
        "23, inline in 192",
        "24, hashed to 64"
    })
    void shortStringsAreComparedInTheTable(int longest, String key) {
        IntFunction<List<String>> upTo = length -> IntStream.rangeClosed(0, length)
                .boxed()
                .flatMap(size -> Stream.of("\0", "a", "\7").map(last -> size == 0 ? "" : "\0".repeat(size - 1) + last))
                .distinct()
                .toList()
                .reversed();
        List<String> left = upTo.apply(300);
        List<String> right = new ArrayList<>(upTo.apply(longest));
        Collections.shuffle(right, new Random(longest));
        Join join = Join.on(Column.of(left.toArray(String[]::new)), Column.of(right.toArray(String[]::new)));

        assertThat(join.explain()).contains(key);
        assertThat(Row.collect(join))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, right.size())
                        .mapToObj(row -> new Row(left.indexOf(right.get(row)), row))
                        .toList());
    }

    @Test
    void twoLongsAreComparedInATableThatManyThreadsFill(SplittableRandom random, Sandbox sandbox) {
        long[] pool = random.longs(300).toArray();
        pool[0] = -1; // what an empty slot holds
        int[] rights = random.ints(60_000, 0, 90_000).toArray();
        int[] lefts = random.ints(70_000, 0, 90_000).toArray();
        Function<int[], Column> high = ids ->
                Column.of(IntStream.of(ids).mapToLong(id -> pool[id / 300]).toArray());
        Function<int[], Column> low = ids ->
                Column.of(IntStream.of(ids).mapToLong(id -> pool[id % 300]).toArray());
        Join join = Join.on(high.apply(lefts), high.apply(rights))
                .and(low.apply(lefts), low.apply(rights))
                .algorithm(JoinAlgorithm.NO_PARTITION_HASH)
                .using(sandbox.workspace(3));

        assertThat(join.explain()).contains("inline in 128 bits").doesNotContain("confirm its hash");
        Map<Integer, List<Integer>> partners =
                IntStream.range(0, rights.length).boxed().collect(Collectors.groupingBy(row -> rights[row]));
        assertThat(Row.sorted(Row.collect(join)))
                .isEqualTo(IntStream.range(0, lefts.length)
                        .boxed()
                        .flatMap(row -> partners.getOrDefault(lefts[row], List.of()).stream()
                                .map(partner -> new Row(row, partner)))
                        .toList());
    }

    @Test
    void aTableOverTheLimitSpillsAndGivesAllRowsAtTheEnd(SplittableRandom random, Sandbox sandbox) {
        Workspace limited = sandbox.own(sandbox.parallel(2).memoryLimit(4 << 20).spillDirectory(spillDirectory));
        Column longs = Column.empty(ColumnType.LONG);
        Join join = Join.on(longs, longs)
                .select(JoinSide.LEFT, longs)
                .select(JoinSide.RIGHT, Column.empty(ColumnType.BINARY))
                .kind(JoinKind.LEFT)
                .using(limited);
        long[] keys = random.longs(600_000).toArray();
        Set<Long> unmatched = new HashSet<>();
        long matched = 0;
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT).allowSpilling()) {
            for (int first = 0; first < 400_000; first += 1000) {
                builder.add(
                        Column.of(keys).slice(first, 1000),
                        Column.of(Arrays.stream(keys, first, first + 1000)
                                .mapToObj(Long::toString)
                                .toArray(String[]::new)));
            }
            try (JoinTable table = builder.build()) {
                JoinProbe probe = table.newProbe();
                Column probed = Column.of(keys).slice(100_000, 500_000);
                probe.start(probed, probed);
                assertThat(probe.nextBatch()).isNull();
                probe.startUnmatched();
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    for (int row = 0; row < batch.size(); row++) {
                        Object key = batch.column(0).get(row);
                        if (batch.column(1).get(row) instanceof byte[] text) {
                            matched += Arrays.equals(text, key.toString().getBytes(StandardCharsets.UTF_8))
                                    ? 1
                                    : Integer.MAX_VALUE;
                        } else {
                            assertThat(unmatched.add((Long) key)).isTrue();
                        }
                    }
                }
                assertThat(table.size()).isEqualTo(400_000);
                assertThat(table.spilledBytes()).isGreaterThan(limited.peakBytes());
                assertThatThrownBy(() -> probe.start(probed, probed)).hasMessageContaining("no batch can follow");
            }
        }
        assertThat(matched).isEqualTo(300_000);
        assertThat(unmatched.equals(
                        Arrays.stream(keys, 400_000, 600_000).boxed().collect(Collectors.toSet())))
                .isTrue();
        assertThat(spillDirectory).isEmptyDirectory();
        try (JoinTable.Builder builder = JoinTable.builder(join.withRowIds(), JoinSide.RIGHT)) {
            assertThatThrownBy(builder::allowSpilling).hasMessageContaining("withRowIds");
        }
    }

    /** Vectors that are not compiled yet are garbage too, so this is for the scalar path. */
    @Test
    @EnabledIfSystemProperty(named = "lanework.test.bits", matches = "0")
    void aProbeBatchMakesNextToNoGarbage(SplittableRandom random) {
        Column keys = Column.of(random.longs(1024).toArray());
        MemorySegment left = MemorySegment.ofArray(new int[1024]);
        MemorySegment right = MemorySegment.ofArray(new int[1024]);
        Column[] batch = {keys};
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (JoinTable.Builder builder = JoinTable.builder(Join.on(keys, keys), JoinSide.RIGHT)) {
            builder.add(keys);
            try (JoinTable table = builder.build()) {
                JoinProbe probe = table.newProbe();
                long leastBytes = Long.MAX_VALUE;
                for (int round = 0; round < 200 && leastBytes >= 200; round++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int call = 0; call < 1000; call++) {
                        probe.start(batch);
                        while (probe.next(left, right) >= 0) {}
                    }
                    leastBytes = Math.min(leastBytes, (threads.getCurrentThreadAllocatedBytes() - before) / 1000);
                }
                assertThat(leastBytes).isLessThan(200);
            }
        }
    }
}
