package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.sort.internal.PackKernel.WordLayout;
import java.lang.foreign.MemorySegment;

/**
 * A stable sort that also tells where each key came from, built on any sort of plain longs.
 *
 * <p>It subtracts the least key, and sorts the leading bits of what remains together with the position, as one word. If
 * low bits had to be dropped, keys that agree in the others may come out unsorted, and each such run is sorted again by
 * the dropped bits. Those always fit, since they are no more than the position's.
 */
public final class PositionSort {
    /** Sorts the first {@code count} longs of a native segment, which differ only in their low {@code bits}. */
    public interface WordSort {
        void sort(MemorySegment words, int count, int bits);
    }

    private final int width;
    private final int workers;
    private final WordSort wordSort;
    private final Operation operation;

    public PositionSort(int keyWidth, int workers, WordSort wordSort, Operation operation) {
        this.width = keyWidth;
        this.workers = workers;
        this.wordSort = wordSort;
        this.operation = operation;
    }

    /**
     * Takes native segments, and leaves {@code keys} as it is.
     *
     * @param sorted room for a long a key; receives the sorted keys, at their own width
     * @param positions receives the index in {@code keys} of each sorted key
     */
    public void sort(MemorySegment keys, int count, MemorySegment sorted, MemorySegment positions) {
        MinMax range = MinMax.of(keys, width, count, workers, operation);
        int positionBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        WordLayout layout =
                new WordLayout(range.min, Math.max(0, range.bits() + positionBits - Long.SIZE), positionBits);
        operation.workers.shareBatches(
                count,
                workers,
                (first, size) -> PackKernel.of(width).pick(size).pack(keys, first, size, layout, sorted));
        wordSort.sort(sorted, count, range.bits() - layout.shift() + positionBits);
        // Int keys shrink as they are unpacked in place, so one worker would overwrite the words of another.
        operation.workers.shareBatches(
                count,
                width == Long.BYTES ? workers : 1,
                (first, size) -> unpack(keys, sorted, first, size, layout, positions));
        if (layout.shift() > 0) {
            sortTies(keys, count, sorted, layout, positions);
        }
    }

    private void unpack(
            MemorySegment keys,
            MemorySegment words,
            long first,
            int count,
            WordLayout layout,
            MemorySegment positions) {
        PackKernel kernel = PackKernel.of(width).pick(count);
        kernel.positions(words, first, count, layout, positions);
        if (layout.shift() == 0) {
            kernel.keys(words, first, count, layout, words);
        } else {
            Scan.of(width).pick(0).gather(keys, positions, first, count, words, first);
        }
    }

    private void sortTies(
            MemorySegment keys, int count, MemorySegment sorted, WordLayout layout, MemorySegment positions) {
        Quicksort<MemorySegment> quicksort = new Quicksort<>(SortableKeys.of(sorted, Long.BYTES), operation);
        long to = 0;
        while (true) {
            long from = LongSort.DISPATCH.pick(0).ascendingUntil(sorted, to, count);
            if (from == count) {
                return;
            }
            operation.checkCancelled();
            long leading = leadingBits(sorted, from, layout);
            to = from;
            while (from > 0 && leadingBits(sorted, from - 1, layout) == leading) {
                from--;
            }
            while (to < count && leadingBits(sorted, to, layout) == leading) {
                to++;
            }
            WordLayout exact = new WordLayout(layout.least() + (leading << layout.shift()), 0, layout.positionBits());
            for (long i = from; i < to; i++) {
                long word = exact.word(sorted.getAtIndex(Segments.LONG, i), positions.getAtIndex(Segments.INT, i));
                sorted.setAtIndex(Segments.LONG, i, word);
            }
            quicksort.sort(from, to, 1);
            unpack(keys, sorted, from, (int) (to - from), exact, positions);
        }
    }

    private static long leadingBits(MemorySegment sorted, long index, WordLayout layout) {
        return (Segments.asNative(sorted).getAtIndex(Segments.LONG, index) - layout.least()) >>> layout.shift();
    }
}
