package io.lanework.sort.internal;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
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
    public List<Twins<?>> kernels(KernelGroup group) {
        return switch (group) {
            case SORTS ->
                List.of(
                        IntSort.TWINS,
                        LongSort.TWINS,
                        IntArraySort.TWINS,
                        LongArraySort.TWINS,
                        FloatArraySort.TWINS,
                        DoubleArraySort.TWINS);
            case MERGES -> mergeSortAnd(IntMerge4.TWINS, LongMerge4.TWINS, IntMerge8.TWINS, LongMerge8.TWINS);
            case JOINS -> mergeSortAnd(IntPack.TWINS, LongPack.TWINS, IntSearch.TWINS, LongSearch.TWINS);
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

    private static List<Twins<?>> mergeSortAnd(Twins<?>... others) {
        List<Twins<?>> kernels = new ArrayList<>(List.of(
                IntSort.TWINS, LongSort.TWINS, IntBlocks.TWINS, LongBlocks.TWINS, IntMerge0.TWINS, LongMerge0.TWINS));
        kernels.addAll(List.of(others));
        return kernels;
    }
}
