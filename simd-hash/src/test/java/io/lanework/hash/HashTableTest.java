package io.lanework.hash;

import static io.lanework.kernels.ColumnType.BINARY;
import static io.lanework.kernels.ColumnType.INT;
import static io.lanework.kernels.ColumnType.LONG;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn(KernelGroup.HASHES)
class HashTableTest {
    /** Numbers keys with the JDK's map. */
    private static final class Oracle {
        final Map<List<Object>, Integer> ids = new LinkedHashMap<>();

        int[] groupIds(List<Column> key) {
            return IntStream.range(0, key.getFirst().size())
                    .map(row -> ids.computeIfAbsent(keyOf(key, row), absent -> ids.size()))
                    .toArray();
        }

        int[] find(List<Column> key) {
            return IntStream.range(0, key.getFirst().size())
                    .map(row -> ids.getOrDefault(keyOf(key, row), -1))
                    .toArray();
        }

        /** Boxed NaNs are all equal, and adding zero leaves only one zero. */
        static List<Object> keyOf(List<Column> key, int row) {
            List<Object> values = new ArrayList<>();
            for (Column column : key) {
                values.add(
                        switch (column.get(row)) {
                            case null -> null;
                            case Float value -> value + 0f;
                            case Double value -> value + 0d;
                            case byte[] bytes -> ByteBuffer.wrap(bytes);
                            case Object value -> value;
                        });
            }
            return values;
        }

        void checkGroupIds(HashTable table, List<Column> key, MemorySegment out) {
            int before = ids.size();
            int added = table.groupIds(key, out);
            assertThat(out.toArray(JAVA_INT_UNALIGNED)).isEqualTo(groupIds(key));
            assertThat(added).isEqualTo(ids.size() - before);
        }

        void checkFind(HashTable table, List<Column> key, MemorySegment out) {
            int found = table.find(key, out);
            int[] expected = find(key);
            assertThat(out.toArray(JAVA_INT_UNALIGNED)).isEqualTo(expected);
            assertThat(found)
                    .isEqualTo(Arrays.stream(expected).filter(id -> id >= 0).count());
        }

        void checkKeys(HashTable table, int columns) {
            try (Arena arena = Arena.ofConfined()) {
                List<Column> keys = IntStream.range(0, columns)
                        .mapToObj(column -> table.keys(column, arena))
                        .toList();
                assertThat(find(keys)).isEqualTo(IntStream.range(0, ids.size()).toArray());
                assertThat(table.size()).isEqualTo(ids.size());
            }
        }
    }

    private static HashTable.Builder builderFor(List<Sample> key) {
        return HashTable.builder(key.stream().map(Sample::type).toArray(ColumnType[]::new));
    }

    private static MemorySegment idsFor(List<Column> key) {
        return MemorySegment.ofArray(new int[key.getFirst().size()]);
    }

