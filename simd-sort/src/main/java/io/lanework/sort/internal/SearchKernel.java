package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** The kernels behind {@link SortedKeys}. */
interface SearchKernel {
    static KernelDispatch<SearchKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntSearch.DISPATCH : LongSearch.DISPATCH;
    }

    /** Counts the keys from {@code from} up to {@code to} that equal the one before. */
    int countRepeats(MemorySegment keys, int from, int to);

    /**
     * Keeps those of the keys from {@code from} up to {@code to} that differ from the one before, and notes the index of
     * each as an int. Leaves the last key where it was, for the next call to compare with.
     *
     * @param kept the keys that were kept so far: from 1 to {@code from}
     * @return the keys kept now
     */
    int distinct(MemorySegment keys, int from, int to, int kept, MemorySegment starts);

    /**
     * Looks up ascending keys in a strictly ascending run, and advances that for the next call. Writes the index of each
     * key in the run, or -1.
     */
    void find(RunCursor distinct, MemorySegment keys, long first, int count, int[] indexes);

    static void warmUp(SearchKernel kernel, WarmUpData data, int count, int keyWidth) {
        for (int i = 0; i < 256; i++) {
            data.spare.set(Segments.LONG, (long) i * keyWidth, i);
        }
        kernel.countRepeats(data.random, 1, 1 + count);
        kernel.find(new RunCursor(data.spare, 0, count), data.spare, 0, count * 7 % 256, data.ints(0));
    }
}
