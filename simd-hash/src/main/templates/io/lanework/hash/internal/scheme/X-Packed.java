// #variants type=int,long
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The scalar {@link PackedKernel} for $type$ keys. */
class $Type$Packed implements PackedKernel {
    static final KernelDispatch<PackedKernel> DISPATCH = new KernelDispatch<>(
            "packed $type$s",
            new $Type$Packed(),
            () -> new Vector$Type$Packed(),
            PackedKernel::warmUp,
            CpuFeature.LONG_SHUFFLES);

    private static final long EMPTY = -1;
    private static final VarHandle ENTRY =
            ValueLayout.JAVA_LONG.withOrder(Segments.ORDER).varHandle();

    @Override
    public final void fetch(Slots slots, MemorySegment keys, long first, int count, long[] fetched) {
        $standAlone();
        MemorySegment entries = Segments.asNative(slots.entries());
        $asNative(keys);
        long factor = slots.factor();
        int bits = slots.bits();

        for (int i = 0; i < count; i++) {
            long product = $get(keys, first + i) * factor;
            fetched[i] = NativeMemory.getLong(entries, Bits.top(product, bits) * Long.BYTES) ^ (product << bits);
        }
    }

    @Override
    public void decode(long[] fetched, int count, long limit, int[] values, long[] further) {
        decodeFrom(0, fetched, count, limit, values, further);
    }

    /** Starts at a multiple of 64. */
    static void decodeFrom(int from, long[] fetched, int count, long limit, int[] values, long[] further) {
        for (int start = from; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = Math.min(start + Long.SIZE, count) - 1; i >= start; i--) {
                long entry = fetched[i];
                long miss = Bits.maskIfNegative(entry | ~(entry - limit));
                values[i] = (int) ((entry >>> 1) | miss);
                word = (word << 1) | (miss & ~entry & 1);
            }
            further[start >>> 6] = word;
        }
    }

    @Override
    public final int place(Slots slots, MemorySegment keys, long first, int count, int[] values, int[] refused) {
        $standAlone();
        MemorySegment entries = Segments.asNative(slots.entries());
        $asNative(keys);
        long factor = slots.factor();
        int bits = slots.bits();

        int listed = 0;
        for (int i = 0; i < count; i++) {
            long product = $get(keys, first + i) * factor;
            long at = Bits.top(product, bits) * Long.BYTES;
            long entry = NativeMemory.getLong(entries, at);
            long taken = Bits.maskIfNegative(~entry | (entry + 1));
            NativeMemory.setLong(entries, at, entry & ((product << bits) | (2L * values[i] + 1) | taken));
            refused[listed] = i;
            listed -= (int) taken;
        }
        return listed;
    }

    @Override
    public final int placeShared(Slots slots, MemorySegment keys, long first, int count, int[] values, int[] refused) {
        MemorySegment entries = Segments.asNative(slots.entries());
        $asNative(keys);
        int listed = 0;
        for (int i = 0; i < count; i++) {
            long product = $get(keys, first + i) * slots.factor();
            long slot = Bits.top(product, slots.bits());
            long entry = (product << slots.bits()) | (2L * values[i] + 1);
            if ($getLong(entries, slot) != EMPTY || !ENTRY.compareAndSet(entries, slot * Long.BYTES, EMPTY, entry)) {
                refused[listed++] = i;
            }
        }
        return listed;
    }

    @Override
    public final void settle(
            Slots slots, MemorySegment keys, long first, int[] refused, int count, int[] values, long[] further) {
        MemorySegment entries = Segments.asNative(slots.entries());
        $asNative(keys);
        for (int j = 0; j < count; j++) {
            int i = refused[j];
            long product = $get(keys, first + i) * slots.factor();
            long slot = Bits.top(product, slots.bits());
            long entry = $getLong(entries, slot);
            long own = entry ^ (product << slots.bits());
            if (own >= 0 && own < slots.limit()) {
                values[i] = (int) (own >>> 1);
                continue;
            }
            further[i >>> 6] |= 1L << i;
            ENTRY.setOpaque(entries, slot * Long.BYTES, entry & ~1L); // any other thread would write the same
        }
    }
}
