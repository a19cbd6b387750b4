package io.lanework.spark.internal.batch;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column on its way through Spark. It is made only once it is asked for. Our operators take it as it is; for Spark's, which read a value
 * at a time, its numbers are first copied to arrays. Its strings are viewed where they lie, as those of Spark's own vectors are.
 */
public final class ColumnAsVector extends ColumnVector {
    private final Supplier<Column> source;
    private @Nullable ColumnVector origin;
    private @Nullable Column column;
    private @Nullable Column flat;
    private boolean hasNullsLoaded;
    private long @Nullable [] present;
    private long @Nullable [] longs;
    private int @Nullable [] ints;
    private byte @Nullable [] bytes;

    private ColumnAsVector(DataType type, Supplier<Column> source) {
        super(type);
        this.source = source;
    }

    public static ColumnarBatch batch(List<DataType> types, int rows, IntFunction<Column> columns) {
        ColumnVector[] vectors = new ColumnVector[types.size()];
        Arrays.setAll(vectors, i -> new ColumnAsVector(types.get(i), () -> columns.apply(i)));
        return new ColumnarBatch(vectors, rows);
    }

    /** Notes that the vectors of a batch are copies of Spark's own. */
    static void link(ColumnarBatch copy, ColumnarBatch original) {
        for (int i = 0; i < copy.numCols(); i++) {
            ((ColumnAsVector) copy.column(i)).origin = original.column(i);
        }
    }

    /** The same rows, for Spark's code to read. Where they still lie in Spark's own vectors, they need not be copied there and back. */
    public static ColumnarBatch forRows(ColumnarBatch batch) {
        ColumnVector[] vectors = new ColumnVector[batch.numCols()];
        Arrays.setAll(
                vectors, i -> Objects.requireNonNullElse(((ColumnAsVector) batch.column(i)).origin, batch.column(i)));
        return new ColumnarBatch(vectors, batch.numRows());
    }

    public Column column() {
        column = column == null ? source.get() : column;
        return column;
    }

    private Column flat() {
        if (flat == null) {
            flat = column().isFlat() ? column() : Selections.decode(column(), Columns.HEAP);
        }
        return flat;
    }

    @Override
    public boolean hasNull() {
        return numNulls() > 0;
    }

    @Override
    public int numNulls() {
        return flat().nullCount();
    }

    @Override
    public boolean isNullAt(int row) {
        if (!hasNullsLoaded) {
            hasNullsLoaded = true;
            present = hasNull()
                    ? Predicates.into(Columns.HEAP)
                            .isNotNull(flat())
                            .values()
                            .heapBase()
                            .map(long[].class::cast)
                            .orElseThrow()
                    : null;
        }
        return present != null && ((present[row >>> 6] >>> row) & 1) == 0;
    }

    private int[] ints() {
        ints = ints == null ? flat().values().toArray(ValueLayout.JAVA_INT_UNALIGNED) : ints;
        return ints;
    }

    private long[] longs() {
        longs = longs == null ? flat().values().toArray(ValueLayout.JAVA_LONG_UNALIGNED) : longs;
        return longs;
    }

    private byte[] bytes() {
        bytes = bytes == null ? flat().values().toArray(ValueLayout.JAVA_BYTE) : bytes;
        return bytes;
    }

    private long offset(int row) {
        return flat().offsetWidth() == Integer.BYTES ? ints()[row] : longs()[row];
    }

    @Override
    public boolean getBoolean(int row) {
        int bit = flat().bitOffset() + row;
        return ((bytes()[bit >>> 3] >> (bit & 7)) & 1) != 0;
    }

    @Override
    public byte getByte(int row) {
        return bytes()[row];
    }

    @Override
    public short getShort(int row) {
        return (short) ((bytes()[2 * row] & 0xFF) | (bytes()[2 * row + 1] << Byte.SIZE));
    }

    @Override
    public int getInt(int row) {
        return ints()[row];
    }

    @Override
    public long getLong(int row) {
        return longs()[row];
    }

    @Override
    public float getFloat(int row) {
        return Float.intBitsToFloat(getInt(row));
    }

    @Override
    public double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        if (isNullAt(row)) {
            return null;
        }
        return flat().type() == ColumnType.LONG
                ? Decimal.createUnsafe(getLong(row), precision, scale)
                : Decimal.apply(
                        new BigDecimal((BigInteger) Objects.requireNonNull(flat().get(row)), scale), precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        if (isNullAt(row)) {
            return null;
        }
        MemorySegment data = flat().data();
        Object array = data.heapBase().orElse(null);
        long start =
                array == null ? 0 : array instanceof long[] ? Platform.LONG_ARRAY_OFFSET : Platform.BYTE_ARRAY_OFFSET;
        return UTF8String.fromAddress(
                array, start + data.address() + offset(row), (int) (offset(row + 1) - offset(row)));
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        MemorySegment value = flat().bytes(row);
        return value == null ? null : value.toArray(ValueLayout.JAVA_BYTE);
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw notNested();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw notNested();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw notNested();
    }

    private UnsupportedOperationException notNested() {
        return new UnsupportedOperationException("the type " + type + " has no children");
    }

    /** Its memory belongs to the operator that made it. */
    @Override
    public void close() {}
}
