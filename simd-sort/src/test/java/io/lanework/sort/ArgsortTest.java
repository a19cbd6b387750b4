package io.lanework.sort;

import static io.lanework.sort.SortOrder.ASCENDING;
import static io.lanework.sort.SortOrder.DESCENDING;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Encodings;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.jit.Segments;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn({KernelGroup.SORTS, KernelGroup.MERGES})
class ArgsortTest {
    /** A column, an order, and that order as a comparator of row ids. */
    private record Key(Column column, SortOrder order, Comparator<Integer> rows) {}

    private record Generator(SplittableRandom random, Sandbox sandbox) {
        Key any(int count) {
            boolean descending = random.nextBoolean();
            SortOrder order = descending ? DESCENDING : ASCENDING;
            Key key = switch (random.nextInt(7)) {
                case 0, 1 -> strings(count, order);
                case 2 -> int128s(count, order);
                default -> numbers(List.of(KeyType.values()).get(random.nextInt(4)), count, order);
            };
            key = descending ? new Key(key.column, key.order, key.rows.reversed()) : key;
            return encoded(random.nextBoolean() ? key : withNulls(key));
        }

        private Key encoded(Key key) {
            Column column = key.column;
            if (random.nextInt(3) > 0) {
                return key;
            }
            List<Object> rows = IntStream.range(0, column.size())
                    .mapToObj(row -> column.get(row) instanceof Integer value ? (Object) (long) value : column.get(row))
                    .toList();
            return new Key(new Values(column.type(), rows).toAnyColumn(sandbox, random), key.order, key.rows);
        }

        private Memory memory() {
            return Memory.forTurn(random.nextInt(3));
        }

        private Key numbers(KeyType type, int count, SortOrder order) {
            long[] values = type.keys(count, random);
            Column column =
                    type.column(sandbox.copy(memory(), type.width, values).asReadOnly());
            if (random.nextBoolean()) {
                return type.isFloat()
                        ? new Key(column, order, Comparator.comparingDouble(row -> type.value(values[row]) + 0.0))
                        : new Key(column, order, Comparator.comparingLong(row -> values[row]));
            }
            return type.isFloat()
                    ? new Key(column, order.zerosApart(), Comparator.comparingDouble(row -> type.value(values[row])))
                    : new Key(column, order.unsigned(), (a, b) -> Long.compareUnsigned(values[a], values[b]));
        }

        private Key int128s(int count, SortOrder order) {
            long[] halves = KeyType.LONG.keys(2 * count, random);
            boolean unsigned = random.nextBoolean();
            Comparator<Integer> high =
                    Comparator.comparing(row -> halves[2 * row + 1], unsigned ? Long::compareUnsigned : Long::compare);
            return new Key(
                    Column.ofInt128s(sandbox.copy(memory(), 8, halves)),
                    unsigned ? order.unsigned() : order,
                    high.thenComparing(row -> halves[2 * row], Long::compareUnsigned));
        }

        /** Prefixes of a few stems, some with one byte changed, so that ties run deep and end anywhere. */
        private Key strings(int count, SortOrder order) {
            byte[] alphabet = {0, 0, 'a', 0x7F, (byte) 0x80, (byte) 0xFF};
            int shortest = random.nextBoolean() ? 0 : random.nextInt(30);
            byte[][] stems = new byte[random.nextInt(1, 4)][shortest + random.nextInt(1, 25)];
            for (byte[] stem : stems) {
                IntStream.range(0, stem.length).forEach(i -> stem[i] = alphabet[random.nextInt(alphabet.length)]);
            }
            byte[][] values = new byte[count][];
            Arrays.setAll(values, row -> {
                byte[] stem = stems[random.nextInt(stems.length)];
                byte[] value = Arrays.copyOf(stem, random.nextInt(shortest, stem.length + 1));
                if (value.length > shortest && random.nextBoolean()) {
                    value[random.nextInt(shortest, value.length)] = (byte) random.nextInt();
                }
                return value;
            });
            return new Key(binary(values), order, (a, b) -> Arrays.compareUnsigned(values[a], values[b]));
        }

