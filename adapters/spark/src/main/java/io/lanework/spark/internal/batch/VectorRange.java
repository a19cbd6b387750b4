package io.lanework.spark.internal.batch;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Some rows of one of Spark's vectors. */
public record VectorRange(ColumnVector vector, DataType type, int first, int rows) {
    /** Copies them to the heap, unless they are strings that can be viewed. */
    public Column toColumn() {
        Column values = switch (SparkTypes.of(type)) {
            case BINARY ->
                Objects.requireNonNullElseGet(type instanceof StringType ? viewStrings() : null, () -> copyStrings());
            case INT128 -> decimals((DecimalType) type);
            case LONG -> type instanceof DecimalType decimal ? shortDecimals(decimal) : Column.of(longs());
            case INT -> Column.of(ints());
            case DOUBLE -> Column.of(doubles());
            default -> rarerValues();
        };
        return vector.hasNull() ? values.withValidity(validity(), 0) : values;
    }

    /** A null row may have no entry in the dictionary, and Arrow's vectors refuse to read one. */
    private long[] longs() {
        if (!vector.hasNull()) {
            return vector.getLongs(first, rows);
        }
        long[] values = new long[rows];
        Arrays.setAll(values, row -> vector.isNullAt(first + row) ? 0 : vector.getLong(first + row));
        return values;
    }

    private int[] ints() {
        if (!vector.hasNull()) {
            return vector.getInts(first, rows);
        }
        int[] values = new int[rows];
        Arrays.setAll(values, row -> vector.isNullAt(first + row) ? 0 : vector.getInt(first + row));
        return values;
    }

    private double[] doubles() {
        if (!vector.hasNull()) {
            return vector.getDoubles(first, rows);
        }
        double[] values = new double[rows];
        Arrays.setAll(values, row -> vector.isNullAt(first + row) ? 0 : vector.getDouble(first + row));
        return values;
    }

    private Column rarerValues() {
        ColumnType own = SparkTypes.of(type);
        MemorySegment values = Columns.HEAP.allocate(
                own == ColumnType.BOOLEAN ? Math.ceilDiv(rows, Byte.SIZE) : (long) rows * own.byteSize());
        for (int row = 0; row < rows; row++) {
            if (!vector.isNullAt(first + row)) {
                switch (own) {
                    case BOOLEAN ->
                        values.set(
                                ValueLayout.JAVA_BYTE, row >>> 3, (byte) (values.get(ValueLayout.JAVA_BYTE, row >>> 3)
                                        | (vector.getBoolean(first + row) ? 1 << (row & 7) : 0)));
                    case BYTE -> values.set(ValueLayout.JAVA_BYTE, row, vector.getByte(first + row));
                    case SHORT -> values.setAtIndex(ValueLayout.JAVA_SHORT, row, vector.getShort(first + row));
                    default -> values.setAtIndex(ValueLayout.JAVA_FLOAT, row, vector.getFloat(first + row));
                }
            }
        }
        return Columns.wrap(own, rows, values);
    }

    /** Spark's own vectors hold the unscaled values, as ints where those suffice. */
    private Column shortDecimals(DecimalType decimal) {
        if (!(vector instanceof WritableColumnVector)) {
            return decimals(decimal);
        }
        return decimal.precision() > Decimal.MAX_INT_DIGITS()
                ? Column.of(longs())
                : Columns.as(ColumnType.LONG, Column.of(ints()));
    }

    private Column decimals(DecimalType decimal) {
        boolean isWide = SparkTypes.of(type) == ColumnType.INT128;
        long[] words = new long[isWide ? 2 * rows : rows];
        for (int row = 0; row < rows; row++) {
            Decimal value = vector.isNullAt(first + row)
                    ? null
                    : vector.getDecimal(first + row, decimal.precision(), decimal.scale());
            if (value != null && isWide) {
                BigInteger unscaled = value.toJavaBigDecimal().unscaledValue();
                words[2 * row] = unscaled.longValue();
                words[2 * row + 1] = unscaled.shiftRight(Long.SIZE).longValue();
            } else if (value != null) {
                words[row] = value.toUnscaledLong();
            }
        }
        return Columns.wrap(SparkTypes.of(type), rows, MemorySegment.ofArray(words));
    }

    /** A reader that needs no dictionary puts the strings end to end in one array. Returns null where they lie otherwise. */
    private @Nullable Column viewStrings() {
        if (!(vector instanceof OnHeapColumnVector own) || own.hasDictionary()) {
            return null;
        }
        int[] offsets = new int[rows + 1];
        Object array = null;
        long start = 0;
        for (int row = 0; row < rows; row++) {
            offsets[row + 1] = offsets[row];
            if (!vector.isNullAt(first + row)) {
                UTF8String value = vector.getUTF8String(first + row);
                start = array == null ? value.getBaseOffset() : start;
                array = value.getBaseObject();
                if (value.getBaseOffset() != start + offsets[row]) {
                    return null;
                }
                offsets[row + 1] += value.numBytes();
            }
        }
        return array instanceof byte[] bytes
                ? Column.ofBinary(
                        MemorySegment.ofArray(offsets),
                        MemorySegment.ofArray(bytes).asSlice(start - Platform.BYTE_ARRAY_OFFSET))
                : null;
    }

    static UTF8String string(ColumnVector vector, DataType type, int row) {
        return type instanceof StringType ? vector.getUTF8String(row) : UTF8String.fromBytes(vector.getBinary(row));
    }

    private Column copyStrings() {
        int[] offsets = new int[rows + 1];
        byte[] data = new byte[16 * rows];
        int end = 0;
        for (int row = 0; row < rows; row++) {
            if (!vector.isNullAt(first + row)) {
                UTF8String value = string(vector, type, first + row);
                int needed = Math.addExact(end, value.numBytes());
                if (needed > data.length) {
                    long guess = Math.min((long) needed * rows / (row + 1) * 9 / 8, 8L * needed);
                    data = Arrays.copyOf(
                            data,
                            Math.clamp(
                                    Math.max(guess, 3L * data.length / 2),
                                    needed,
                                    Math.max(needed, Integer.MAX_VALUE - 8)));
                }
                value.writeToMemory(data, Platform.BYTE_ARRAY_OFFSET + (long) end);
                end = needed;
            }
            offsets[row + 1] = end;
        }
        return Column.ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray(data));
    }

    MemorySegment validity() {
        long[] words = new long[Math.ceilDiv(rows, Long.SIZE)];
        for (int row = 0; row < rows; row++) {
            words[row >>> 6] |= (vector.isNullAt(first + row) ? 0L : 1L) << row;
        }
        return MemorySegment.ofArray(words);
    }
}
