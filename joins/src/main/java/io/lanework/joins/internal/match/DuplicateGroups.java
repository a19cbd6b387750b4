package io.lanework.joins.internal.match;

import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.RangeFunction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The build rows of duplicate keys, laid out so that those of one key lie together. Group {@code g} has the positions from {@code starts[g]} up
 * to {@code starts[g + 1]}. All algorithms keep their duplicates in this form.
 */
public final class DuplicateGroups {
    /** The counters of so many groups, and their rows, stay in L2 while they are sorted. */
    private static final int CACHE_BYTES_PER_GROUP = 16;

    private static final int MAX_RANGES = 1024;
    private static final int RANGES_PER_WORKER = 4;

    private GrowableBuffer startBuffer;
    private GrowableBuffer rowBuffer;
    private GrowableBuffer spareStarts;
    private GrowableBuffer spareRows;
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
        spareStarts = new GrowableBuffer(operation, maySpill);
        spareRows = new GrowableBuffer(operation, maySpill);
        skipBuffer = new GrowableBuffer(operation, maySpill);
    }

    /** Wraps so many rows that are laid out already, with room for an overrun. Lookups must then give ranges of their positions. */
    public static DuplicateGroups over(MemorySegment rows, int count, Operation operation) {
        DuplicateGroups groups = new DuplicateGroups(false, operation);
        groups.rows = rows;
        groups.capacity = count;
        return groups;
    }

    /** Forgets the contents, and makes room for {@code count} rows in as many groups. */
    void reset(int count) {
        capacity = count;
        starts = startBuffer.atLeast(startBytes(count));
        rows = rowBuffer.atLeast(rowBytes(count));
        skips = null;
    }

    private static long startBytes(int count) {
        return (count + 2L) * Integer.BYTES;
    }

    private static long rowBytes(int count) {
        return ((long) count + RowPairs.OVERRUN) * Integer.BYTES;
    }

    MemorySegment starts() {
        return starts;
    }

    MemorySegment rows() {
        return rows;
    }

    /** Returns room for the group and the id of each of so many rows, to be written and then passed to {@link #fill}. */
    Tuples ungrouped(int count) {
        return new Tuples(
                        spareStarts.atLeast(startBytes(count)),
                        Integer.BYTES,
                        spareRows.atLeast(rowBytes(count)),
                        Integer.BYTES)
                .slice(0, count);
    }

    private void swapBuffers() {
        GrowableBuffer oldStarts = startBuffer;
        GrowableBuffer oldRows = rowBuffer;
        startBuffer = spareStarts;
        rowBuffer = spareRows;
        spareStarts = oldStarts;
        spareRows = oldRows;
    }

    /**
     * Fills the groups by a stable counting sort. A row whose group is negative is left out. Several workers first partition the rows
     * by ranges of groups, and then sort a range each, back into the memory that the rows came from.
     */
    void fill(Tuples ungrouped, int workers) {
        int count = (int) ungrouped.count();
        reset(count);
        set(starts, 0, 0);
        if (workers == 1) {
            sort(ungrouped, 0, count, 0);
            return;
        }
        long[] firstGroups = firstGroupsOfRanges(ungrouped, workers);
        Tuples byRange = new Tuples(starts, Integer.BYTES, rows, Integer.BYTES).slice(0, count);
        int[] offsets = new Partitioning(List.of(new RangeFunction(firstGroups)), Scatter.AUTO)
                .run(TupleSource.of(ungrouped), byRange, operation);
        swapBuffers();
        reset(count);
        set(starts, 0, offsets[1]); // the rows before are those left out
        operation.workers.parallel(
                workers,
                firstGroups.length,
                () -> range -> sort(
                        byRange.slice(offsets[range + 1], offsets[range + 2]),
                        firstGroups[range],
                        range + 1 < firstGroups.length ? firstGroups[range + 1] : count,
                        offsets[range + 1]));
    }

    /** Ranges are cut at even steps, so that none has many groups; and at sampled groups, so that none has many rows. */
    private long[] firstGroupsOfRanges(Tuples ungrouped, int workers) {
        long count = ungrouped.count();
        long step = Math.max(operation.caches().level2() / CACHE_BYTES_PER_GROUP, count / MAX_RANGES);
        long[] sampled = KeySample.of(
                        TupleSource.of(ungrouped), Math.min(RANGES_PER_WORKER * workers, MAX_RANGES), 0, operation)
                .keys();
        return LongStream.concat(
                        LongStream.iterate(0, group -> group < count, group -> group + step), Arrays.stream(sampled))
                .filter(group -> group >= 0)
                .sorted()
                .distinct()
                .toArray();
    }

    /** Sorts the rows of the groups from {@code from} up to {@code to} to the positions from {@code position} on. */
    private void sort(Tuples some, long from, long to, int position) {
        Workers workers = operation.workers;
        // Group g is counted at g + 1. The sums put its start there, and placing its rows moves that to its end.
        workers.fill(starts.asSlice((from + 1) * Integer.BYTES, (to - from) * Integer.BYTES), (byte) 0, 1);
        workers.forEachBatch(0, some.count(), (first, size) -> count(some.keys(), first, size));
        long[] sum = {position};
        workers.forEachBatch(
                from + 1,
                to + 1,
                (first, size) -> sum[0] =
                        Scan.of(Integer.BYTES).pick(size).exclusive(starts, first, size, sum[0], starts, first));
        workers.forEachBatch(0, some.count(), (first, size) -> place(some.keys(), some.payloads(), first, size));
    }

    /** Frees the memory that only {@link #fill} needs. */
    void trim() {
        spareStarts.release();
        spareRows.release();
    }

    private void count(MemorySegment groupOfEach, long first, int size) {
        for (int i = 0; i < size; i++) {
            int group = get(groupOfEach, first + i);
            if (group >= 0) {
                set(starts, group + 1L, get(starts, group + 1L) + 1);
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
        Inlining.standAlone();
        for (int i = 0; i < count; i++) {
            groups[i] = row(singletons ? groups[i] : get(starts, groups[i]));
        }
    }

    int row(int position) {
        return get(rows, position);
    }

    /** For each position, a later one up to which all rows are settled; or 0. Workers share these. */
    public synchronized MemorySegment skips() {
        if (skips == null) {
            long bytes = (long) capacity * Integer.BYTES;
            skips = operation.workers.fill(skipBuffer.atLeast(bytes).asSlice(0, bytes), (byte) 0, 1);
        }
        return skips;
    }

    /**
     * Returns the first position from {@code from} on whose row is open, or {@code end}. It leaves shortcuts over the
     * settled ones, or each probe row of a hot key would walk past them all. Races only lose shortcuts.
     */
    int firstOpen(int from, int end, MatchFlags flags, MemorySegment shortcuts) {
        int position = from;
        while (position < end && flags.isSettled(row(position))) {
            position = Math.max(position + 1, get(shortcuts, position));
        }
        for (int at = from, next; at < position - 1 && get(shortcuts, at) < position; at = next) {
            next = Math.max(at + 1, get(shortcuts, at));
            set(shortcuts, at, position);
        }
        return Math.min(position, end);
    }

    private static int get(MemorySegment ints, long index) {
        return NativeMemory.getInt(Segments.asNative(ints), index * Integer.BYTES);
    }

    private static void set(MemorySegment ints, long index, int value) {
        NativeMemory.setInt(Segments.asNative(ints), index * Integer.BYTES, value);
    }
}