        Column binary(byte[]... values) {
            ByteArrayOutputStream data = new ByteArrayOutputStream();
            long[] offsets = new long[values.length + 1];
            for (int row = 0; row < values.length; row++) {
                data.writeBytes(values[row]);
                offsets[row + 1] = data.size();
            }
            MemorySegment bytes = sandbox.copy(memory(), MemorySegment.ofArray(data.toByteArray()));
            return random.nextBoolean()
                    ? Column.ofBinary(sandbox.copy(memory(), 4, offsets), bytes)
                    : Column.ofLargeBinary(sandbox.copy(memory(), 8, offsets), bytes);
        }

        private Key withNulls(Key key) {
            int percent = new int[] {0, 10, 60, 100}[random.nextInt(4)];
            int[] dice = random.ints(key.column.size(), 0, 100).toArray();
            int offset = random.nextInt(70);
            MemorySegment bitmap = sandbox.bitmap(memory(), offset, dice.length, row -> dice[row] >= percent);
            boolean first = random.nextBoolean();
            return new Key(
                    key.column.withValidity(bitmap, offset),
                    first ? key.order.nullsFirst() : key.order,
                    Comparator.comparing(
                            row -> dice[row] >= percent ? row : null,
                            first ? Comparator.nullsFirst(key.rows) : Comparator.nullsLast(key.rows)));
        }
    }

    private static int[] stableOrder(int count, Comparator<Integer> rows) {
        return IntStream.range(0, count)
                .boxed()
                .sorted(rows)
                .mapToInt(row -> row)
                .toArray();
    }

