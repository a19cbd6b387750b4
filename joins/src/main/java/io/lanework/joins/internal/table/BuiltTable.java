package io.lanework.joins.internal.table;

import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.BatchData;
import java.util.List;

/** The build side of a {@code JoinTable}, once all its batches have come. */
public sealed interface BuiltTable extends AutoCloseable permits StoredTable, SpilledTable {
    /** The rows, in at least one piece. Each has a column for each key and comparison, and then the selected ones; only those with nulls have a bitmap. */
    List<BatchData> rows();

    /** An upper bound. */
    long distinctKeys();

    boolean hasUniqueKeys();

    /** The memory that is not the builder's. */
    long bytes();

    /** Takes the table's own join, but perhaps with other predicates. */
    TableProbe newProbe(JoinSpec shape);

    @Override
    void close();
}
