package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves rows to their {@link SortedGroups}, and keeps their order within each. Every worker needs a counter for each group. Where the groups are
 * too many for that, the rows first go to ranges of ids, and one worker then splits each range in its cache.
 */
final class CountingSort {
    /** Each range is written as three streams. */
    private static final int RANGE_BITS = 8;

    private final NumberedRows side;
    private final List<Bound> bounds;
    private final boolean isReversed;
    private final Operation operation;

    /** The last is that of rows that equal nothing. They go past the end, where no group leads. */
    private final long ids;

    /** The low bits of an id that the first pass leaves unsorted. */
    private final int shift;

    private CountingSort(NumberedRows side, @Nullable Bound bound) {
        this.side = side;
        operation = side.operation();
        bounds = bound == null ? List.of() : List.of(bound);
        isReversed = bound != null && bound.isComplemented;
        ids = side.keyCount() + 1L;
        boolean takesTwoPasses = ids > operation.caches().level2() / KeyIds.CACHE_BYTES_PER_KEY
                && (long) SortedGroups.BYTES_PER_ROW * side.span() + Long.BYTES * ids
                        <= operation.memory.available() / 2;
        shift = takesTwoPasses ? Math.max(1, Bitmap.bitsFor(ids - 1) - RANGE_BITS) : 0;
    }

    static SortedGroups of(NumberedRows side, @Nullable Bound bound) {
        return new CountingSort(side, bound).run();
    }

    private SortedGroups run() {
        MemorySegment starts = Ints.allocate(ids + 1, operation);
        try (Operation step = operation.nested()) {
            long ranges = ((ids - 1) >> shift) + 1;
            MemorySegment[] cursors =
                    new MemorySegment[shift == 0 ? side.workers() : step.workers.countFor(side.span())];
            step.workers.parallel(
                    cursors.length, cursors.length, () -> chunk -> cursors[chunk] = Ints.filledAlone(ranges, 0, step));
            side.forEachBatch(cursors.length, isReversed, List.of(), (batch, chunk) -> count(batch, cursors[chunk]));

            MemorySegment rangeStarts = shift == 0 ? starts : Ints.allocate(ranges + 1, step);
            int rows = toStarts(cursors, ranges, rangeStarts);
            SortedGroups groups = allocate(starts, rows, operation);
            SortedGroups byRange = shift == 0 ? groups : allocate(rangeStarts, rows, step);
            MemorySegment idOfEach = Ints.allocate(shift == 0 ? 0 : rows, step);
            side.forEachBatch(
                    cursors.length,
                    isReversed,
                    bounds,
                    (batch, chunk) -> place(batch, cursors[chunk], byRange, idOfEach));
            if (shift > 0) {
                Ints.set(rangeStarts, ranges, rows);
                step.workers.parallel(cursors.length, (int) ranges, () -> {
                    MemorySegment own = Ints.allocate(1L << shift, step);
                    return range -> split(range, byRange, idOfEach, own, groups);
                });
            }
            int size = Ints.get(starts, ids - 1);
            Ints.set(starts, ids, size);
            return new SortedGroups(starts, groups.codes(), groups.rows(), size);
        }
    }

    private static SortedGroups allocate(MemorySegment starts, int rows, Operation owner) {
        return new SortedGroups(
                starts, SortedGroups.allocateCodes(rows, owner), SortedGroups.allocateRows(rows, owner), rows);
    }

    private void count(CodedRows batch, MemorySegment counts) {
        for (int i = 0; i < batch.size; i++) {
            Ints.increment(counts, batch.ids[i] >> shift);
        }
    }

    /** Turns each chunk's counts into the positions where its rows go, and returns the number of all. */
    private int toStarts(MemorySegment[] counts, long ranges, MemorySegment starts) {
        int[] next = {0};
        operation.workers.forEachBatch(0, ranges, (first, size) -> {
            int position = next[0];
            for (long range = first; range < first + size; range++) {
                Ints.set(starts, range, position);
                for (MemorySegment ofChunk : counts) {
                    int count = Ints.get(ofChunk, range);
                    Ints.set(ofChunk, range, position);
                    position += count;
                }
            }
            next[0] = position;
        });
        return next[0];
    }

    private void place(CodedRows batch, MemorySegment cursors, SortedGroups out, MemorySegment idOfEach) {
        long[] values = batch.values(0);
        for (int i = 0; i < batch.size; i++) {
            int position = Ints.increment(cursors, batch.ids[i] >> shift);
            out.set(position, values[i], batch.rows[i]);
            if (shift > 0) {
                Ints.set(idOfEach, position, batch.ids[i]);
            }
        }
    }

    /** Sorts the rows of a range into the same positions of {@code out}, and writes where its groups start. */
    private void split(
            int range, SortedGroups byRange, MemorySegment idOfEach, MemorySegment cursors, SortedGroups out) {
        int firstId = range << shift;
        int from = byRange.start(range);
        int to = byRange.start(range + 1);
        operation.workers.fill(cursors, (byte) 0, 1);
        operation.workers.forEachBatch(from, to, (first, count) -> {
            for (int i = 0; i < count; i++) {
                Ints.increment(cursors, Ints.get(idOfEach, first + i) - firstId);
            }
        });
        int position = from;
        for (int group = 0, groups = (int) Math.min(1L << shift, ids - firstId); group < groups; group++) {
            int count = Ints.get(cursors, group);
            Ints.set(cursors, group, position);
            Ints.set(out.starts(), firstId + group, position);
            position += count;
        }
        operation.workers.forEachBatch(from, to, (first, count) -> {
            for (int at = (int) first, end = at + count; at < end; at++) {
                out.set(Ints.increment(cursors, Ints.get(idOfEach, at) - firstId), byRange.code(at), byRange.row(at));
            }
        });
    }
}