    private static int[] topK(OrderBy orderBy, int k, Workspace workspace, Sandbox sandbox) {
        MemorySegment rows = sandbox.allocate(Memory.forTurn(k), 4L * Math.min(k, orderBy.size()));
        assertThat(Sorts.topK(orderBy, k, rows, workspace)).isEqualTo(rows.byteSize() / 4);
        return rows.toArray(JAVA_INT_UNALIGNED);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void ordersRowsAsAComparatorDoes(int columns, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = List.of(
                Workspace.temporary(),
                sandbox.shrunkWorkspace(1),
                sandbox.changingOver(sandbox.shrunkWorkspace(3)),
                sandbox.crowdedWorkspace());
        Generator generator = new Generator(random, sandbox);
        for (int count : IntStream.concat(IntStream.of(Lengths.past(40)), random.ints(20, 2100, 9000))
                .toArray()) {
            Key key = generator.any(count);
            OrderBy orderBy = OrderBy.of(key.column, key.order);
            Comparator<Integer> comparator = key.rows;
            for (int column = 1; column < columns; column++) {
                key = generator.any(count);
                orderBy = orderBy.then(key.column, key.order);
                comparator = comparator.thenComparing(key.rows);
            }
            int[] expected = stableOrder(count, comparator);

            MemorySegment rows = sandbox.allocate(Memory.forTurn(count), 4L * count);
            Sorts.argsort(orderBy, rows, workspaces.get(random.nextInt(3)));
            assertThat(rows.toArray(JAVA_INT_UNALIGNED)).as("%s", orderBy).isEqualTo(expected);

            int k = random.nextInt(1 << random.nextInt(10));
            assertThat(topK(orderBy, k, workspaces.get(random.nextInt(3)), sandbox))
                    .as("top %d of %s", k, orderBy)
                    .isEqualTo(Arrays.copyOf(expected, Math.min(k, count)));

            boolean[] takesPart = new boolean[count];
            int percent = new int[] {0, 3, 50, 99}[random.nextInt(4)];
            IntStream.range(0, count).forEach(row -> takesPart[row] = random.nextInt(100) < percent);
            OrderBy restricted = orderBy.restrict(
                    Column.ofBooleans(sandbox.bitmap(Memory.forTurn(k), 3, count, row -> takesPart[row]), 3, count));
            int[] kept = IntStream.of(expected).filter(row -> takesPart[row]).toArray();
            int wanted = random.nextBoolean() ? k : count;
            assertThat(Sorts.topK(restricted, wanted))
                    .as("top %d of %s", wanted, restricted)
                    .isEqualTo(Arrays.copyOf(kept, Math.min(wanted, kept.length)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsTheTopInMemoryThatDoesNotGrowWithTheRows(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        long[] keys = shape.keys(8, 12_000, random);
        Workspace workspace = sandbox.own(Workspace.builder()
                .parallel(Runnable::run, 2)
                .cacheSizes(4096, 4096)
                .memoryLimit(24_000));
        int k = random.nextInt(1, 100);
        assertThat(topK(OrderBy.of(Column.of(keys)), k, workspace, sandbox))
                .isEqualTo(Arrays.copyOf(KeyType.LONG.ascending().indexes(keys), k));
    }

    /** The few rows that matter lie far apart, and tie although their bits differ. */
    @ParameterizedTest
    @ValueSource(doubles = {0, Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY})
    @Tag("slow")
    void topKSkipsNoFloatThatTies(double rare, SplittableRandom random, Sandbox sandbox) {
        for (double usual : new double[] {1, -1}) {
            double[] keys = random.doubles(20_000).map(key -> usual * (1 + key)).toArray();
            random.ints(60, 0, keys.length).forEach(row -> keys[row] = Math.copySign(rare, row % 2 - 0.5));
            float[] floats = new float[keys.length];
            IntStream.range(0, keys.length).forEach(row -> floats[row] = (float) keys[row]);
            for (Column column : List.of(Column.of(keys), Column.of(floats))) {
                Comparator<Integer> byValue =
                        Comparator.comparingDouble(row -> ((Number) column.get(row)).doubleValue() + 0.0);
                Workspace workspace = sandbox.workspace(1);
                assertThat(topK(OrderBy.of(column), 20, workspace, sandbox))
                        .isEqualTo(Arrays.copyOf(stableOrder(keys.length, byValue), 20));
                assertThat(topK(OrderBy.of(column, SortOrder.DESCENDING), 20, workspace, sandbox))
                        .isEqualTo(Arrays.copyOf(stableOrder(keys.length, byValue.reversed()), 20));
            }
        }
    }

    /** Every loop looks at the cancel flag once a batch, so that counts the work. */
    private static long work(Column keys, int k, int[] expected, Sandbox sandbox) {
        LongAdder batches = new LongAdder();
        Workspace counting = Workspace.temporary().cancelledWhen(() -> {
            batches.increment();
            return false;
        });
        assertThat(topK(OrderBy.of(keys), k, counting, sandbox)).isEqualTo(Arrays.copyOf(expected, k));
        return batches.sum();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5000, 60_000})
    @Tag("slow")
    void theWorkDoesNotDependOnWhereStringsDiffer(int k, SplittableRandom random, Sandbox sandbox) {
        String filler = "https://example.org/".repeat(6);
        String[] tails = random.longs(60_000)
                .mapToObj(key -> new String(
                        ByteBuffer.allocate(8)
                                .putLong(key & 0x7F7F7F7F7F7F7F7FL)
                                .array(),
                        ISO_8859_1))
                .toArray(String[]::new);
        ToLongFunction<IntFunction<String>> work = value -> {
            String[] values = IntStream.range(0, tails.length).mapToObj(value).toArray(String[]::new);
            return work(
                    Column.of(values),
                    k,
                    stableOrder(values.length, Comparator.comparing(row -> values[row])),
                    sandbox);
        };
        long plain = work.applyAsLong(row -> tails[row] + filler);
        assertThat(work.applyAsLong(row -> filler + tails[row])).isLessThan(2 * plain);
        assertThat(work.applyAsLong(row -> (row < filler.length() ? filler.substring(0, row) : filler) + tails[row]))
                .as("a few lack the prefix")
                .isLessThan(2 * plain);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void theWorkOfTopKDoesNotDependOnTheOrderOfArrival(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        long[] keys = shape.keys(8, 300_000, random);
        keys[keys.length / 2] = Long.MAX_VALUE;
        assertThat(work(Column.of(keys), 10, KeyType.LONG.ascending().indexes(keys), sandbox))
                .as("less than two passes")
                .isLessThan(2L * keys.length / Segments.BATCH);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("once")
    void smallGroupsOfTiesShareTheirWork(boolean asStrings, SplittableRandom random, Sandbox sandbox) {
        long[] pool = random.longs(10_000).toArray();
        long[] keys =
                random.ints(40_000, 0, pool.length).mapToLong(i -> pool[i]).toArray();
        String[] strings = LongStream.of(keys).mapToObj(Long::toString).toArray(String[]::new);
        int[] expected = stableOrder(
                keys.length,
                asStrings ? Comparator.comparing(row -> strings[row]) : Comparator.comparingLong(row -> keys[row]));
        assertThat(work(asStrings ? Column.of(strings) : Column.of(keys), keys.length, expected, sandbox))
                .isLessThan(pool.length / 10);
    }

    @Test
    @Tag("once")
    void aSmallBatchDoesNotPayForALargeDictionary(SplittableRandom random, Sandbox sandbox) {
        String[] entries = random.longs(200_000).mapToObj(Long::toString).toArray(String[]::new);
        int[] codes = random.ints(2000, 0, entries.length).toArray();
        int[] expected = stableOrder(codes.length, Comparator.comparing(row -> entries[codes[row]]));
        assertThat(work(Column.ofDictionary(Column.of(codes), Column.of(entries)), codes.length, expected, sandbox))
                .isLessThan(entries.length / Segments.BATCH / 4);
    }

    @Test
    void findsTheTopOfASmallDictionary(SplittableRandom random, Sandbox sandbox) {
        for (ColumnType type : List.of(ColumnType.INT, ColumnType.BINARY, ColumnType.DOUBLE)) {
            Values entries = Values.random(type, 300, 200, random);
            int[] codes = random.ints(20_000, 0, 300).toArray();
            Column column = Column.ofDictionary(Column.of(codes), entries.toColumn(sandbox, random));
            Comparator<Integer> rows = Comparator.comparing(
                    row -> entries.rows().get(codes[row]), Comparator.nullsLast((a, b) -> Values.compare(b, a)));
            assertThat(topK(OrderBy.of(column, DESCENDING), 150, sandbox.workspace(1), sandbox))
                    .isEqualTo(Arrays.copyOf(stableOrder(codes.length, rows), 150));
            codes[19_000] = 300;
            assertThatThrownBy(() -> Sorts.topK(OrderBy.of(column), 5)).hasMessageContaining("is 300");
        }
    }

    /** The attempt to number them succeeds, or ends at too many entries or too many bytes, which the sample has not shown. */
    @ParameterizedTest
    @CsvSource({"50,8", "50,70", "9000,8", "900,400"})
    void stringsThatRepeatSortAsOthersDo(int distinct, int length, SplittableRandom random, Sandbox sandbox) {
        List<byte[]> pool = Stream.generate(() -> {
                    byte[] bytes = new byte[random.nextInt(length)];
                    if (bytes.length > 0) {
                        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                    }
                    return bytes;
                })
                .limit(distinct)
                .toList();
        List<Object> rows = random.ints(20_000, 0, 3 * distinct)
                .<Object>mapToObj(die -> die % 17 == 0 ? null : pool.get(die < distinct ? die : 1))
                .toList();
        Values values = new Values(ColumnType.BINARY, rows);
        Column column =
                random.nextBoolean() ? values.toColumn(sandbox, random) : Encodings.views(values, sandbox, random);
        assertThat(topK(OrderBy.of(column), rows.size(), sandbox.shrunkWorkspace(random.nextInt(1, 4)), sandbox))
                .isEqualTo(stableOrder(
                        rows.size(), Comparator.comparing(rows::get, Comparator.nullsLast(Values::compare))));
    }

    /** A sample whose rows are the least of all gives a threshold that too few pass. */
    @Test
    void findsTheTopWhateverTheSampleSays(Sandbox sandbox) {
        int rows = 32_000;
        long[] keys = LongStream.range(0, rows).map(row -> rows + row).toArray();
        SplittableRandom asTheSort = new SplittableRandom(rows);
        for (int first = 0; first < rows; first += 16) {
            keys[(int) asTheSort.nextLong(first, first + 16)] = first;
        }
        assertThat(topK(OrderBy.of(Column.of(keys)), 1000, sandbox.shrunkWorkspace(2), sandbox))
                .isEqualTo(Arrays.copyOf(KeyType.LONG.ascending().indexes(keys), 1000));
    }

    @Test
    void longStringsThatDifferLateOverflowNoStack(SplittableRandom random, Sandbox sandbox) {
        byte[][] values = new byte[40][];
        Arrays.setAll(values, row -> new byte[row < 4 ? 1 << 18 : random.nextInt(1 << 12)]);
        values[1][values[1].length - 1] = 1;
        assertThat(Sorts.argsort(new Generator(random, sandbox).binary(values)))
                .isEqualTo(stableOrder(values.length, (a, b) -> Arrays.compareUnsigned(values[a], values[b])));
    }

    private static Column nullable(Long... values) {
        byte[] present = new byte[1];
        IntStream.range(0, values.length).forEach(row -> present[0] |= (byte) (values[row] == null ? 0 : 1 << row));
        return Column.of(Arrays.stream(values)
                        .mapToLong(value -> value == null ? 0 : value)
                        .toArray())
                .withValidity(MemorySegment.ofArray(present), 0);
    }

    @Test
    void noValueServesAsAMarker() {
        assertThat(Sorts.argsort(nullable(Long.MAX_VALUE, null, Long.MIN_VALUE, 0L, -1L)))
                .containsExactly(2, 4, 3, 0, 1);
    }

    @Test
    void zerosTieUnlessToldApart() {
        Column zeros = Column.of(new double[] {0.0, -0.0, 0.0});
        assertThat(Sorts.argsort(zeros)).containsExactly(0, 1, 2);
        assertThat(Sorts.argsort(OrderBy.of(zeros, ASCENDING.zerosApart()))).containsExactly(1, 0, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 300})
    void nansComeAfterInfinity(int repeats) {
        double[] six = {Double.NaN, 1 / 0.0, 1.0, Double.longBitsToDouble(-1), 1 / 0.0, -1 / 0.0};
        Column column = Column.of(
                IntStream.range(0, 6 * repeats).mapToDouble(row -> six[row % 6]).toArray());
        assertThat(IntStream.of(Sorts.argsort(column)).filter(row -> row < 6)).containsExactly(5, 2, 1, 4, 0, 3);
        assertThat(IntStream.of(Sorts.argsort(OrderBy.of(column, DESCENDING))).filter(row -> row < 6))
                .containsExactly(0, 3, 1, 4, 2, 5);
    }

    @Test
    void descendingIsStableToo() {
        assertThat(Sorts.argsort(OrderBy.of(nullable(null, 4L, null, 9L, 4L), DESCENDING)))
                .containsExactly(3, 1, 4, 0, 2);
    }

    @Test
    void eachColumnPlacesItsOwnNulls() {
        OrderBy both = OrderBy.of(nullable(1L, null, 1L, 3L), DESCENDING).then(nullable(null, 2L, 7L, 0L), DESCENDING);
        assertThat(Sorts.argsort(both)).containsExactly(3, 2, 0, 1);
    }

    @Test
    void stringsCompareByUnsignedBytes(SplittableRandom random, Sandbox sandbox) {
        byte[][] values = List.of("\u0080", "ab\0", "\u007f", "ab", "", "prefix__ba", "prefix__ab").stream()
                .map(text -> text.getBytes(ISO_8859_1))
                .toArray(byte[][]::new);
        assertThat(Sorts.argsort(new Generator(random, sandbox).binary(values))).containsExactly(4, 3, 1, 6, 5, 2, 0);
        assertThat(Sorts.argsort(Column.of(Character.toString(0x1F600), Character.toString(0xFF5E))))
                .containsExactly(1, 0);
    }
}