    @ParameterizedTest
    @EnumSource
    void numbersKeysAsAMapDoes(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (int length : Lengths.past(8)) {
            int count = Math.min(length, 6000);
            List<Sample> pool = Sample.key(type, random.nextInt(1, 2 * count + 2), random);
            HashTable.Builder builder = builderFor(pool)
                    .using(random.nextBoolean() ? parallel : Workspace.temporary())
                    .expectedKeys(random.nextBoolean() ? 0 : random.nextInt(count + 1));
            Oracle oracle = new Oracle();
            try (HashTable table = builder.build()) {
                for (int call = 0; call < 3; call++) {
                    int[] picks = random.ints(count, 0, pool.getFirst().size()).toArray();
                    List<Column> key = pool.stream()
                            .map(sample -> sample.pick(picks))
                            .map(sample -> random.nextInt(6) == 0 ? sample.withSomeNulls(random) : sample)
                            .map(sample -> sample.column(sandbox, random))
                            .toList();
                    MemorySegment out = sandbox.allocate(Memory.forTurn(call + count), 4L * count);
                    oracle.checkFind(table, key, out);
                    if (random.nextInt(8) == 0) {
                        table.clear();
                        oracle.ids.clear();
                    }
                    oracle.checkGroupIds(table, key, out);
                }
                oracle.checkKeys(table, pool.size());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG"})
    @Tag("slow")
    void growsAndStaysRightOnceCompiled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        int width = type.byteSize();
        long[] values = random.longs(1 << 16, -50_000, 50_000)
                .map(key -> key << (8 * width - 17))
                .toArray();
        MemorySegment keys = sandbox.copy(Memory.NATIVE, width, values);
        Column column = type == INT ? Column.ofInts(keys) : Column.ofLongs(keys);
        MemorySegment grouped = sandbox.allocate(Memory.NATIVE, 4L * values.length);
        MemorySegment found = sandbox.allocate(Memory.NATIVE, 4L * values.length);
        try (HashTable table = HashTable.builder(type).build()) {
            VectorPath.warmUp(values.length, rows -> {
                table.clear();
                table.groupIds(column.slice(0, rows), grouped);
                table.find(column.slice(0, rows), found);
            });
        }
        int[] expected = new Oracle().groupIds(List.of(column));
        assertThat(grouped.toArray(JAVA_INT_UNALIGNED)).isEqualTo(expected);
        assertThat(found.toArray(JAVA_INT_UNALIGNED)).isEqualTo(expected);
    }

    /** A field counts from its least value, wherever that lies, and keys then leave it on either side. */
    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, 1 - (1L << 62), -5, 1_700_000_000_000L, (1L << 62) - 1, Long.MAX_VALUE})
    void keysSpreadFromAnyValue(long center, SplittableRandom random) {
        Oracle oracle = new Oracle();
        try (HashTable table =
                HashTable.builder(ColumnType.LONG, ColumnType.BINARY).build()) {
            for (int bits = 0; bits < Long.SIZE - 1; bits += 1 + bits / 8) {
                long reach = 1L << bits;
                int longest = 1 + bits / 4;
                Column numbers = Column.of(random.longs(128, 1 - reach, reach)
                        .map(step -> center + step)
                        .toArray());
                List<Column> key = List.of(
                        bits < 2
                                ? numbers
                                : numbers.withValidity(
                                        MemorySegment.ofArray(random.longs(2).toArray()), 0),
                        Column.of(random.ints(128, 0, longest)
                                .mapToObj("\0"::repeat)
                                .toArray(String[]::new)));
                oracle.checkFind(table, key, idsFor(key));
                oracle.checkGroupIds(table, key, idsFor(key));
            }
            oracle.checkKeys(table, 2);
        }
    }

    /** The keys grow from one call to the next: first their packing changes, and in the end none has room for them. */
    @Test
    @Tag("slow")
    void smallKeysOutgrowTheirWord(SplittableRandom random, Sandbox sandbox) {
        Oracle oracle = new Oracle();
        try (HashTable table =
                HashTable.builder(BINARY, LONG, ColumnType.INT128).build()) {
            for (int bits = 1; bits < 50; bits += 3) {
                int length = bits / 8;
                String[] strings = random.ints(1500, 0, 3)
                        .mapToObj(n -> List.of("\0", "a", "").get(n).repeat(length))
                        .toArray(String[]::new);
                Column numbers =
                        Column.of(random.longs(1500, -(1L << bits), 1L << bits).toArray());
                long[] halves = random.longs(3000, -1, 1).toArray();
                for (int row = 0; bits < 25 && row < halves.length; row += 2) {
                    halves[row + 1] = halves[row];
                }
                List<Column> key = List.of(
                        Column.of(strings),
                        bits % 2 == 0
                                ? numbers.withValidity(sandbox.bitmap(Memory.HEAP, 0, 1500, row -> row % 7 > 0), 0)
                                : numbers,
                        Column.ofInt128s(MemorySegment.ofArray(halves)));
                oracle.checkFind(table, key, idsFor(key));
                oracle.checkGroupIds(table, key, idsFor(key));
            }
            oracle.checkKeys(table, 3);
        }
    }

    @Test
    void reservesNoKey() {
        Column keys = Column.of(new long[] {Long.MAX_VALUE, 0, Long.MIN_VALUE, 0, -1})
                .withValidity(MemorySegment.ofArray(new byte[] {0b11101}), 0);
        int[] ids = new int[5];
        try (HashTable table = HashTable.builder(LONG).build()) {
            assertThat(table.find(keys, MemorySegment.ofArray(ids))).isZero();
            assertThat(table.insert(keys)).isEqualTo(5);
            table.find(keys, MemorySegment.ofArray(ids));
        }
        assertThat(ids).containsExactly(0, 1, 2, 3, 4);
    }

