// #variants function=DefaultHash,Xxh64,Xxh3,Murmur3,Murmur2 key=Int,Long,Int128
package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link WordKernel} of {@link $function$}. */
class $function$Of$key$s implements WordKernel {
    private static final CpuFeature[] NEEDS = {
        // #if function=Murmur3,Murmur2
        CpuFeature.INT_SHUFFLES,
        // #if key=Long
        CpuFeature.TWO_VECTOR_SHUFFLES,
        // #end
        // #else
        CpuFeature.LONG_SHUFFLES,
        CpuFeature.LONG_MULTIPLY,
        // #end
        // #if function=Xxh64
        CpuFeature.FAST_LONG_MULTIPLY, // it does little else, so without that its vectors can lose to scalar code
        // #end
        // #if key=Int128
        CpuFeature.TWO_VECTOR_SHUFFLES,
        // #end
    };

    static final KernelDispatch<WordKernel> DISPATCH = new KernelDispatch<>(
            "$function$ of $key$s",
            new $function$Of$key$s(),
            () -> new Vector$function$Of$key$s(),
            WordKernel::warmUp,
            NEEDS);

    static {
        // #if key=Int128
        $define(
                hashOf,
                keys,
                row,
                start,
                $function$.ofInt128($getLong(keys, 2 * row), $getLong(keys, 2 * row + 1), start));
        // #else
        $define(hashOf, keys, row, start, $function$.of$key$($get$key$(keys, row), start));
        // #end
    }

    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        for (int i = 0; i < count; i++) {
            // #if function=Murmur3,Murmur2
            $setInt(hashes, at + i, $hashOf(keys, first + i, (int) seed));
            // #else
            $setLong(hashes, at + i, $hashOf(keys, first + i, seed));
            // #end
        }
    }

    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        for (int i = 0; i < count; i++) {
            // #if function=Murmur3,Murmur2
            $setInt(hashes, at + i, $hashOf(keys, first + i, $getInt(hashes, at + i)));
            // #else
            $setLong(hashes, at + i, $hashOf(keys, first + i, $getLong(hashes, at + i)));
            // #end
        }
    }
}
