package io.lanework.joins;

import io.lanework.joins.internal.flow.RowPairs;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * From 1 to 1,024 rows of a join. A batch and its segments are valid only during the call that receives it.
 *
 * <p>The methods that take an index throw {@link IndexOutOfBoundsException} unless it is below {@link #size}.
 */
public sealed interface JoinBatch permits RowPairs {
    /** {@return the number of rows} */
    int size();

    /** {@return the left row id of row {@code index}, or -1 if it has none} */
    int leftRow(int index);

    /** {@return the right row id of row {@code index}, or -1 if it has none} */
    int rightRow(int index);

    /**
     * {@return the mark of row {@code index}: true, false or null}
     *
     * @throws IllegalStateException unless the kind is {@link JoinKind#MARK}
     */
    @Nullable
    Boolean mark(int index);

    /** {@return the left row ids as read-only ints; empty if the kind returns only right rows} */
    MemorySegment leftRows();

    /** {@return the right row ids as read-only ints; empty if the kind returns only left rows} */
    MemorySegment rightRows();

    /** {@return the marks as read-only ints, 1 for true, 0 for false and -1 for null; empty for other kinds} */
    MemorySegment marks();
}
