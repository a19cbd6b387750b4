package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's {@link Gather} from a dictionary column whose entries have 4, 8 or 16 bytes. */
public final class DictionaryGather implements Gather {
    private final ColumnData column;
    private final Gather entries;
    private final int maxRows;
    private final MemorySegment codes;

    /** It is made once it is needed, which costs as much as reading a few batches. */
    private @Nullable KeyBatch batch;

    public DictionaryGather(ColumnData column, int maxRows, Operation operation) {
        this.column = column;
        entries = Gather.from(column.entries().values(), column.width());
        this.maxRows = Segments.batch(0, maxRows);
        codes = operation.memory.allocate((long) this.maxRows * Integer.BYTES);
    }

    @Override
    public void gather(MemorySegment rows, long first, int count, MemorySegment out, long at) {
        batch().select(rows, first, count);
        gatherSelected(out, at);
    }

    /** Writes consecutive rows to the start of native memory. Good ints serve as row ids where they lie. */
    public void read(int firstRow, int count, MemorySegment out) {
        ColumnData given = column.codesWithNulls();
        if (given.type() == ColumnType.INT && given.values().isNative() && areGood(given.values(), firstRow, count)) {
            entries.gather(given.values(), firstRow, count, out, 0);
        } else {
            batch().selectFrom(firstRow, count);
            gatherSelected(out, 0);
        }
    }

    private boolean areGood(MemorySegment ints, long first, int count) {
        ints = Segments.asNative(ints);
        int last = column.entries().size() - 1;
        int faults = 0;
        for (int i = 0; i < count; i++) {
            int code = ints.getAtIndex(Segments.INT, first + i);
            faults |= code | (last - code);
        }
        return faults >= 0;
    }

    private KeyBatch batch() {
        batch = batch == null ? new KeyBatch(maxRows) : batch;
        return batch;
    }

    private void gatherSelected(MemorySegment out, long at) {
        KeyBatch checked = batch().atEntries(column);
        Segments.copy(checked.rows, 0, codes, Segments.INT, 0, checked.count);
        entries.gather(codes, 0, checked.count, out, at);
    }
}
