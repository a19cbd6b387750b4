package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.rows.RowOrder;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The output of a sort, which can be read once, in either way. Its columns are flat. */
public interface SortedRows extends AutoCloseable {
    /** Hands over pieces of at least one row, in order, on the calling thread. Each lasts until the consumer returns. */
    void forEach(Consumer<BatchData> consumer);

    /** Returns all rows, in the given memory. */
    BatchData collect(LongFunction<MemorySegment> memory);

    /** Gives back what the operation would not. */
    @Override
    default void close() {}

    /**
     * Sorts opened columns: in memory if their ids fit there, and otherwise by way of files.
     *
     * @param order that of the batch's keys
     */
    static SortedRows of(SortSpec spec, BatchData rows, RowOrder order, Operation operation) {
        long bytes = spec.bytesFor(order, operation);
        long room = operation.memory.obtainable() / 4 * 3;
        if (spec.rowsToSort(order) == 0
                || !operation.spill().isAllowed()
                || (bytes <= room && !wouldThrash(spec.rowsToSort(order), rows, room))) {
            operation.memory.reserve(bytes);
            return new TakenRows(spec.outputsOf(rows), spec.sortedIds(order, operation), operation);
        }
        operation.memory.reserve(room);
        RunFiles runs = new RunFiles(spec, operation);
        try {
            runs.sortAndAdd(rows, order.restriction(), WorkerShare.of(1, operation));
            return runs.merge();
        } catch (RuntimeException | Error e) {
            runs.close();
            throw e;
        }
    }

    /** Mapped files beyond the memory limit may not stay in memory, and a take of many rows would then read a page for each value. */
    private static boolean wouldThrash(int count, BatchData rows, long room) {
        long mappedBytes = rows.data().stream()
                .filter(column -> column.isFlat() && column.values().isMapped())
                .mapToLong(ColumnData::usedBytes)
                .sum();
        return mappedBytes > room && count > rows.size() / 256;
    }
}
