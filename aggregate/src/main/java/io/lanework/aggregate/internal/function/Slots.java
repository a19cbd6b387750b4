package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;

/**
 * A growing array with a row of longs for each group, all zero at first. The accumulators of a table share one, so that a
 * row of input misses the cache once for all of them. Before the first group lies a row for {@link GroupedRows#NO_GROUP}.
 */
public final class Slots {
    /** Holds the memory of the table. */
    final Operation owner;

    private final GrowableBuffer buffer;
    MemorySegment memory = MemorySegment.NULL;
    long rowBytes;

    /** Those that are in use, with the one before the groups. */
    private long rows;

    public Slots(Operation owner) {
        this.owner = owner;
        buffer = new GrowableBuffer(owner);
    }

    /** Adds longs to each row, before there is any. Returns the place of the first, for {@link #get}. */
    int reserve(int words) {
        rowBytes += (long) words * Long.BYTES;
        return (int) (rowBytes / Long.BYTES) - words;
    }

    public void growTo(int groups) {
        if (groups >= rows && rowBytes > 0) {

            memory = buffer.reserve(rows * rowBytes, (groups + 1L) * rowBytes);
            memory.asSlice(rows * rowBytes, (groups + 1L - rows) * rowBytes).fill((byte) 0);
            rows = groups + 1L;
        }
    }

    public void clear() {
        rows = 0;
    }

    /** Where a long of group 0 lies. */
    long origin(int word) {
        return rowBytes + 8L * word;
    }

    long get(int group, int word) {
        return NativeMemory.getLong(Segments.asNative(memory), group * rowBytes + origin(word));
    }

    void set(int group, int word, long value) {
        NativeMemory.setLong(Segments.asNative(memory), group * rowBytes + origin(word), value);
    }

    /** Adds each value to a long of its row's group. */
    void add(GroupedRows rows, int word, long[] values) {
        GroupLoops.add(values, rows.groups, rows.batch.count, memory, origin(word), rowBytes);
    }

    /** Copies one long of each group. */
    ColumnData column(int word, Operation step) {
        int groups = (int) (rows - 1);
        MemorySegment out = Segments.asNative(step.memory.allocate((long) groups * Long.BYTES));
        for (int group = 0; group < groups; group++) {
            NativeMemory.setLong(out, 8L * group, get(group, word));
        }
        return ColumnData.of(ColumnType.LONG, groups, out);
    }
}
