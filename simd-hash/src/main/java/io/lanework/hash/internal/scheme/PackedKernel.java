package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Kernels for the slots of a {@link PackedFormat} table. Keys that must go on to its linear table get a bit in {@code further}. */
public interface PackedKernel {
    /**
     * The slots, and how keys map to them.
     *
     * @param limit an entry is a key's own if, with the key's rest taken out, it is below this
     */
    record Slots(MemorySegment entries, long factor, int bits, long limit) {}

    static KernelDispatch<PackedKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntPacked.DISPATCH : LongPacked.DISPATCH;
    }

    /** Reads the entry in each key's slot, and takes the key's rest out. With no branch, the cache misses overlap. */
    void fetch(Slots slots, MemorySegment keys, long first, int count, long[] fetched);

    /** Writes the value of each fetched entry, or a negative number if it is another key's. */
    void decode(long[] fetched, int count, long limit, int[] values, long[] further);

    /** Puts each key into its slot if that is empty, and lists the others. Returns how many those are. */
    int place(Slots slots, MemorySegment keys, long first, int count, int[] values, int[] refused);

    /** As {@link #place}, while other threads place keys too. */
    int placeShared(Slots slots, MemorySegment keys, long first, int count, int[] values, int[] refused);

    /** Gives each refused key that is present its value, and flags the slots of the others. */
    void settle(Slots slots, MemorySegment keys, long first, int[] refused, int count, int[] values, long[] further);

    static void warmUp(PackedKernel kernel, WarmUpData data, int count) {
        long[] fetched = data.randomLongs();
        int[] values = data.ints(0);
        long[] further = data.longs(1);
        for (int repeat = 0; repeat < 4; repeat++) {
            kernel.decode(fetched, 4 * count - repeat, 1L << 62, values, further);
        }
    }
}
