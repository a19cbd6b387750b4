package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.flow.PairKernel;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.predicate.ColumnComparer;
import io.lanework.kernels.internal.predicate.RowTest;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Stands in for values that are wider than a long. The rank of a build row is its place in a stable sort, and a probe row counts
 * the build values below its own.
 */
final class Ranks {
    /** Those of the order and the ranks, and of the sort's own words. */
    static final int BYTES_PER_ROW = 20;

    private final ColumnData column;
    private final int firstRow;

    /** The rows that are not null, which come first in the order. */
    private final int values;

    /** Ints that count from the first row. */
    private final MemorySegment order;

    private final MemorySegment ranks;

    Ranks(ColumnData whole, int from, int to, Operation operation) {
        column = whole.slice(from, to - from);
        firstRow = from;
        values = column.size() - column.nullCount();
        order = operation.memory.allocate((long) column.size() * Integer.BYTES);
        ranks = operation.memory.allocate(order.byteSize());
        Sorts.argsort(OrderBy.of(column), order, operation.asWorkspace());
        operation.workers.shareBatches(column.size(), operation.workers.countFor(column.size()), (first, count) -> {
            for (int place = (int) first; place < first + count; place++) {
                Ints.set(ranks, Ints.get(order, place), place);
            }
        });
    }

    /** Writes the rank of each build row to the batch's values. */
    void read(KeyBatch batch) {
        for (int i = 0; i < batch.count; i++) {
            batch.values[i] = Ints.get(ranks, batch.rows[i] - firstRow);
        }
    }

    /** Returns what writes to a batch's values how many build values are less than that of each probe row, or also equal to it. */
    Consumer<KeyBatch> counter(ColumnData probe, boolean orEqual, Operation operation) {
        ColumnComparer comparer = new ColumnComparer(new KeyBatch(probe.size()), new KeyBatch(probe.size()), operation);
        int[] rows = new int[comparer.lefts.rows.length];
        long[] bits = PairKernel.newBitmap();
        RowTest.Order asked = orEqual ? RowTest.Order.GREATER : RowTest.Order.LESS;
        long flip = orEqual ? 1 : 0;
        return batch -> {
            long[] counts = batch.values;
            Arrays.fill(counts, 0);
            comparer.rights.select(batch.rows, batch.count);

            // A binary search of all rows in step. Each count is at most so many below its answer.
            for (int open = values; open > 0; open /= 2) {
                operation.checkCancelled();
                int step = Math.ceilDiv(open, 2);
                for (int i = 0; i < batch.count; i++) {
                    rows[i] = Ints.get(order, counts[i] + step - 1);
                }
                comparer.lefts.select(rows, batch.count);
                comparer.compare(new CodedColumn(column), asked, new CodedColumn(probe), bits);
                for (int i = 0; i < batch.count; i++) {
                    counts[i] += step & -(((bits[i >>> 6] >>> i) & 1) ^ flip);
                }
            }
        };
    }
}
