package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import java.lang.foreign.MemorySegment;

/**
 * Some of the rows of a source that leaves none out. Rows that lie close together are read as one batch.
 *
 * @param list native int row ids, in ascending runs
 */
record SelectedRows(TupleSource input, MemorySegment list) implements TupleSource.Wrapper {
    /** Reading this many unwanted rows costs about as much as starting another batch. */
    private static final int WIDEST_GAP = 32;

    @Override
    public int rows() {
        return (int) (list.byteSize() / Integer.BYTES);
    }

    @Override
    public Reader open(Operation operation) {
        Reader reader = input.open(operation);
        TupleBatch batch = new TupleBatch();
        batch.keys = operation.memory.allocate((long) Segments.batch(0, rows()) * keyWidth());
        batch.payloads = list;
        return (from, count, _) -> {
            for (int i = 0; i < count; ) {
                int first = row(from + i);
                int end = i + 1;
                while (end < count
                        && row(from + end) > row(from + end - 1)
                        && row(from + end) - first < Segments.BATCH
                        && row(from + end) - row(from + end - 1) <= WIDEST_GAP) {
                    end++;
                }
                TupleBatch near = reader.keys(first, row(from + end - 1) - first + 1);
                for (; i < end; i++) {
                    Segments.copy(near.keys, near.firstKey + row(from + i) - first, batch.keys, i, 1, keyWidth());
                }
            }
            batch.firstPayload = batch.firstRow = from;
            batch.size = count;
            return batch;
        };
    }

    private int row(int index) {
        return list.getAtIndex(Segments.INT, index);
    }
}
