package io.lanework.joins;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A column as boxed values, which oracles read and from which a column for Lanework can be laid out. */
record Values(ColumnType type, List<Object> rows) {
    /** Returns distinct values, mostly. Some are the extremes of the type, and some differ from others in few bits. */
    static List<Object> pool(ColumnType type, int count, SplittableRandom random) {
        long[] bits = Distribution.forTurn(random.nextInt(1000)).keys(type == ColumnType.INT ? 4 : 8, count, random);
        byte[] stem = new byte[40];
        random.nextBytes(stem);
        int longest = random.nextBoolean() ? 4 : stem.length;
        return LongStream.of(bits)
                .<Object>mapToObj(value -> switch (type) {
                    case INT, LONG -> value;
                    case FLOAT ->
                        random.nextInt(3) == 0 ? specialFloat(random) : Float.intBitsToFloat((int) value & ~(1 << 23));
                    case DOUBLE ->
                        random.nextInt(3) == 0 ? specialDouble(random) : Double.longBitsToDouble(value & ~(1L << 52));
                    case INT128 ->
                        BigInteger.valueOf(random.nextInt(-2, 2))
                                .shiftLeft(random.nextBoolean() ? 64 : 125)
                                .add(BigInteger.valueOf(value));
                    case BINARY -> variant(Arrays.copyOf(stem, random.nextInt(longest)), random);
                })
                .toList();
    }

    private static float specialFloat(SplittableRandom random) {
        int[] magnitudes = {0, 1, 0x7F800000, 0x7FC00000, 0x7FC00123, 0x7FFFFFFF};
        return Float.intBitsToFloat(magnitudes[random.nextInt(magnitudes.length)] | (random.nextInt(2) << 31));
    }

    private static double specialDouble(SplittableRandom random) {
        long[] magnitudes = {0, 1, 0x7FF0L << 48, 0x7FF8L << 48, (0x7FF8L << 48) + 0x123, Long.MAX_VALUE};
        return Double.longBitsToDouble(magnitudes[random.nextInt(magnitudes.length)] | (random.nextLong(2) << 63));
    }

    private static byte[] variant(byte[] bytes, SplittableRandom random) {
        if (bytes.length > 0 && random.nextInt(4) > 0) {
            bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? 0 : random.nextInt());
        }
        return bytes;
    }

    /** Orders values that are not null as SQL does. Ints are held as longs. */
    static int compare(Object a, Object b) {
        return switch (a) {
            case Long x -> x.compareTo((Long) b);
            case BigInteger x -> x.compareTo((BigInteger) b);
            case byte[] x -> Arrays.compareUnsigned(x, (byte[]) b);
            default -> Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
        };
    }

    static long rawBits(Object value) {
        return switch (value) {
            case Float x -> Float.floatToRawIntBits(x);
            case Double x -> Double.doubleToRawLongBits(x);
            default -> ((Number) value).longValue();
        };
    }

    boolean areFloats() {
        return type == ColumnType.FLOAT || type == ColumnType.DOUBLE;
    }

    /** Lays the values out as a slice of a longer column, in any kind of memory. Other rows' values lie under the nulls. */
    Column toColumn(Sandbox sandbox, SplittableRandom random) {
        int before = random.nextInt(3);
        List<Object> present = rows.stream().filter(Objects::nonNull).toList();
        List<Object> decoys = present.isEmpty() ? pool(type, 1, random) : present;
        List<Object> stored = IntStream.range(-before, rows.size() + 1)
                .mapToObj(row -> row < 0 || row == rows.size() || rows.get(row) == null
                        ? decoys.get(random.nextInt(decoys.size()))
                        : rows.get(row))
                .toList();
        Memory memory = Memory.forTurn(random.nextInt(3));
        Column column =
                type == ColumnType.BINARY ? strings(stored, memory, sandbox, random) : fixed(stored, memory, sandbox);
        if (present.size() < rows.size() || random.nextInt(8) == 0) {
            int offset = random.nextInt(70);
            IntPredicate isSet = row -> row >= before && row < before + rows.size() && rows.get(row - before) != null;
            column = column.withValidity(
                    sandbox.bitmap(Memory.forTurn(random.nextInt(3)), offset, stored.size(), isSet)
                            .asReadOnly(),
                    offset);
        }
        return column.slice(before, rows.size());
    }

    private Column fixed(List<Object> stored, Memory memory, Sandbox sandbox) {
        long[] words = stored.stream()
                .flatMapToLong(value -> value instanceof BigInteger wide
                        ? LongStream.of(wide.longValue(), wide.shiftRight(64).longValue())
                        : LongStream.of(rawBits(value)))
                .toArray();
        MemorySegment values =
                sandbox.copy(memory, Math.min(type.byteSize(), 8), words).asReadOnly();
        return switch (type) {
            case INT -> Column.ofInts(values);
            case LONG -> Column.ofLongs(values);
            case FLOAT -> Column.ofFloats(values);
            case DOUBLE -> Column.ofDoubles(values);
            default -> Column.ofInt128s(values);
        };
    }

    private static Column strings(List<Object> stored, Memory memory, Sandbox sandbox, SplittableRandom random) {
        long[] offsets = new long[stored.size() + 1];
        java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
        for (int row = 0; row < stored.size(); row++) {
            bytes.writeBytes((byte[]) stored.get(row));
            offsets[row + 1] = bytes.size();
        }
        // Ending the data with the slice's last row leaves no room to read past it.
        int end = (int) offsets[stored.size() - 1];
        offsets[stored.size()] = end;
        MemorySegment data = sandbox.copy(
                        memory, MemorySegment.ofArray(bytes.toByteArray()).asSlice(0, end))
                .asReadOnly();
        return random.nextBoolean()
                ? Column.ofBinary(sandbox.copy(memory, 4, offsets), data)
                : Column.ofLargeBinary(sandbox.copy(memory, 8, offsets), data);
    }
}
