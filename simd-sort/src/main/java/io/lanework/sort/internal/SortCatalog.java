package io.lanework.sort.internal;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The kernels of this module. */
public final class SortCatalog implements KernelCatalog {
    private static final int REHEARSED_KEYS = 1 << 17;
    private static final int REHEARSALS = 16;

    @Override
    public List<KernelDispatch<?>> kernels(KernelGroup group) {
        return switch (group) {
            case SORTS ->
                List.of(
                        IntSort.DISPATCH,
                        LongSort.DISPATCH,
                        IntArraySort.DISPATCH,
                        LongArraySort.DISPATCH,
                        FloatArraySort.DISPATCH,
                        DoubleArraySort.DISPATCH);
            case MERGES ->
                mergeSortAnd(IntMerge4.DISPATCH, LongMerge4.DISPATCH, IntMerge8.DISPATCH, LongMerge8.DISPATCH);
            case JOINS ->
                mergeSortAnd(
                        IntInIntWords.DISPATCH,
                        IntInLongWords.DISPATCH,
                        LongInIntWords.DISPATCH,
                        LongInLongWords.DISPATCH,
                        IntSearch.DISPATCH,
                        LongSearch.DISPATCH);
            default -> List.of();
        };
    }

    /** The quicksort's own code runs for every few hundred keys, so it matters as much as a kernel. */
    @Override
    public void rehearse(KernelGroup group) {
        if (group != KernelGroup.SORTS) {
            return;
        }
        long[] keys = new long[REHEARSED_KEYS];
        Arrays.setAll(keys, index -> Long.rotateLeft(index * 0x9E3779B97F4A7C15L, 32) * 0x9E3779B97F4A7C15L);
        MemorySegment original = MemorySegment.ofArray(keys);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment segment = arena.allocate(original.byteSize());
            MemorySegment ints = MemorySegment.ofArray(new int[2 * keys.length]);
            MemorySegment longs = MemorySegment.ofArray(new long[keys.length]);
            for (int turn = 0; turn < REHEARSALS; turn++) {
                Sorts.sortInts(segment.copyFrom(original));
                Sorts.sortInts(ints.copyFrom(original));
                Sorts.sortLongs(segment.copyFrom(original));
                Sorts.sortLongs(longs.copyFrom(original));
            }
        }
    }

    private static List<KernelDispatch<?>> mergeSortAnd(KernelDispatch<?>... others) {
        List<KernelDispatch<?>> kernels = new ArrayList<>(List.of(
                IntSort.DISPATCH,
                LongSort.DISPATCH,
                IntBlocks.DISPATCH,
                LongBlocks.DISPATCH,
                IntMerge0.DISPATCH,
                LongMerge0.DISPATCH));
        kernels.addAll(List.of(others));
        return kernels;
    }
}
