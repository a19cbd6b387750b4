package io.lanework.joins.internal.table;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.Column;
import org.jspecify.annotations.Nullable;

/** What a {@code JoinProbe} holds. */
public interface TableProbe extends AutoCloseable {
    /** Starts on a batch, which is not copied if {@code inPlace} and that pays. */
    void start(Column[] columns, boolean inPlace);

    /** Starts on the rows that had to wait for the last batch. */
    void startDeferredRows();

    /** Returns the next rows, which may be none; or null at the end. */
    @Nullable
    RowPairs next();

    /** Adds the output columns to at least one row that {@link #next} gave. */
    JoinBatch withColumns(RowPairs pairs);

    /** Forgets what is left of the batch. */
    void abandon();

    @Override
    void close();
}
