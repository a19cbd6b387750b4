package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** A counting sort of values by their groups: {@link #count} each, call {@link #allocate}, and {@link #place} each. */
final class GroupLists {
    /**
     * The bytes of a group are counted two places after its own. Summed up, the place before that tells where its next
     * value goes, and in the end where the list after it starts.
     */
    private final MemorySegment offsets;

    private final int groups;
    private final Operation step;

    GroupLists(int groups, Operation step) {
        this.groups = groups;
        this.step = step;
        offsets = step.memory.allocate((groups + 2L) * Long.BYTES).fill((byte) 0);
    }

    void count(int group, long bytes) {
        advance(group + 2L, bytes);
    }

    /** Returns the memory of all lists. */
    MemorySegment allocate() {
        long total = 0;
        for (int group = 0; group < groups; group++) {
            total += advance(group + 2L, total);
        }
        return step.spill().allocate(total);
    }

    /** Returns where a value goes. */
    long place(int group, long bytes) {
        return advance(group + 1L, bytes);
    }

    private long advance(long index, long bytes) {
        MemorySegment longs = Segments.asNative(offsets);
        long before = NativeMemory.getLong(longs, index * Long.BYTES);
        NativeMemory.setLong(longs, index * Long.BYTES, before + bytes);
        return before;
    }

    /** A binary column with a row for each group. */
    ColumnData column(MemorySegment data) {
        return ColumnData.ofBinary(offsets.asSlice(0, (groups + 1L) * Long.BYTES), Long.BYTES, data);
    }
}
