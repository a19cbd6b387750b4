package io.lanework.joins.internal.match;

import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.internal.PartitionFunction;

/** Takes the columns of a side along to the partitions of their keys, where fetching them later stays within the cache. */
public interface RowMover {
    RowMover NONE = (side, _) -> side;

    /**
     * Returns the tuples of a side, with the new place of each row instead of its id. Reading a payload moves the row, so that
     * must happen once, and on no more readers than there are threads.
     */
    TupleSource attachTo(TupleSource side, PartitionFunction rule);
}
