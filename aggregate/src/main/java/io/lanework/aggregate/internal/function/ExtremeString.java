package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.LocatedStrings;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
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

    /** The first of the longs that hold its {@linkplain StringHeads head}. */
    private static final int HEAD = 3;

    private final int better;
    private final long flip;
    private final GrowableBuffer bytes;
    private final LocatedStrings strings;
    private final long[] bestStarts = new long[Segments.BATCH];
    private final long[] bestEnds = new long[Segments.BATCH];
    private final long[] orders = new long[Segments.BATCH];
    private final int[] candidates = new int[Segments.BATCH];

    private long used;

    ExtremeString(boolean isMax, Slots slots) {
        super(HEAD + StringHeads.BYTES / Long.BYTES, slots);
        flip = isMax ? 0 : -1;
        better = isMax ? 1 : -1;
        bytes = new GrowableBuffer(slots.owner);
        strings = new LocatedStrings(slots.owner);
    }

    private int length(int group) {
        return (int) (get(group, END) - get(group, START));
    }

    /** Rules rows out by their heads, and then by a comparison of the rest as a batch. Few are left to look at one by one. */
    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        strings.read(inputs.getFirst(), rows.batch);
        int count = rows.batch.count;
        long[] starts = rows.batch.values;
        long[] ends = rows.batch.packed;
        boolean areCompared = used > 0 && strings.areTogether();
        if (areCompared) {
            count = StringHeads.DISPATCH
                    .pick(count)
                    .listCandidates(
                            strings.data,
                            starts,
                            ends,
                            flip,
                            rows.groups,
                            count,
                            slots.memory,
                            slots.origin(firstWord + HEAD),
                            slots.rowBytes,
                            candidates);
            compare(starts, ends, rows.groups, count);
        }
        for (int i = 0; i < count; i++) {
            if (!areCompared || orders[i] * better > 0 || bestEnds[i] == 0) {
                int group = rows.groups[areCompared ? candidates[i] : i];
                offer(group, strings.sourceOf(starts[i]), strings.offsetOf(starts[i]), (int) (ends[i] - starts[i]));
            }
        }
    }

    /**
     * Moves the bounds of the candidates to the front, and leaves the sign of each difference in {@link #orders}. A group that
     * has no string yet has the end 0.
     */
    private void compare(long[] starts, long[] ends, int[] groupOfRow, int count) {
        for (int i = 0; i < count; i++) {
            int row = candidates[i];
            starts[i] = starts[row];
            ends[i] = ends[row];
            bestStarts[i] = get(groupOfRow[row], START);
            bestEnds[i] = get(groupOfRow[row], END);
        }
        Prefetch.strings(
                bytes.memory(),
                bestStarts,
                bestEnds,
                used > slots.owner.caches().level2() ? count : 0,
                0);
        System.arraycopy(starts, 0, orders, 0, count);
        StringKernel.DISPATCH
                .pick(count)
                .compare(strings.data, orders, ends, bytes.memory(), bestStarts, bestEnds, count);
    }

    private void offer(int group, MemorySegment data, long from, int length) {
        long room = get(group, ROOM);
        int order = StringKernel.compareAny(data, from, length, bytes.memory(), get(group, START), length(group));
        if (room > 0 && Integer.signum(order) != better) {
            return;
        }
        if (room < Math.max(1, length)) {
            room = Math.max(2 * room, Math.max(1, length));
            bytes.reserve(used, used + room + StringHeads.BYTES); // a whole head can be read from any start
            set(group, START, used);
            set(group, ROOM, room);
            used += room;
        }
        MemorySegment.copy(data, from, bytes.memory(), get(group, START), length);
        set(group, END, get(group, START) + length);
        MemorySegment kept = Segments.asNative(bytes.memory());
        for (int at = 0; at < StringHeads.BYTES; at += Long.BYTES) {
            long word = NativeMemory.getLong(kept, get(group, START) + at)
                    & ByteRows.mask(Math.clamp(length - at, 0, Long.BYTES));
            set(group, HEAD + at / Long.BYTES, word ^ flip);
        }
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
