package io.lanework.kernels.internal.select;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One worker's take of one batch of rows after another from a column, into memory that it reuses. The rows come flat. */
public final class BatchTake {
    private final ColumnData column;
    private final ColumnBuffer buffer;
    private final @Nullable StringGather strings;
    private final @Nullable Gather gather;
    private final boolean readsCopy;

    /** @param copy reads the values of fixed width from a copy, in which rows have places of their own */
    public BatchTake(ColumnData column, @Nullable Gather copy, ColumnBuffer buffer, int maxRows, Operation operation) {
        this.column = column;
        this.buffer = buffer;
        strings = column.type() == ColumnType.BINARY ? new StringGather(column, maxRows, operation) : null;
        readsCopy = copy != null;
        gather = strings != null
                ? null
                : column.isNarrow() && copy != null
                        ? new NarrowGather(column, copy, maxRows, operation)
                        : copy != null ? copy : Gather.from(column, maxRows, operation);
    }

    /**
     * Returns the given rows, until the next call.
     *
     * @param ids native ints, with any row in place of a missing one; as are {@code places}, which count in the copy
     * @param found a bit for each row that is not missing, unless none is
     * @param maxStringBytes strings past this are left out with their rows, except for the first
     */
    public ColumnData take(
            MemorySegment ids, MemorySegment places, int count, long @Nullable [] found, long maxStringBytes) {
        boolean withNulls = found != null || column.validity() != null;
        for (int i = 0; withNulls && i < count; i += Long.SIZE) {
            buffer.present[i / Long.SIZE] = Take.presentBits(
                    column, found == null ? -1 : found[i / Long.SIZE], ids, i, Math.min(Long.SIZE, count - i));
        }
        if (strings != null) {
            long bytes = strings.locate(ids, 0, count, withNulls ? buffer.present : null);
            while (bytes > maxStringBytes && count > 1) {
                bytes -= strings.length(--count);
            }
            strings.writeEnds(count, 0, buffer.values, column.width(), 1);
            strings.copy(0, count, buffer.data(bytes + StringGather.STEP), 0);
        } else if (gather != null && column.size() > 0) {
            gather.gather(readsCopy ? places : ids, 0, count, buffer.values, 0);
        }
        return buffer.view(count, withNulls);
    }
}
