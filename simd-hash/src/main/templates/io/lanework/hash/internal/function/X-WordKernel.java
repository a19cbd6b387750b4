// #variants function=DefaultHash,Xxh64,Xxh3,Murmur3,Murmur2 key=Int,Long,Int128
package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link WordKernel} of {@link $function$}. */
class $function$Of$key$s implements WordKernel {
    // #if function=Murmur3,Murmur2
    private static final Need[] NEEDS = {Need.INT_SHUFFLES};
    // #else
    private static final Need[] NEEDS = {Need.LONG_SHUFFLES, Need.LONG_MULTIPLY};
    // #end

    static final Twins<WordKernel> TWINS = new Twins<>(
            "$function$ of $key$s",
            new $function$Of$key$s(),
            () -> new Vector$function$Of$key$s(),
            WordKernel::drill,
            NEEDS);

    static {
        // #if key=Int128
        $define(hashOf, row, start, $function$.ofInt128($getLong(keys, 2 * row), $getLong(keys, 2 * row + 1), start));
        // #else
        $define(hashOf, row, start, $function$.of$key$($get$key$(keys, row), start));
        // #end
    }

    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        $pin(keys, hashes);
        for (int i = 0; i < count; i++) {
            // #if function=Murmur3,Murmur2
            $setInt(hashes, at + i, $hashOf(first + i, (int) seed));
            // #else
            $setLong(hashes, at + i, $hashOf(first + i, seed));
            // #end
        }
    }

    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $pin(keys, hashes);
        for (int i = 0; i < count; i++) {
            // #if function=Murmur3,Murmur2
            $setInt(hashes, at + i, $hashOf(first + i, $getInt(hashes, at + i)));
            // #else
            $setLong(hashes, at + i, $hashOf(first + i, $getLong(hashes, at + i)));
            // #end
        }
    }
}
