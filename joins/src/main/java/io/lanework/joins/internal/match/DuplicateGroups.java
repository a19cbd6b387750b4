package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The build rows of duplicate keys, laid out so that those of one key lie together. Group {@code g} has the positions from {@code starts[g]} up
 * to {@code starts[g + 1]}. All algorithms keep their duplicates in this form.
 */
final class DuplicateGroups {
    private final GrowableBuffer startBuffer;
    private final GrowableBuffer rowBuffer;
    private final GrowableBuffer skipBuffer;
    private final Operation operation;
    private MemorySegment starts = MemorySegment.NULL;
    private MemorySegment rows = MemorySegment.NULL;
    private @Nullable MemorySegment skips;
    private int capacity;

    DuplicateGroups(boolean maySpill, Operation operation) {
        this.operation = operation;
        startBuffer = new GrowableBuffer(operation, maySpill);
        rowBuffer = new GrowableBuffer(operation, maySpill);
        skipBuffer = new GrowableBuffer(operation, maySpill);
    }

    /** Forgets the contents, and makes room for {@code count} rows in as many groups. */
    void reset(int count) {
        capacity = count;
        starts = startBuffer.atLeast((count + 2L) * Integer.BYTES);
        rows = rowBuffer.atLeast(((long) count + RowPairs.OVERRUN) * Integer.BYTES);
        skips = null;
    }

    MemorySegment starts() {
        return starts;
    }

    MemorySegment rows() {
        return rows;
    }

    /** Fills the groups by a stable counting sort of native int row ids. A row whose group is negative is left out. */
    void fill(MemorySegment groupOfEach, MemorySegment rowIds, int count) {
        reset(count);
        operation.workers.fill(starts.asSlice(0, (count + 2L) * Integer.BYTES), (byte) 0, 1);
        // Group g is counted at g + 2. The sums put its start at g + 1, and placing its rows moves that to its end.
        operation.workers.forEachBatch(0, count, (first, size) -> count(groupOfEach, first, size));
        operation.workers.forEachBatch(1, count + 1L, (first, size) -> {
            Scan.of(Integer.BYTES).pick(size).inclusive(starts, first, size, get(starts, first - 1), starts, first);
        });
        operation.workers.forEachBatch(0, count, (first, size) -> place(groupOfEach, rowIds, first, size));
    }

    private void count(MemorySegment groupOfEach, long first, int size) {
        for (int i = 0; i < size; i++) {
            int group = get(groupOfEach, first + i);
            if (group >= 0) {
                set(starts, group + 2L, get(starts, group + 2L) + 1);
            }
        }
    }

    private void place(MemorySegment groupOfEach, MemorySegment rowIds, long first, int size) {
        for (int i = 0; i < size; i++) {
            int group = get(groupOfEach, first + i);
            if (group >= 0) {
                int position = get(starts, group + 1L);
                set(starts, group + 1L, position + 1);
                set(rows, position, get(rowIds, first + i));
            }
        }
    }

    /** Replaces each group by its first position, and writes where it ends. */
    void locate(int[] groups, int count, int[] ends) {
        for (int i = 0; i < count; i++) {
            ends[i] = get(starts, groups[i] + 1L);
            groups[i] = get(starts, groups[i]);
        }
    }

    /** Replaces each group by its first row. Where all have one row, a group is its own position. */
    void toFirstRows(int[] groups, int count, boolean singletons) {
        for (int i = 0; i < count; i++) {
            groups[i] = row(singletons ? groups[i] : get(starts, groups[i]));
        }
    }

    int row(int position) {
        return get(rows, position);
    }

    /** For each position, a later one before which all rows of its group are settled; or 0. Workers share these. */
    synchronized MemorySegment skips() {
        if (skips == null) {
            long bytes = (long) capacity * Integer.BYTES;
            skips = operation.workers.fill(skipBuffer.atLeast(bytes).asSlice(0, bytes), (byte) 0, 1);
        }
        return skips;
    }

    /**
     * Returns the first position from {@code from} on whose row is open, or {@code end}. It leaves a shortcut over the
     * settled ones, or each probe row of a hot key would walk past them all. Races only lose shortcuts.
     */
    int firstOpen(int from, int end, MatchFlags flags, MemorySegment shortcuts) {
        int position = from;
        while (position < end && flags.isSettled(row(position))) {
            position = Math.max(position + 1, get(shortcuts, position));
        }
        if (position > from + 1 && position != get(shortcuts, from)) {
            set(shortcuts, from, position);
        }
        return position;
    }

    private static int get(MemorySegment ints, long index) {
        return Segments.asNative(ints).get(Segments.INT, index * Integer.BYTES);
    }

    private static void set(MemorySegment ints, long index, int value) {
        Segments.asNative(ints).set(Segments.INT, index * Integer.BYTES, value);
    }
}
