package io.lanework.hash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The values of a column as plain bytes, for oracles. A null row is null, and a boolean, byte or short has the bytes of an int. */
record Sample(ColumnType type, List<byte[]> rows) {
    private static final float[] FLOATS = {
        0f, -0f, Float.NaN, Float.intBitsToFloat(0xFFC00123), 1 / 0f, -1 / 0f, Float.MIN_VALUE, -Float.MAX_VALUE
    };
    private static final double[] DOUBLES = {
        0d, -0d, Double.NaN, Double.longBitsToDouble(-12345), 1 / 0d, -1 / 0d, Double.MIN_VALUE, -Double.MAX_VALUE
    };

    static Sample of(ColumnType type, int count, IntFunction<byte[]> row) {
        return new Sample(type, IntStream.range(0, count).mapToObj(row).toList());
    }

    /** Values of a random shape, with the awkward ones of their type among them, and no nulls. */
    static Sample random(ColumnType type, int count, SplittableRandom random) {
        long[] numbers = Distribution.forTurn(random.nextInt(100)).keys(type.byteSize() == 4 ? 4 : 8, count, random);
        int usualLength = random.nextInt(1, 70);
        return of(type, count, row -> {
            if (type == ColumnType.BINARY) {
                return bytes(random.nextInt(random.nextInt(100) == 0 ? 300 : usualLength), random);
            }
            ByteBuffer value = ByteBuffer.allocate(Math.max(4, type.byteSize())).order(LITTLE_ENDIAN);
            boolean awkward = random.nextInt(4) == 0;
            long number = numbers[row];
            return (switch (type) {
                        case BOOLEAN -> value.putInt((int) number & 1);
                        case BYTE -> value.putInt((byte) number);
                        case SHORT -> value.putInt((short) number);
                        case INT -> value.putInt((int) number);
                        case FLOAT -> awkward ? value.putFloat(FLOATS[random.nextInt(8)]) : value.putInt((int) number);
                        case DOUBLE -> awkward ? value.putDouble(DOUBLES[random.nextInt(8)]) : value.putLong(number);
                        case LONG -> value.putLong(awkward ? number >> random.nextInt(64) : number);
                        default ->
                            value.putLong(number)
                                    .putLong(awkward ? number >> 63 : random.nextLong() >> random.nextInt(2, 64));
                    })
                    .array();
        });
    }

    static byte[] bytes(int length, SplittableRandom random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** These values with no nulls, a few, half or nothing but nulls. */
    Sample withSomeNulls(SplittableRandom random) {
        double share = new double[] {0, 0, 0.001, 0.1, 0.5, 1}[random.nextInt(6)];
        return of(type, size(), row -> random.nextDouble() < share ? null : rows.get(row));
    }

    Sample pick(int[] picks) {
        return of(type, picks.length, row -> rows.get(picks[row]));
    }

    int size() {
        return rows.size();
    }

    /** A row as an Integer, a Long, a Float, a Double, its bytes or null. */
    Object boxed(int row) {
        byte[] bytes = rows.get(row);
        if (bytes == null) {
            return null;
        }
        ByteBuffer value = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        return switch (type) {
            case BOOLEAN -> (Object) (value.getInt() != 0);
            case BYTE -> (Object) value.get();
            case SHORT -> (Object) value.getShort();
            case INT -> (Object) value.getInt();
            case LONG -> (Object) value.getLong();
            case FLOAT -> (Object) value.getFloat();
            case DOUBLE -> (Object) value.getDouble();
            case INT128, BINARY -> bytes;
        };
    }

    /** A row that is not null, as a little-endian integer. */
    BigInteger integer(int row) {
        byte[] bytes = rows.get(row);
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return new BigInteger(reversed);
    }

    /** In any memory and any encoding. */
    Column column(Sandbox sandbox, SplittableRandom random) {
        return random.nextBoolean()
                ? column(Memory.forTurn(random.nextInt(3)), sandbox, random)
                : values().toAnyColumn(sandbox, random);
    }

    Values values() {
        return new Values(
                type,
                IntStream.range(0, size())
                        .mapToObj(row -> switch (boxed(row)) {
                            case byte[] _ when type == ColumnType.INT128 -> integer(row);
                            case Number number when ColumnData.isInteger(type) -> (Object) number.longValue();
                            case null, default -> boxed(row);
                        })
                        .toList());
    }

    /** A read-only slice of a longer column, with arbitrary values before it and under its nulls. */
    Column column(Memory memory, Sandbox sandbox, SplittableRandom random) {
        int skipped = random.nextInt(4);
        int total = skipped + size();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        long[] offsets = new long[total + 1];
        for (int row = 0; row < total; row++) {
            byte[] value = row < skipped ? null : rows.get(row - skipped);
            int anyLength = type == ColumnType.BINARY ? random.nextInt(3) : Math.max(1, type.byteSize());
            bytes.writeBytes(
                    value == null
                            ? bytes(anyLength, random)
                            : type == ColumnType.BINARY ? value : Arrays.copyOf(value, anyLength));
            offsets[row + 1] = bytes.size();
        }
        MemorySegment data =
                sandbox.copy(memory, MemorySegment.ofArray(bytes.toByteArray())).asReadOnly();
        Column column = switch (type) {
            case BOOLEAN ->
                Column.ofBooleans(
                        sandbox.bitmap(memory, 5, total, row -> data.get(ValueLayout.JAVA_BYTE, row) != 0), 5, total);
            case BYTE -> Column.ofBytes(data);
            case SHORT -> Column.ofShorts(data);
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
        if (rows.contains(null) || random.nextInt(4) == 0) {
            int bitOffset = random.nextInt(70);
            column = column.withValidity(
                    sandbox.bitmap(memory, bitOffset, total, row -> row >= skipped && rows.get(row - skipped) != null),
                    bitOffset);
        }
        return column.slice(skipped, size());
    }

    static List<Column> columns(List<Sample> samples, Sandbox sandbox, SplittableRandom random) {
        return samples.stream().map(sample -> sample.column(sandbox, random)).toList();
    }

    /** One to three columns with nulls, the first of a given type. */
    static List<Sample> key(ColumnType first, int count, SplittableRandom random) {
        ColumnType[] types = ColumnType.values();
        return IntStream.range(0, Math.max(1, random.nextInt(4)))
                .mapToObj(i -> random(i == 0 ? first : types[random.nextInt(types.length)], count, random))
                .map(sample -> sample.withSomeNulls(random))
                .toList();
    }
}
