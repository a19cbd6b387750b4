package io.lanework.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.column.SingleRows;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Arguments;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable view of fewer than 2<sup>31</sup> values of one type, some of which may be null.
 *
 * <p>A column wraps the caller's memory in Arrow's layout, and neither copies nor owns it. That memory must stay alive
 * and unchanged while an operation reads the column.
 */
public sealed interface Column permits SingleRows {
    /** {@return a column that wraps {@code values}} */
    static Column of(int[] values) {
        return ofInts(MemorySegment.ofArray(values));
    }

    /** {@return a column that wraps {@code values}} */
    static Column of(long[] values) {
        return ofLongs(MemorySegment.ofArray(values));
    }

    /** {@return a column that wraps {@code values}} */
    static Column of(float[] values) {
        return ofFloats(MemorySegment.ofArray(values));
    }

    /** {@return a column that wraps {@code values}} */
    static Column of(double[] values) {
        return ofDoubles(MemorySegment.ofArray(values));
    }

    /** {@return a column that wraps {@code values}} */
    static Column of(byte[] values) {
        return ofBytes(MemorySegment.ofArray(values));
    }

    /** {@return a column that wraps {@code values}} */
    static Column of(short[] values) {
        return ofShorts(MemorySegment.ofArray(values));
    }

    /** {@return a column with a copy of {@code values}, as bits} */
    static Column of(boolean[] values) {
        byte[] bits = new byte[Math.ceilDiv(values.length, Byte.SIZE)];
        for (int row = 0; row < values.length; row++) {
            bits[row >>> 3] |= (byte) (values[row] ? 1 << (row & 7) : 0);
        }
        return ofBooleans(MemorySegment.ofArray(bits), 0, values.length);
    }

