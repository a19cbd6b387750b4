package io.lanework.joins;

import io.lanework.joins.internal.output.OutputBatch;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * From 1 to 1,024 rows of a join. Its columns are the {@linkplain Join#select selected} ones; the pairs that a predicate sees have none.
 * Once the call that receives it has returned, the batch and its columns throw {@link IllegalStateException}.
 *
 * <p>The methods that take an index throw {@link IndexOutOfBoundsException} unless it is below {@link #size}. Those
 * for row ids throw {@link IllegalStateException} if the join selects columns and was not {@linkplain Join#withRowIds asked} for them.
 */
public sealed interface JoinBatch extends Batch permits OutputBatch {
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

    /**
     * {@return an output column, with {@link #size} rows} It has a validity bitmap if it may have nulls, and a binary one keeps the
     * width of its offsets. It may be a slice of the input.
     */
    @Override
    Column column(int column);

    /**
     * {@return the worker that this batch belongs to, from 0 up to the workspace's threads} No two calls of one run's consumer that
     * overlap in time have the same, so it can index state that needs no lock. That of a {@link JoinProbe} is 0.
     */
    int worker();
}
