// #variants type=int,long Word=Int,Long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.Tuples;
import java.lang.foreign.MemorySegment;

/** The scalar {@link PackKernel} for $type$ keys in $Word$ words. */
class $Type$In$Word$Words implements PackKernel {
    static final KernelDispatch<PackKernel> DISPATCH = new KernelDispatch<>(
            "$type$ keys in $Word$ words",
            new $Type$In$Word$Words(),
            () -> new Vector$Type$In$Word$Words(),
            PackKernel::warmUp,
            CpuFeature.LONG_SHUFFLES);

    @Override
    public void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words) {
        $asNative(keys, words);
        for (int i = 0; i < count; i++) {
            long word =
                    (layout.leadingBits($get(keys, first + i)) << layout.positionBits()) + layout.sign() + first + i;
            // #if Word=Int
            $setInt(words, first + i, (int) word);
            // #else
            $setLong(words, first + i, word);
            // #end
        }
    }

    @Override
    public void unpack(MemorySegment words, long first, int count, WordLayout layout, Tuples out) {
        MemorySegment keys = Segments.asNative(out.keys());
        MemorySegment positions = Segments.asNative(out.payloads());
        $asNative(words);
        for (int i = 0; i < count; i++) {
            long word = $get$Word$(words, first + i) - layout.sign();
            $set(keys, first + i, $narrow$(layout.least() + (word >>> layout.positionBits())));
            $setInt(positions, first + i, (int) (word & Bitmap.lowBits(layout.positionBits())));
        }
    }
}