    /** {@return a binary column with a UTF-8 copy of {@code values}, in which a null string is a null row} */
    static Column of(@Nullable String... values) {
        int[] offsets = new int[values.length + 1];
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        BitSet present = new BitSet();
        for (int row = 0; row < values.length; row++) {
            String value = values[row];
            if (value != null) {
                data.writeBytes(value.getBytes(UTF_8));
                present.set(row);
            }
            offsets[row + 1] = data.size();
        }
        Column column = ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray(data.toByteArray()));
        byte[] bitmap = Arrays.copyOf(present.toByteArray(), Math.ceilDiv(values.length, 8));
        return present.cardinality() == values.length ? column : column.withValidity(MemorySegment.ofArray(bitmap), 0);
    }

    /** {@return a column of no rows, which can stand for others of its type} */
    static Column empty(ColumnType type) {
        return type == ColumnType.BINARY
                ? ofBinary(MemorySegment.NULL, MemorySegment.NULL)
                : ColumnData.of(type, 0, MemorySegment.NULL);
    }

    /** {@return a column that wraps a segment of bytes} */
    static Column ofBytes(MemorySegment values) {
        return ColumnData.of(ColumnType.BYTE, values);
    }

    /** {@return a column that wraps a segment of whole shorts} */
    static Column ofShorts(MemorySegment values) {
        return ColumnData.of(ColumnType.SHORT, values);
    }

    /**
     * {@return a column that wraps {@code rows} bits of a bitmap}
     *
     * @param bitmap row {@code r} is bit {@code bitOffset + r}, low bit first
     */
    static Column ofBooleans(MemorySegment bitmap, long bitOffset, int rows) {
        Arguments.bitmap("bitmap", bitmap, bitOffset, Arguments.inRange("rows", rows, 0, Integer.MAX_VALUE));
        return ColumnData.ofBits(bitmap, bitOffset, rows, null);
    }

    /** {@return a column that wraps a segment of whole ints} */
    static Column ofInts(MemorySegment values) {
        return ColumnData.of(ColumnType.INT, values);
    }

    /** {@return a column that wraps a segment of whole longs} */
    static Column ofLongs(MemorySegment values) {
        return ColumnData.of(ColumnType.LONG, values);
    }

    /** {@return a column that wraps a segment of whole floats} */
    static Column ofFloats(MemorySegment values) {
        return ColumnData.of(ColumnType.FLOAT, values);
    }

    /** {@return a column that wraps a segment of whole doubles} */
    static Column ofDoubles(MemorySegment values) {
        return ColumnData.of(ColumnType.DOUBLE, values);
    }

    /** {@return a column that wraps a segment of whole 16-byte values} */
    static Column ofInt128s(MemorySegment values) {
        return ColumnData.of(ColumnType.INT128, values);
    }

    /**
     * Wraps byte strings. Offsets are checked as they are read: an operation that meets ones that run backwards or past
     * the data throws {@link IllegalArgumentException}.
     *
     * @param offsets one int more than there are rows, or none for no rows
     * @param data row {@code r} is its bytes from {@code offsets[r]} up to {@code offsets[r + 1]}
     */
    static Column ofBinary(MemorySegment offsets, MemorySegment data) {
        return ColumnData.ofBinary(offsets, Integer.BYTES, data);
    }

    /** As {@link #ofBinary}, with long offsets, for more than 2 GiB of data. Each row stays below that. */
    static Column ofLargeBinary(MemorySegment offsets, MemorySegment data) {
        return ColumnData.ofBinary(offsets, Long.BYTES, data);
    }

    /**
     * Wraps byte strings in Arrow's layout of views. A view is checked as it is read: an operation that meets one that points outside
     * the buffers throws {@link IllegalArgumentException}.
     *
     * @param views 16 bytes a row: its length as an int; then up to 12 bytes, or else its first 4, its buffer and its offset there as ints
     * @param buffers at most 2<sup>22</sup>
     */
    static Column ofBinaryViews(MemorySegment views, List<MemorySegment> buffers) {
        return Views.column(views, buffers);
    }

    /** As {@link #ofBinaryViews(MemorySegment, List)}, for these buffers. */
    static Column ofBinaryViews(MemorySegment views, MemorySegment... buffers) {
        return ofBinaryViews(views, List.of(buffers));
    }

    /**
     * Returns a column whose row {@code r} is row {@code codes[r]} of {@code entries}, and has their type. A row is null if its code or
     * its entry is. Entries may repeat, and need not be sorted or used. A code is checked as it is read: an operation that needs the value of
     * one that is out of range throws {@link IllegalArgumentException}.
     *
     * @param codes bytes, shorts, ints or longs
     * @throws IllegalArgumentException if the codes have another type, or either column is a dictionary itself
     */
    static Column ofDictionary(Column codes, Column entries) {
        return Dictionary.column((ColumnData) Objects.requireNonNull(codes, "codes"), (ColumnData)
                Objects.requireNonNull(entries, "entries"));
    }

    /**
     * Returns this column with the given nulls in place of any it has; the null entries of a dictionary stay. Values under nulls are ignored.
     *
     * @param bitmap one bit a row, low bit first; a set bit means that the value is present
     * @param bitOffset the bit that belongs to this column's row 0
     */
    Column withValidity(MemorySegment bitmap, long bitOffset);

    /** {@return a view of {@code count} rows, whose row 0 is this column's row {@code fromRow}} */
    Column slice(int fromRow, int count);

    /** {@return the type of the values} */
    ColumnType type();

    /** {@return whether this is neither a dictionary nor views} Only then are there {@link #values} and {@link #data}; {@link Selections#decode} gives such a column. */
    boolean isFlat();

    /** {@return the entries of a dictionary column, or nothing for any other} */
    Optional<Column> dictionary();

    /** {@return the codes of a dictionary column, or nothing for any other} */
    Optional<Column> codes();

    /** {@return the number of rows} */
    int size();

    /** {@return the number of null rows} It is counted anew on each call. */
    int nullCount();

    /**
     * {@return the memory of exactly this column's values} For a binary column these are its offsets: one more than
     * there are rows, each of {@link #offsetWidth} bytes. Those of a slice need not start at 0. What lies under a null is
     * arbitrary, so pass on the column itself, not this memory, where it may have nulls.
     *
     * @throws IllegalStateException unless the column {@linkplain #isFlat is flat}
     */
    MemorySegment values();

    /** {@return the bit of a boolean column's {@link #values} that belongs to row 0, from 0 to 7; 0 for any other type} */
    int bitOffset();

    /** {@return the bytes of one offset of a binary column: 4, or 8 as from {@link #ofLargeBinary}; 0 for any other type, or if it is not flat} */
    int offsetWidth();

    /**
     * {@return a view of the bytes of {@code row}, or null if the row is null} Those of a number are little-endian. A boolean comes as a copy in one byte, 0 or 1.
     *
     * @throws IndexOutOfBoundsException if there is no such row
     */
    @Nullable
    MemorySegment bytes(int row);

    /** {@return the bytes that a binary column's offsets point into, or an empty segment for any other type} It throws as {@link #values} does. */
    MemorySegment data();

    /**
     * {@return the bitmap that tells which rows are present, if there is one} See {@link #withValidity}.
     *
     * @throws IllegalStateException for a dictionary whose entries have a bitmap too, since no single one then tells
     */
    Optional<MemorySegment> validityBitmap();

    /** {@return the bit of {@link #validityBitmap} that belongs to row 0, or 0 if there is no bitmap} */
    long validityOffset();

    /**
     * {@return whether {@code row} is null}
     *
     * @throws IndexOutOfBoundsException if there is no such row
     */
    boolean isNull(int row);

    /**
     * {@return the value of {@code row} in a column of bytes, shorts, ints or longs; or of {@code INT128}s, if it fits}
     *
     * @throws IllegalStateException if the column has another type, or the row {@linkplain #isNull is null}
     * @throws ArithmeticException if a 128-bit value does not fit
     * @throws IndexOutOfBoundsException if there is no such row
     */
    long getLong(int row);

    /** {@return the value of {@code row} in a column of any numbers, rounded to a double} It throws as {@link #getLong} does. */
    double getDouble(int row);

    /** {@return the value of {@code row} in a boolean column} It throws as {@link #getLong} does. */
    boolean getBoolean(int row);

    /** {@return the bytes of {@code row} in a binary column as UTF-8 text, or null if the row is null} It throws as {@link #getLong} does. */
    @Nullable
    String getString(int row);

    /**
     * {@return the value of {@code row}, boxed, for inspection: a number, a {@code Boolean}, a {@code byte[]} or null}
     *
     * @throws IndexOutOfBoundsException if there is no such row
     */
    @Nullable
    Object get(int row);
}
