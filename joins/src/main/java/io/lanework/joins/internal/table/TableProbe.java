package io.lanework.joins.internal.table;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.output.Materializer;
import io.lanework.kernels.internal.column.BatchData;
import org.jspecify.annotations.Nullable;

/** What a {@code JoinProbe} holds. */
public interface TableProbe extends AutoCloseable {
    /** The remedy for a batch with other columns than the join has. */
    String BATCH_COLUMNS =
            "give that side of each key and comparison, as they were named, and then its selected columns";

    /** Starts on a batch, which is not copied if {@code inPlace} and that pays. */
    void start(BatchData batch, boolean inPlace);

    /** Starts on the rows that had to wait for the last batch. */
    void startDeferredRows();

    /** Returns the next rows, which may be none; or null at the end. */
    @Nullable
    RowPairs next();

    /** What makes batches of the rows that {@link #next} gave. */
    Materializer output();

    /** Forgets what is left of the batch. */
    void abandon();

    @Override
    void close();
}