    /**
     * The default hash adds a long to a multiple of its seed. So whatever the first column holds, a second one can be made
     * to bring all rows to one hash.
     */
    @ParameterizedTest
    @EnumSource
    void tellsApartKeysWithOneHash(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Sample first = Sample.random(type, 3000, random);
        Column column = Sample.of(
                        type, 3000, row -> row % 100 == 7 ? null : first.rows().get(row))
                .column(sandbox, random);
        long[] second = Arrays.stream(Hashes.hash(column))
                .map(seed -> -seed * 0x9E3779B97F4A7C15L)
                .toArray();
        List<Column> key = List.of(column, Column.of(second));
        assertThat(Arrays.stream(Hashes.hash(column, key.getLast())).distinct()).hasSize(1);

        Oracle oracle = new Oracle();
        try (HashTable table = HashTable.builder(type, LONG).build()) {
            List<Column> oneRow = key.stream().map(all -> all.slice(0, 1)).toList();
            oracle.checkGroupIds(table, oneRow, idsFor(oneRow));
            oracle.checkFind(table, key, idsFor(key));
            oracle.checkGroupIds(table, key, idsFor(key));
            oracle.checkFind(table, key, idsFor(key));
            oracle.checkKeys(table, 2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LONG", "BINARY"})
    @Tag("slow")
    void keepsItsFirstRowsWhereverACallIsCancelled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        List<Column> key = distinctKeys(type, 5000, random, sandbox);
        AtomicInteger checksLeft = new AtomicInteger();
        Workspace workspace = sandbox.workspace(1).cancelledWhen(() -> checksLeft.decrementAndGet() == 0);
        for (int checks = 1; ; checks++) {
            checksLeft.set(0);
            try (HashTable table = HashTable.builder(type).using(workspace).build()) {
                checksLeft.set(checks);
                try {
                    table.insert(key);
                    assertThat(checks).as("checks for cancelling").isGreaterThan(10);
                    return;
                } catch (CancellationException expected) {
                    Oracle oracle = checkFirstRows(table, key);
                    oracle.checkGroupIds(table, key, idsFor(key));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LONG", "BINARY"})
    void keepsItsFirstRowsAtTheMemoryLimit(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        List<Column> key = distinctKeys(type, 20_000, random, sandbox);
        for (int limit = 150_000; limit < 700_000; limit += limit / 3) {
            Workspace workspace = sandbox.own(Workspace.builder().memoryLimit(limit));
            try (HashTable table = HashTable.builder(type).using(workspace).build()) {
                assertThatThrownBy(() -> table.insert(key)).isInstanceOf(MemoryLimitException.class);
                assertThat(table.size()).isPositive();
                checkFirstRows(table, key);
            }
            assertThat(workspace.peakBytes()).isLessThanOrEqualTo(limit);
        }
    }

    private static List<Column> distinctKeys(ColumnType type, int count, SplittableRandom random, Sandbox sandbox) {
        Sample keys = Sample.of(type, count, row -> row == 1500 ? null : Sample.bytes(8, random));
        return List.of(keys.column(Memory.NATIVE, sandbox, random));
    }

    private static Oracle checkFirstRows(HashTable table, List<Column> distinct) {
        Oracle oracle = new Oracle();
        oracle.groupIds(List.of(distinct.getFirst().slice(0, table.size())));
        oracle.checkFind(table, distinct, idsFor(distinct));
        return oracle;
    }

    @Test
    void letsSeveralThreadsFindAtOnce(SplittableRandom random, Sandbox sandbox) {
        List<Column> key = distinctKeys(BINARY, 5000, random, sandbox);
        try (HashTable table =
                HashTable.builder(BINARY).using(sandbox.workspace(1)).build()) {
            table.insert(key.getFirst().slice(0, 3000));
            IntStream.range(0, 8).parallel().forEach(turn -> checkFirstRows(table, key));
        }
    }
}
