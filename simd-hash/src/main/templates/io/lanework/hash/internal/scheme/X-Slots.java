// #variants type=int,long path=Scalar,Vector
package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** A {@link SlotKernel} for $type$ keys. */
final class $path$$Type$Slots implements SlotKernel {
    private static final long SLOT_BYTES = $bytes$ + 2 * Integer.BYTES;

    // #if path=Scalar
    static final KernelDispatch<SlotKernel> DISPATCH = new KernelDispatch<>(
            "$type$ slots",
            new Scalar$Type$Slots(),
            () -> new Vector$Type$Slots(),
            SlotKernel::warmUp,
            CpuFeature.$TYPE$_SHUFFLES);
    // #else
    /** The lanes in which a slot starts: every third of ints, and every second of longs. */
    private static final long KEY_LANES = SLOT_BYTES == 12 ? 0x9249 : 0x55;
    // #end

    @Override
    public void findNearHome(
            MemorySegment slots, MemorySegment keys, long first, int count, int[] homes, int[] values) {
        $asNative(slots, keys);
        for (int i = 0; i < count; i++) {
            $type$ key = $get(keys, first + i);
            long at = homes[i] * (SLOT_BYTES / $bytes$);
            // #if path=Scalar
            values[i] = Math.max(valueAt(slots, at, key), valueAt(slots, at + SLOT_BYTES / $bytes$, key));
            // #else
            long equal = $load(slots, at).eq(key).toLong() & KEY_LANES;
            long missed = Bits.maskIfNegative(equal - 1);
            at += Long.numberOfTrailingZeros(equal) & (Long.SIZE - 1);
            values[i] = NativeMemory.getInt(slots, (at + 1) * $bytes$) | (int) missed;
            // #end
        }
    }
    // #if path=Scalar

    private static int valueAt(MemorySegment slots, long at, $type$ key) {
        $asNative(slots);
        long difference = $get(slots, at) ^ key;
        return NativeMemory.getInt(slots, (at + 1) * $bytes$) | (int) Bits.maskIfNegative(difference | -difference);
    }
    // #end
}
