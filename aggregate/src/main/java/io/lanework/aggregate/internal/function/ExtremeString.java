package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The minimum or the maximum of byte strings. A slot holds where its string starts in {@link #bytes}, its length, and its room, which is 0
 * while it has none. A string that does not fit gets at least twice the room, so what is left behind stays below what is in use.
 */
final class ExtremeString extends Accumulator {
    private static final int SLOT_BYTES = 16;
    private static final int LENGTH = 8;
    private static final int ROOM = 12;

    private final int better;
    private final GrowableBuffer bytes;
    private long used;

    ExtremeString(boolean isMax, Operation owner) {
        super(SLOT_BYTES, 0, owner);
        better = isMax ? 1 : -1;
        bytes = new GrowableBuffer(owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        MemorySegment places = Segments.asNative(slots);
        for (int i = 0; i < rows.batch.count; i++) {
            int length = column.length(rows.batch.rows[i]);
            long from = column.start(rows.batch.rows[i]);
            long slot = (long) rows.groups[i] * SLOT_BYTES;
            long start = places.get(Segments.LONG, slot);
            if (places.get(Segments.INT, slot + ROOM) == 0
                    || Integer.signum(StringKernel.compareAny(
                                    column.data(),
                                    from,
                                    length,
                                    bytes.memory(),
                                    start,
                                    places.get(Segments.INT, slot + LENGTH)))
                            == better) {
                replace(slot, column.data(), from, length);
            }
        }
    }

    private void replace(long slot, MemorySegment data, long from, int length) {
        int room = slots.get(Segments.INT, slot + ROOM);
        if (room < Math.max(1, length)) {
            room = Math.clamp(2L * room, Math.max(1, length), Integer.MAX_VALUE);
            bytes.reserve(used, used + room);
            slots.set(Segments.LONG, slot, used);
            slots.set(Segments.INT, slot + ROOM, room);
            used += room;
        }
        MemorySegment.copy(data, from, bytes.memory(), slots.get(Segments.LONG, slot), length);
        slots.set(Segments.INT, slot + LENGTH, length);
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
    List<ColumnData> values(int count, Operation step) {
        MemorySegment offsets = step.memory.allocate((count + 1L) * Long.BYTES);
        MemorySegment data = step.memory.allocate(used);
        long end = 0;
        offsets.setAtIndex(Segments.LONG, 0, end);
        for (long group = 0; group < count; group++) {
            int length = slots.get(Segments.INT, group * SLOT_BYTES + LENGTH);
            MemorySegment.copy(bytes.memory(), slots.get(Segments.LONG, group * SLOT_BYTES), data, end, length);
            end += length;
            offsets.setAtIndex(Segments.LONG, group + 1, end);
        }
        return List.of(ColumnData.ofBinary(offsets, Long.BYTES, data));
    }
}
