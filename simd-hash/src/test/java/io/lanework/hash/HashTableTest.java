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
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
    void idsVaryInEverMoreBytes(SplittableRandom random) {
        Oracle oracle = new Oracle();
        char[] model = "Customer#000000000/2027-01-01".toCharArray();
        List<Integer> places = new ArrayList<>();
        try (HashTable table = HashTable.builder(ColumnType.BINARY).build()) {
            for (int round = 0; round < 40; round++) {
                places.add(round < 4 ? 17 - round : random.nextInt(model.length));
                String[] ids = new String[random.nextInt(1, 3000)];
                for (int row = 0; row < ids.length; row++) {
                    char[] id = model.clone();
                    id[places.get(random.nextInt(places.size()))] = (char) random.nextInt('0', '9' + 1);
                    id[places.get(random.nextInt(places.size()))] = (char) random.nextInt('0', 'z');
                    int length = round > 8 && random.nextInt(5000) == 0 ? random.nextInt(id.length) : id.length;
                    ids[row] = round > 6 && random.nextInt(5000) == 0 ? null : new String(id, 0, length);
                }
                List<Column> key = List.of(Column.of(ids));
                oracle.checkFind(table, key, idsFor(key));
                oracle.checkGroupIds(table, key, idsFor(key));
            }
            oracle.checkKeys(table, 1);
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

    private static long fold(long word) {
        return word ^ (word >>> 32);
    }

    private static long unscramble(long hash) {
        for (long factor : new long[] {0xC4CEB9FE1A85EC53L, 0xFF51AFD7ED558CCDL}) {
            hash *= BigInteger.valueOf(factor)
                    .modInverse(BigInteger.ONE.shiftLeft(64))
                    .longValue();
            hash ^= hash >>> 33;
        }
        return hash;
    }

    private static long scramble(long word) {
        long hash = (word ^ (word >>> 33)) * 0xFF51AFD7ED558CCDL;
        return (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
    }

    /** A table adds up the scrambled words of a key. So a second column can be made to bring all rows to one hash. */
    @Test
    void tellsApartKeysWithOneHash(SplittableRandom random) {
        long[] first = random.longs(3000).toArray();
        long[] second = LongStream.of(first)
                .map(word -> unscramble(fold(-fold(scramble(word + scramble(1))))) - scramble(2))
                .toArray();
        checkKeysWithOneHash(List.of(Column.of(first), Column.of(second)));
    }

    /** The last word of a string of 32 bytes can undo what its second has done to the default hash. */
    @Test
    void tellsApartLongStringsWithOneHash(SplittableRandom random, Sandbox sandbox) {
        long factor = 0x243F6A8885A308D3L; // the first word is 0, and the seed too
        Sample sample = Sample.of(BINARY, 3000, _ -> {
            long word = random.nextLong();
            long keyed = word ^ (0x13198A2E03707344L + (0x9E3779B97F4A7C15L << 5));
            long state = ((factor * keyed) ^ Math.multiplyHigh(factor, keyed)) + factor + keyed;
            return MemorySegment.ofArray(new long[] {0, word, 0, state}).toArray(ValueLayout.JAVA_BYTE);
        });
        for (Column strings : List.of(sample.column(Memory.NATIVE, sandbox, random), sample.column(sandbox, random))) {
            assertThat(Arrays.stream(Hashes.hash(strings)).distinct()).hasSize(1);
            checkKeysWithOneHash(List.of(strings));
        }
    }

    private static void checkKeysWithOneHash(List<Column> key) {
        Oracle oracle = new Oracle();
        try (HashTable table = HashTable.builder(key.stream().map(Column::type).toArray(ColumnType[]::new))
                .build()) {
            List<Column> oneRow = key.stream().map(all -> all.slice(0, 1)).toList();
            oracle.checkGroupIds(table, oneRow, idsFor(oneRow));
            oracle.checkFind(table, key, idsFor(key));
            oracle.checkGroupIds(table, key, idsFor(key));
            oracle.checkFind(table, key, idsFor(key));
            oracle.checkKeys(table, key.size());
        }
    }

    /** Strings get longer from call to call, and differ in their length or in one byte at any place. */
    @Test
    void tellsApartStringsOnBothSidesOfEachWord(SplittableRandom random, Sandbox sandbox) {
        Oracle oracle = new Oracle();
        try (HashTable table = HashTable.builder(BINARY, BINARY).build()) {
            for (int longest = 1; longest < 36; longest++) {
                int bound = longest;
                IntFunction<byte[]> string = _ -> {
                    byte[] bytes = new byte[Math.max(0, bound - random.nextInt(random.nextBoolean() ? 3 : 40))];
                    if (bytes.length > 0) {
                        bytes[random.nextInt(bytes.length)] = (byte) (random.nextInt(3) << 6);
                    }
                    return bytes;
                };
                Sample first = Sample.of(BINARY, 300, string);
                List<Column> key = Sample.columns(
                        List.of(
                                longest > 10 ? first.withSomeNulls(random) : first,
                                Sample.of(BINARY, 300, row -> new byte[row % 2 * 7])),
                        sandbox,
                        random);
                oracle.checkFind(table, key, idsFor(key));
                oracle.checkGroupIds(table, key, idsFor(key));
            }
        }
    }

    @Test
    void findsKeysThatCameInOrderAndThenTakesOthers(SplittableRandom random) {
        Oracle oracle = new Oracle();
        try (HashTable table = HashTable.builder(LONG).build()) {
            for (int turn = 0; turn < 4; turn++) {
                long[] keys = random.longs(5000, -2000, 2000)
                        .map(key -> key * 999 - 1)
                        .sorted()
                        .toArray();
                List<Column> key = List.of(Column.of(keys));
                oracle.checkGroupIds(table, key, idsFor(key));
                if (turn % 2 == 1) {
                    table.clear();
                    oracle.ids.clear();
                    oracle.checkGroupIds(table, key, idsFor(key));
                    oracle.checkFind(table, key, idsFor(key));
                    table.clear();
                    oracle.ids.clear();
                }
            }
        }
    }

    /** The index has a form for each of these kinds of keys, and any call may follow any other. */
    @Test
    void goesFromEachFormOfIndexToEachOther(SplittableRandom random) {
        for (int tables = 0; tables < 200; tables++) {
            Oracle oracle = new Oracle();
            try (HashTable table = HashTable.builder(LONG).build()) {
                for (int call = 0; call < 10; call++) {
                    int rows = random.nextBoolean() ? random.nextInt(4) : random.nextInt(1500);
                    long least = random.nextBoolean() ? table.size() : random.nextLong(-50, 50);
                    LongStream keys = switch (random.nextInt(4)) {
                        case 0 -> LongStream.range(least, least + rows);
                        case 1 -> LongStream.range(least, least + rows).map(key -> 3 * key);
                        case 2 -> random.longs(rows, least, least + rows + 1);
                        default -> random.longs(rows, -500, 500).map(key -> key << 40);
                    };
                    List<Column> key = List.of(Column.of(keys.toArray()));
                    if (random.nextInt(3) == 0) {
                        table.clear();
                        oracle.ids.clear();
                    }
                    if (random.nextBoolean()) {
                        oracle.checkFind(table, key, idsFor(key));
                    } else {
                        oracle.checkGroupIds(table, key, idsFor(key));
                    }
                }
            }
        }
    }

    /** The caller keeps its dictionary for some calls, and refills the same memory for others. */
    @Test
    void followsADictionaryThatChangesBetweenCalls(SplittableRandom random) {
        byte[] letters = new byte[200];
        Column entries = Column.ofBinary(
                MemorySegment.ofArray(
                        IntStream.rangeClosed(0, 100).map(entry -> 2 * entry).toArray()),
                MemorySegment.ofArray(letters));
        Oracle oracle = new Oracle();
        try (HashTable table = HashTable.builder(BINARY, INT).build()) {
            for (int call = 0; call < 60; call++) {
                for (int changes = random.nextInt(-40, 20); changes > 0; changes--) {
                    letters[random.nextInt(letters.length)] = (byte) random.nextInt(8);
                }
                if (call % 25 == 24) {
                    table.clear();
                    oracle.ids.clear();
                }
                int rows = random.nextBoolean() ? 50 : 1500;
                List<Column> key = List.of(
                        Column.ofDictionary(Column.of(random.ints(rows, 0, 100).toArray()), entries),
                        Column.of(random.ints(rows, 0, 3).toArray()));
                oracle.checkFind(table, key, idsFor(key));
                oracle.checkGroupIds(table, key, idsFor(key));
            }
            List<Column> bad = List.of(
                    Column.ofDictionary(Column.of(IntStream.range(0, 1000).toArray()), entries),
                    Column.of(new int[1000]));
            assertThatThrownBy(() -> table.insert(bad)).hasMessageContaining("the dictionary has 100 entries");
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
