package io.lanework.arrow;

import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.types.pojo.ArrowType;

/**
 * Views Arrow vectors as columns, with their nulls. A column does not keep its vector's memory alive.
 *
 * <table>
 *   <caption>Types</caption>
 *   <tr><th>Arrow<th>Column<th>Copied
 *   <tr><td>32- and 64-bit integers, dates, timestamps<td>{@code INT}, {@code LONG}; unsigned ones as their bits<td>no
 *   <tr><td>Single and double floats<td>{@code FLOAT}, {@code DOUBLE}<td>no
 *   <tr><td>128-bit decimals<td>{@code INT128}, unscaled<td>no
 *   <tr><td>Strings and binaries, large ones too<td>{@code BINARY}<td>no
 *   <tr><td>Fixed-size binaries<td>{@code BINARY}<td>no, but offsets are made
 *   <tr><td>8- and 16-bit integers; half floats<td>{@code INT}; {@code FLOAT}<td>to the heap
 * </table>
 */
public final class ArrowColumns {
    private ArrowColumns() {}

    /**
     * {@return the column of a vector} For a dictionary-encoded one, use {@link ArrowTable#column}.
     *
     * @throws IllegalArgumentException for any other type
     */
    public static Column of(FieldVector vector) {
        if (vector.getField().getDictionary() != null) {
            throw new IllegalArgumentException("column '" + vector.getName()
                    + "' is dictionary-encoded; use ArrowTable.of(vectors, dictionaries).column(name)");
        }
        return of(vector, vector.getName());
    }

    static Column of(FieldVector vector, String name) {
        int rows = vector.getValueCount();
        ArrowType arrowType = vector.getField().getType();
        Column values = switch (arrowType) {
            case ArrowType.Int type
            when type.getBitWidth() < Integer.SIZE -> narrowIntegers((BaseIntVector) vector, type);
            case ArrowType.Decimal type when type.getBitWidth() == 128 -> Buffers.bits(vector);
            case ArrowType.Int _, ArrowType.Date _, ArrowType.Timestamp _ -> Buffers.bits(vector);
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _, ArrowType.Binary _, ArrowType.LargeBinary _ ->
                Buffers.bits(vector);
            case ArrowType.FloatingPoint type ->
                switch (type.getPrecision()) {
                    case HALF -> halfFloats((Float2Vector) vector);
                    case SINGLE -> Column.ofFloats(Buffers.bits(vector).values());
                    case DOUBLE -> Column.ofDoubles(Buffers.bits(vector).values());
                };
            case ArrowType.FixedSizeBinary type ->
                Column.ofLargeBinary(
                        MemorySegment.ofArray(LongStream.rangeClosed(0, rows)
                                .map(row -> row * type.getByteWidth())
                                .toArray()),
                        Buffers.segment(vector.getDataBuffer(), (long) rows * type.getByteWidth()));
            default ->
                throw new IllegalArgumentException(
                        "column '" + name + "' has type " + arrowType
                                + ", which cannot be a key; cast it to an integer, float, date, timestamp, 128-bit decimal, string or binary type");
        };
        return Buffers.withNulls(values, vector);
    }

    private static Column narrowIntegers(BaseIntVector vector, ArrowType.Int type) {
        ArrowBuf data = vector.getDataBuffer();
        int mask = type.getIsSigned() ? -1 : (1 << type.getBitWidth()) - 1;
        int[] values = new int[vector.getValueCount()];
        Arrays.setAll(
                values, row -> mask & (type.getBitWidth() == Byte.SIZE ? data.getByte(row) : data.getShort(2L * row)));
        return Column.of(values);
    }

    private static Column halfFloats(Float2Vector vector) {
        float[] values = new float[vector.getValueCount()];
        for (int row = 0; row < values.length; row++) {
            values[row] = Float.float16ToFloat(vector.getDataBuffer().getShort(2L * row));
        }
        return Column.of(values);
    }
}
