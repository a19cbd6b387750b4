package io.lanework.kernels;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.scan.Compaction;
import io.lanework.kernels.internal.scan.RangeKernel;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@RunsOn(KernelGroup.COLUMNS)
class SelectionsTest {
    /** {@link WholeColumnsTest} has the others too. */
    @Retention(RetentionPolicy.RUNTIME)
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"BOOLEAN", "BYTE", "SHORT"})
    private @interface WideTypes {}

    private static final List<Integer> PERCENTS = List.of(0, 1, 30, 50, 99, 100);

    private static final SegmentAllocator UNUSED = (bytes, alignment) -> {
        throw new AssertionError("allocated before the arguments were checked");
    };

    /** A column, and the bytes of each of its rows, or null. */
    private record Sample(Column column, List<ByteBuffer> rows) {
        static Sample of(ColumnType type, int count, Memory memory, SplittableRandom random, Sandbox sandbox) {
            int skipped = random.nextInt(3);
            long[] offsets = new long[skipped + count + 1];
            for (int i = 1; i < offsets.length; i++) {
                int length = random.nextInt(random.nextInt(8) == 0 ? 80 : 12);
                offsets[i] = offsets[i - 1] + (type == ColumnType.BINARY ? length : type.byteSize());
            }
            byte[] bytes = new byte[(int) offsets[skipped + count]];
            random.nextBytes(bytes);
            MemorySegment data =
                    sandbox.copy(memory, MemorySegment.ofArray(bytes)).asReadOnly();
            Column column = switch (type) {
                case BOOLEAN, BYTE, SHORT -> throw new AssertionError(type);
                case INT -> Column.ofInts(data);
                case LONG -> Column.ofLongs(data);
                case FLOAT -> Column.ofFloats(data);
                case DOUBLE -> Column.ofDoubles(data);
                case INT128 -> Column.ofInt128s(data);
                case BINARY ->
                    random.nextBoolean()
                            ? Column.ofBinary(sandbox.copy(memory, 4, offsets), data)
                            : Column.ofLargeBinary(sandbox.copy(memory, 8, offsets), data);
            };
            boolean nullable = random.nextBoolean();
            boolean[] present = flags(skipped + count, nullable ? percent(random) : 100, random);
            if (nullable) {
                int bitOffset = random.nextInt(20);
                column = column.withValidity(
                        sandbox.bitmap(memory, bitOffset, present.length, row -> present[row]), bitOffset);
            }
            List<ByteBuffer> rows = IntStream.range(skipped, skipped + count)
                    .mapToObj(i -> present[i]
                            ? ByteBuffer.wrap(bytes, (int) offsets[i], (int) (offsets[i + 1] - offsets[i]))
                            : null)
                    .toList();
            return new Sample(column.slice(skipped, count), rows);
        }

        /** Reads the result's memory as another library would. */
        void check(Column result, int[] ids) {
            assertThat(result.type()).isEqualTo(column.type());
            assertThat(result.size()).isEqualTo(ids.length);
            assertThat(result.validityBitmap().isPresent())
                    .isEqualTo(column.validityBitmap().isPresent()
                            || Arrays.stream(ids).anyMatch(id -> id < 0));
            boolean binary = column.type() == ColumnType.BINARY;
            byte[] bytes = (binary ? result.data() : result.values()).toArray(JAVA_BYTE);
            long[] offsets = binary
                    ? Sandbox.read(result.values(), (int) (column.values().byteSize() / (column.size() + 1)))
                    : IntStream.rangeClosed(0, ids.length)
                            .mapToLong(i -> (long) i * column.type().byteSize())
                            .toArray();
            assertThat(offsets).startsWith(0).endsWith(bytes.length).isSorted();
            List<ByteBuffer> actual = IntStream.range(0, ids.length)
                    .mapToObj(i -> result.isNull(i)
                            ? null
                            : ByteBuffer.wrap(bytes, (int) offsets[i], (int) (offsets[i + 1] - offsets[i])))
                    .toList();
            assertThat(actual)
                    .isEqualTo(Arrays.stream(ids)
                            .mapToObj(id -> id < 0 ? null : rows.get(id))
                            .toList());
        }
    }

    private static int percent(SplittableRandom random) {
        return PERCENTS.get(random.nextInt(PERCENTS.size()));
    }

    private static boolean[] flags(int count, int percent, SplittableRandom random) {
        boolean[] flags = new boolean[count];
        IntStream.range(0, count).forEach(row -> flags[row] = random.nextInt(100) < percent);
        return flags;
    }

    private static int[] setRows(boolean[] flags) {
        return IntStream.range(0, flags.length).filter(row -> flags[row]).toArray();
    }

    private static SegmentAllocator allocator(SplittableRandom random, Sandbox sandbox) {
        Memory memory = Memory.forTurn(random.nextInt(3));
        return (bytes, alignment) -> sandbox.allocate(memory, bytes);
    }

    @ParameterizedTest
    @WideTypes
    void takesEveryLength(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (int count : Lengths.past(64)) {
            int size = random.nextInt(8) == 0 ? random.nextInt(2) : random.nextInt(300);
            Sample sample = Sample.of(type, size, Memory.forTurn(random.nextInt(3)), random, sandbox);
            int found = size == 0 ? 0 : random.nextBoolean() ? 100 : percent(random);
            int[] ids = IntStream.range(0, count)
                    .map(i -> random.nextInt(100) < found ? random.nextInt(size) : -1)
                    .toArray();
            MemorySegment rows = sandbox.copy(Memory.forTurn(count), MemorySegment.ofArray(ids));
            Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
            sample.check(
                    Selections.take(sample.column(), rows.asReadOnly(), allocator(random, sandbox), workspace), ids);
        }
    }

    @ParameterizedTest
    @WideTypes
    void takesByAnArrayAndByAColumnOfRowIds(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Sample sample = Sample.of(type, 200, Memory.NATIVE, random, sandbox);
        for (int count : new int[] {0, 1, 70, 3000}) {
            boolean[] present = flags(count + 5, 70, random);
            int[] stored = IntStream.range(0, present.length)
                    .map(i -> present[i] ? random.nextInt(-1, 200) : random.nextInt())
                    .toArray();
            int[] ids = IntStream.range(5, present.length)
                    .map(i -> present[i] ? stored[i] : -1)
                    .toArray();
            Column rows = Column.of(stored)
                    .withValidity(sandbox.bitmap(Memory.forTurn(count), 3, present.length, i -> present[i]), 3);
            sample.check(Selections.take(sample.column(), ids, allocator(random, sandbox)), ids);
            sample.check(Selections.take(sample.column(), rows.slice(5, count), allocator(random, sandbox)), ids);
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.take(sample.column(), Column.of(new long[1]), UNUSED))
                .withMessageContainingAll("rows", "LONG", "INT");
    }

    @Test
    void keepsTheNullsOfRowIdsTakenThroughAnOuterJoin() {
        Arena arena = Arena.ofAuto();
        Column ids = Selections.take(Column.of(new int[] {0, 1, 2}), new int[] {2, -1, 1}, arena);
        assertThat(Selections.take(Column.of("a", "b", "c"), ids, arena).toString())
                .isEqualTo(Column.of("c", null, "b").toString());
    }

    @ParameterizedTest
    @WideTypes
    void aColumnTellsItsOffsetWidthAndTheBytesOfEachRow(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 10; turn++) {
            Sample sample = Sample.of(type, 40, Memory.forTurn(turn), random, sandbox);
            Column column = sample.column();
            assertThat(column.offsetWidth())
                    .isEqualTo(type == ColumnType.BINARY ? column.values().byteSize() / 41 : 0);
            assertThat(IntStream.range(0, 40)
                            .mapToObj(column::bytes)
                            .map(bytes -> bytes == null ? null : ByteBuffer.wrap(bytes.toArray(JAVA_BYTE))))
                    .isEqualTo(sample.rows());
        }
    }

    @Test
    void takesFromSlicesOfArraysWithoutCopyingThem(SplittableRandom random, Sandbox sandbox) {
        int[] ints = random.ints(5000).toArray();
        long[] longs = random.longs(5000).toArray();
        float[] floats = new float[5000];
        IntStream.range(0, floats.length).forEach(row -> floats[row] = random.nextFloat());
        int[] ids = random.ints(100, -1, 2000).toArray();
        Workspace workspace = sandbox.own(Workspace.builder().memoryLimit(4096));
        for (Column whole : List.of(
                Column.of(ints),
                Column.of(longs),
                Column.of(floats),
                Column.of(random.doubles(5000).toArray()),
                Column.ofInts(MemorySegment.ofArray(longs)),
                Column.ofInts(MemorySegment.ofArray(ints).asSlice(2, 16_000)),
                Column.ofLongs(MemorySegment.ofArray(ints)),
                Column.ofInt128s(MemorySegment.ofArray(longs)))) {
            Column taken = Selections.take(
                    whole.slice(7, 2000), MemorySegment.ofArray(ids), allocator(random, sandbox), workspace);
            for (int i = 0; i < ids.length; i++) {
                assertThat(taken.get(i)).isEqualTo(ids[i] < 0 ? null : whole.get(7 + ids[i]));
            }
        }
    }

    @ParameterizedTest
    @WideTypes
    void filtersEveryLength(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.shrunkWorkspace(3);
        for (int count : Lengths.past(64)) {
            Sample sample = Sample.of(type, count, Memory.forTurn(random.nextInt(3)), random, sandbox);
            boolean[] kept = flags(count, percent(random), random);
            int bitOffset = random.nextInt(20);
            MemorySegment bitmap = sandbox.bitmap(Memory.forTurn(count), bitOffset, count, row -> kept[row]);
            Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
            sample.check(
                    Selections.filter(sample.column(), bitmap, bitOffset, allocator(random, sandbox), workspace),
                    setRows(kept));
        }
    }

    @Test
    void listsTheRowsOfEveryBitmap(SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.shrunkWorkspace(3);
        for (int count : Lengths.past(64)) {
            for (int percent : PERCENTS) {
                boolean[] set = flags(count, percent, random);
                int[] expected = setRows(set);
                int bitOffset = random.nextInt(20);
                MemorySegment bitmap = sandbox.bitmap(Memory.forTurn(count), bitOffset, count, row -> set[row]);
                MemorySegment out = sandbox.allocate(Memory.forTurn(random.nextInt(3)), 4L * expected.length);
                Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
                assertThat(Selections.count(bitmap, bitOffset, count)).isEqualTo(expected.length);
                assertThat(Selections.toRows(bitmap, bitOffset, count, out, workspace))
                        .isEqualTo(expected.length);
                assertThat(out.mismatch(MemorySegment.ofArray(expected))).isNegative();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG", "BINARY"})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        int count = 1 << 16;
        Sample sample = Sample.of(type, count, Memory.NATIVE, random, sandbox);
        boolean[] kept = flags(count, 50, random);
        MemorySegment bitmap = sandbox.bitmap(Memory.NATIVE, 3, count, row -> kept[row]);
        int[] ids = random.ints(count, -1, count).toArray();
        ids[0] = -1;
        MemorySegment rows = sandbox.copy(Memory.NATIVE, MemorySegment.ofArray(ids));
        MemorySegment memory = sandbox.allocate(Memory.NATIVE, 64L * count);
        Column[] results = new Column[2];
        VectorPath.warmUp(
                count,
                size -> {
                    SegmentAllocator allocator = SegmentAllocator.slicingAllocator(memory);
                    results[0] = Selections.take(sample.column(), rows.asSlice(0, 4L * size), allocator);
                    results[1] = Selections.filter(sample.column().slice(0, size), bitmap, 3, allocator);
                },
                RangeKernel.of(4),
                Compaction.of(Math.max(4, type.byteSize())));
        sample.check(results[0], ids);
        sample.check(results[1], setRows(kept));
    }

    @Test
    void refusesRowIdsOutOfRangeBeforeAllocating() {
        Column column = Column.of(new int[3]);
        for (int bad : new int[] {3, -2, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            int[] ids = new int[2000];
            ids[1500] = bad;
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Selections.take(column, MemorySegment.ofArray(ids), UNUSED))
                    .withMessageContaining("rows[1500] is " + bad + ", but the column has 3 rows");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.take(column, MemorySegment.ofArray(new byte[5]), UNUSED))
                .withMessageContaining("rows has 5 bytes");
    }

    @Test
    void refusesBadOffsetsUnlessTheirRowIsNull(SplittableRandom random, Sandbox sandbox) {
        MemorySegment data = sandbox.allocate(Memory.NATIVE, 100);
        MemorySegment second = MemorySegment.ofArray(new int[] {1});
        for (long[] offsets : new long[][] {
            {0, 5, 4}, {0, 5, 101}, {0, -1, 4}, {0, Long.MAX_VALUE, Long.MIN_VALUE}, {0, Long.MIN_VALUE, 0}
        }) {
            Column column = Column.ofLargeBinary(MemorySegment.ofArray(offsets), data);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Selections.take(column, second, UNUSED))
                    .withMessageContaining("the offsets of row 1 run from " + offsets[1] + " to " + offsets[2]);
            Column allNull = column.withValidity(MemorySegment.ofArray(new byte[1]), 0);
            assertThat(Selections.take(allNull, second, allocator(random, sandbox))
                            .get(0))
                    .isNull();
        }
    }

    @Test
    void refusesStringsThatOutgrowIntOffsets() {
        Column column = Column.of("x".repeat(1 << 20));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.take(column, MemorySegment.ofArray(new int[2048]), UNUSED))
                .withMessageContaining("hold 2147483648 bytes")
                .withMessageContaining("ofLargeBinary");
    }

    @Test
    void refusesBadBitmapsAndOutputs() {
        MemorySegment bitmap = MemorySegment.ofArray(new byte[] {-1, 0, 0, 0});
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.filter(Column.of(new int[30]), bitmap, 3, UNUSED))
                .withMessageContaining("bitmap is too short");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.count(bitmap, -1, 1))
                .withMessageContaining("bitOffset is -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.count(bitmap, 0, -1))
                .withMessageContaining("rowCount is -1");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.toRows(bitmap, 0, 32, MemorySegment.ofArray(new int[7])))
                .withMessageContaining("outRows is too small");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Selections.toRows(bitmap, 0, 1, bitmap))
                .withMessageContaining("outRows overlaps bitmap");
    }

    @Test
    void refusesAnAllocatorThatHandsOutMemoryInUse() {
        try (Arena arena = Arena.ofConfined()) {
            Column column = Column.ofLongs(arena.allocate(64, 8));
            MemorySegment rows = MemorySegment.ofArray(new int[] {-1, 2});
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Selections.take(column, rows, SegmentAllocator.slicingAllocator(column.values())))
                    .withMessageContaining("overlaps column");
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            Selections.take(column, rows, SegmentAllocator.prefixAllocator(arena.allocate(64, 8))))
                    .withMessageContaining("overlaps what it gave before");
        }
    }
}
