package io.lanework.sort.internal.table;

import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.RowLayout;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Rows in memory, and their sorted ids. */
record TakenRows(BatchData rows, MemorySegment ids, Operation operation) implements SortedRows {
    /** Each worker's share of a piece, which the consumer then finds in L3. */
    private static final int BYTES_PER_WORKER = 1 << 21;

    @Override
    public BatchData collect(LongFunction<MemorySegment> memory) {
        return new Take(ids, rows.size(), operation).flat(rows, memory);
    }

    @Override
    public void forEach(Consumer<BatchData> consumer) {
        long count = ids.byteSize() / Integer.BYTES;
        RowLayout layout = RowLayout.forTake(rows, ids, operation);
        long rowBytes = PieceMemory.rowBytes(rows, 0);
        long bytes = Math.min((long) BYTES_PER_WORKER * operation.workers.threads(), operation.memory.available() / 4);
        int usual = (int) Math.max(1, Math.min(count, bytes / rowBytes));
        PieceMemory memory = new PieceMemory(Math.min(usual * rowBytes, bytes) * 5 / 4, operation);
        for (long first = 0; first < count; ) {
            first += deliver(first, (int) Math.min(usual, count - first), layout, memory, consumer);
        }
    }

    /** Hands over up to {@code size} rows, but fewer if their strings are too long for the memory, and returns how many. */
    private int deliver(
            long first, int size, @Nullable RowLayout layout, PieceMemory memory, Consumer<BatchData> consumer) {
        for (; ; size /= 2) {
            try (Operation step = operation.nested()) {
                Take take =
                        new Take(ids.asSlice(first * Integer.BYTES, (long) size * Integer.BYTES), rows.size(), step);
                BatchData piece;
                try {
                    piece = take.flat(rows, layout, memory.begin(step));
                } catch (MemoryLimitException e) {
                    if (size == 1) {
                        throw e;
                    }
                    continue;
                }
                consumer.accept(piece);
                return size;
            }
        }
    }
}
