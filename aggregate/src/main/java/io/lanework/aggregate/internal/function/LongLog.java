package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Longs and their groups, in the order of their arrival. What does not fit in memory lies in a mapped file, if that is allowed. */
final class LongLog {
    private final Operation owner;
    private final GrowableBuffer values;

    /** It is kept only once a value has come for another group than the first. */
    private final GrowableBuffer groupOfValue;

    private boolean hasGroups;
    private long size;

    private final long[] longs = new long[Segments.BATCH];
    private final int[] ids = new int[Segments.BATCH];

    LongLog(Operation owner) {
        this.owner = owner;
        values = new GrowableBuffer(owner, true);
        groupOfValue = new GrowableBuffer(owner, true);
    }

    long size() {
        return size;
    }

    long bytes() {
        return size * (Long.BYTES + Integer.BYTES);
    }

    void clear() {
        size = 0;
        hasGroups = false;
    }

    /** @param groups the number of groups so far */
    void append(long[] more, int[] groupOfMore, int count, int groups) {
        MemorySegment memory = values.reserve(size * Long.BYTES, (size + count) * Long.BYTES);
        Segments.copy(more, 0, memory, Segments.LONG, size * Long.BYTES, count);
        if (groups > 1) {
            long used = size * Integer.BYTES;
            memory = groupOfValue.reserve(hasGroups ? used : 0, used + (long) count * Integer.BYTES);
            memory.asSlice(0, hasGroups ? 0 : used).fill((byte) 0);
            hasGroups = true;
            Segments.copy(groupOfMore, 0, memory, Segments.INT, used, count);
        }
        size += count;
    }

    /** Appends the longs of one group that lie in {@code data} from one byte up to another. */
    void appendList(int group, MemorySegment data, long from, long to, int groups) {
        for (long at = from; at < to; at += (long) Segments.BATCH * Long.BYTES) {
            owner.checkCancelled();
            int count = Segments.batch(0, (to - at) / Long.BYTES);
            Segments.copy(data, Segments.LONG, at, longs, 0, count);
            Arrays.fill(ids, 0, count, group);
            append(longs, ids, count, groups);
        }
    }

    /** Returns the list of each group, which the caller may reorder. They last until the step ends or this log changes. */
    ColumnData lists(int groups, Operation step) {
        GroupLists lists = new GroupLists(groups, step);
        if (!hasGroups) {
            for (int group = 0; group < groups; group++) {
                lists.place(group, size * Long.BYTES); // the first has all, so every list ends there
            }
            return lists.column(values.memory().asSlice(0, size * Long.BYTES));
        }
        step.workers.forEachBatch(0, size, (first, count) -> {
            Segments.copy(groupOfValue.memory(), Segments.INT, first * Integer.BYTES, ids, 0, count);
            for (int i = 0; i < count; i++) {
                lists.count(ids[i], Long.BYTES);
            }
        });
        MemorySegment data = lists.allocate();
        long[] places = new long[Segments.batch(0, size)];
        step.workers.forEachBatch(0, size, (first, count) -> {
            Segments.copy(groupOfValue.memory(), Segments.INT, first * Integer.BYTES, ids, 0, count);
            Segments.copy(values.memory(), Segments.LONG, first * Long.BYTES, longs, 0, count);
            for (int i = 0; i < count; i++) {
                places[i] = lists.place(ids[i], Long.BYTES);
            }
            MemorySegment out = Segments.asNative(data);
            for (int i = 0; i < count; i++) { // a loop of its own, so that many of its cache misses overlap
                out.set(Segments.LONG, places[i], longs[i]);
            }
        });
        return lists.column(data);
    }

    /** As {@link #lists}, with each value once in its list. */
    ColumnData distinctLists(int groups, Operation step) {
        ColumnData all = lists(groups, step);
        MemorySegment data = all.data();
        Quicksort<MemorySegment> sort = new Quicksort<>(SortableKeys.of(data, Long.BYTES), step);
        long kept = 0;
        long from = 0;
        for (int group = 0; group < groups; group++) {
            long to = all.start(group + 1) / Long.BYTES;
            sort.sort(from, to, 1);
            kept = keepDistinct(data, from, to, kept);
            all.values().setAtIndex(Segments.LONG, group + 1L, kept * Long.BYTES);
            from = to;
        }
        size = hasGroups ? size : kept;
        return all;
    }

    /** Moves the first of each run of equal longs down to {@code kept} and on, and returns where those end. */
    private static long keepDistinct(MemorySegment sorted, long from, long to, long kept) {
        sorted = Segments.asNative(sorted);
        long last = from == to ? 0 : ~NativeMemory.getLong(sorted, from * Long.BYTES);
        for (long i = from; i != to; i++) {
            long value = NativeMemory.getLong(sorted, i * Long.BYTES);
            NativeMemory.setLong(sorted, kept * Long.BYTES, value);
            kept += Bits.oneIfNegative((value - last) | (last - value));
            last = value;
        }
        return kept;
    }

    /** Drops the values that their group already has. */
    void dropRepeats(int groups) {
        try (Operation step = owner.nested()) {
            ColumnData lists = distinctLists(groups, step);
            if (hasGroups) {
                clear();
                for (int group = 0; group < groups; group++) {
                    appendList(group, lists.data(), lists.start(group), lists.start(group + 1), groups);
                }
            }
        }
    }
}
