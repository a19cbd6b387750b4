package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;

/** One worker's {@link Gather} from a dictionary column whose entries have 4, 8 or 16 bytes. */
public final class DictionaryGather implements Gather {
    private final ColumnData column;
    private final Gather entries;
    private final KeyBatch batch;
    private final MemorySegment codes;

    public DictionaryGather(ColumnData column, int maxRows, Operation operation) {
        this.column = column;
        entries = Gather.from(column.entries().values(), column.width());
        batch = new KeyBatch(maxRows);
        codes = operation.memory.allocate((long) batch.rows.length * Integer.BYTES);
    }

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        batch.select(rows, first, count);
        gatherSelected(out, at);
    }

    /** Writes consecutive rows to the start of native memory. */
    public void read(int firstRow, int count, MemorySegment out) {
        batch.selectFrom(firstRow, count);
        gatherSelected(out, 0);
    }

    private void gatherSelected(MemorySegment out, long at) {
        KeyBatch checked = batch.atEntries(column);
        MemorySegment.copy(checked.rows, 0, codes, Segments.INT, 0, checked.count);
        entries.gather(codes, 0, checked.count, out, at);
    }
}
