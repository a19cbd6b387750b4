package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The minimum or the maximum of byte strings. A group has where its string starts in {@link #bytes}, where it ends, and
 * its room, which is 0 while it has none. A string that does not fit gets at least twice the room, so what is left behind
 * stays below what is in use.
 */
final class ExtremeString extends Extreme {
    private static final int START = 0;
    private static final int END = 1;
    private static final int ROOM = 2;

    private final int better;
    private final GrowableBuffer bytes;
    private long used;

    ExtremeString(boolean isMax, Slots slots) {
        super(3, slots);
        better = isMax ? 1 : -1;
        bytes = new GrowableBuffer(slots.owner);
    }

    private int length(int group) {
        return (int) (get(group, END) - get(group, START));
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        ColumnData column = inputs.getFirst();
        for (int i = 0; i < rows.batch.count; i++) {
            int length = column.length(rows.batch.rows[i]);
            offer(rows.groups[i], column.data(), column.start(rows.batch.rows[i]), length);
        }
    }

    private void offer(int group, MemorySegment data, long from, int length) {
        long room = get(group, ROOM);
        int order = StringKernel.compareAny(data, from, length, bytes.memory(), get(group, START), length(group));
        if (room > 0 && Integer.signum(order) != better) {
            return;
        }
        if (room < Math.max(1, length)) {
            room = Math.max(2 * room, Math.max(1, length));
            bytes.reserve(used, used + room);
            set(group, START, used);
            set(group, ROOM, room);
            used += room;
        }
        MemorySegment.copy(data, from, bytes.memory(), get(group, START), length);
        set(group, END, get(group, START) + length);
    }

    @Override
    public long extraBytes() {
        return used;
    }

    @Override
    public void clear() {
        super.clear();
        used = 0;
    }

    @Override
    ColumnData values(Operation step) {
        MemorySegment offsets = step.memory.allocate((groups + 1L) * Long.BYTES);
        MemorySegment data = step.memory.allocate(used);
        long end = 0;
        offsets.setAtIndex(Segments.LONG, 0, end);
        for (int group = 0; group < groups; group++) {
            MemorySegment.copy(bytes.memory(), get(group, START), data, end, length(group));
            end += length(group);
            offsets.setAtIndex(Segments.LONG, group + 1L, end);
        }
        return ColumnData.ofBinary(offsets, Long.BYTES, data);
    }
}
