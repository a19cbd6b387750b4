package io.lanework.arrow;

import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.arrow.internal.vector.Vectors;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import org.apache.arrow.vector.FieldVector;

/**
 * Views Arrow vectors as columns, with their nulls. A column does not keep its vector's memory alive: it throws {@link
 * IllegalStateException} once the vector has been closed, cleared, resized or loaded anew.
 *
 * <table>
 *   <caption>Types</caption>
 *   <tr><th>Arrow<th>Column<th>Copied
 *   <tr><td>Booleans<td>{@code BOOLEAN}<td>no
 *   <tr><td>Signed integers<td>{@code BYTE}, {@code SHORT}, {@code INT}, {@code LONG}<td>no
 *   <tr><td>Unsigned integers of 8 or 16, of 32 and of 64 bits<td>{@code INT}, {@code LONG}, {@code INT128}<td>to the heap
 *   <tr><td>Dates, times, timestamps, durations<td>{@code INT}, {@code LONG}, in their own unit<td>no
 *   <tr><td>Single and double floats<td>{@code FLOAT}, {@code DOUBLE}<td>no
 *   <tr><td>Half floats<td>{@code FLOAT}<td>to the heap
 *   <tr><td>128-bit decimals<td>{@code INT128}, unscaled<td>no
 *   <tr><td>Strings and binaries, large ones too<td>{@code BINARY}<td>no
 *   <tr><td>Fixed-size binaries, UUIDs<td>{@code BINARY}<td>no, but offsets are made
 *   <tr><td>String views and binary views<td>{@code BINARY}, {@linkplain Column#ofBinaryViews as views}<td>no
 *   <tr><td>Any of these, run-end encoded<td>a {@linkplain Column#ofDictionary dictionary} of the values<td>no, but codes are made
 * </table>
 */
public final class ArrowColumns {
    private ArrowColumns() {}

    /**
     * {@return the column of a vector} For a dictionary-encoded one, or to convert one on a workspace, use {@link ArrowTable#view}.
     *
     * @throws IllegalArgumentException for any other type
     */
    public static Column view(FieldVector vector) {
        if (vector.getField().getDictionary() != null) {
            throw new IllegalArgumentException("column '" + vector.getName()
                    + "' is dictionary-encoded; use ArrowTable.of(vectors, dictionaries).view(name)");
        }
        return TableColumn.of(
                        vector.getField(),
                        vector,
                        vector.getValueCount(),
                        Vectors.NO_DICTIONARIES,
                        Vectors.NO_DICTIONARIES)
                .view(Workspace.temporary());
    }
}
