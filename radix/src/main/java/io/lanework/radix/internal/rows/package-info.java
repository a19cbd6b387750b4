/**
 * Where operators keep rows of several columns. A {@code RowBuffer} collects batches. A {@code RowStore} holds finished runs of rows, in memory or
 * in spill files. A {@code PartitionedStore} is a buffer before a store, whose runs are each in the order of their partitions.
 */
@NullMarked
package io.lanework.radix.internal.rows;

import org.jspecify.annotations.NullMarked;
