package io.lanework.arrow;

import io.lanework.kernels.Column;
import org.apache.arrow.vector.FieldVector;

/**
 * Views Arrow vectors as columns, with their nulls. A column does not keep its vector's memory alive.
 *
 * <table>
 *   <caption>Types</caption>
 *   <tr><th>Arrow<th>Column<th>Copied
 *   <tr><td>32- and 64-bit integers, dates, times, timestamps, durations<td>{@code INT}, {@code LONG}; unsigned ones as their bits<td>no
 *   <tr><td>Single and double floats<td>{@code FLOAT}, {@code DOUBLE}<td>no
 *   <tr><td>128-bit decimals<td>{@code INT128}, unscaled<td>no
 *   <tr><td>Strings and binaries, large ones too<td>{@code BINARY}<td>no
 *   <tr><td>Fixed-size binaries, UUIDs<td>{@code BINARY}<td>no, but offsets are made
 *   <tr><td>String views and binary views<td>{@code BINARY}<td>to the heap
 *   <tr><td>Booleans, as 0 and 1; 8- and 16-bit integers<td>{@code INT}; but see {@link #view}<td>to the heap
 *   <tr><td>Half floats<td>{@code FLOAT}<td>to the heap
 *   <tr><td>Any of these, run-end encoded<td>that of the values<td>to the heap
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
        return KeyConversions.withoutNarrowTypes(view(vector));
    }

    /**
     * {@return the column of a vector, as from {@link #of}} But booleans and signed integers of 8 and 16 bits are not copied, and have
     * the types {@code BOOLEAN}, {@code BYTE} and {@code SHORT}.
     *
     * @throws IllegalArgumentException as {@link #of} does
     */
    public static Column view(FieldVector vector) {
        if (vector.getField().getDictionary() != null) {
            throw new IllegalArgumentException("column '" + vector.getName()
                    + "' is dictionary-encoded; use ArrowTable.of(vectors, dictionaries).column(name)");
        }
        return TableColumn.of(
                        vector.getField(),
                        vector,
                        vector.getValueCount(),
                        Vectors.NO_DICTIONARIES,
                        Vectors.NO_DICTIONARIES)
                .values();
    }
}
