// #variants type=long function=DefaultHash,Xxh64,Xxh3 key=Int,Long,Int128
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

/** The vector {@link WordKernel} of {@link $function$}, whose scalar code it follows step by step. */
final class Vector$function$Of$key$s extends $function$Of$key$s {
    private static final int LANES = Species.LONGS.length();

    // #if key=Int128
    private static final LongVector EVEN = LongVector.zero(Species.LONGS).addIndex(2);
    private static final LongVector ODD = EVEN.add(1);
    // #end

    // Each formula turns `hash` from the seeds into the hashes of `word`, which `high` follows in a 16-byte key.
    static {
        $define(xorShift, bits, hash.lanewise(XOR, hash.lanewise(LSHR, bits)));
        $define(rotate, vector, bits, vector.lanewise(VectorOperators.ROL, bits));
        $define(lowHalf, vector, vector.and(0xFFFFFFFFL));
        $define(highHalf, vector, vector.lanewise(LSHR, 32));

        // #if function=DefaultHash
        $define(mix, hash, () -> {
            hash = $xorShift(30).mul(DefaultHash.FACTOR_1);
            hash = $xorShift(27).mul(DefaultHash.FACTOR_2);
            hash = $xorShift(31);
        });
        $define(formula, hash, () -> {
            hash = hash.mul(DefaultHash.SEED_FACTOR)
                    .add(DefaultHash.SEED_OFFSET)
                    .add(word);
            $mix(hash);
            // #if key=Int128
            hash = hash.add(high);
            $mix(hash);
            // #end
        });
        // #end

        // #if function=Xxh64
        $define(addLong, next, () -> {
            hash = hash.lanewise(XOR, $rotate(next.mul(Xxh64.PRIME_2), 31).mul(Xxh64.PRIME_1));
            hash = $rotate(hash, 27).mul(Xxh64.PRIME_1).add(Xxh64.PRIME_4);
        });
        $define(formula, hash, () -> {
            // #if key=Int
            hash = hash.add(Xxh64.PRIME_5 + 4).lanewise(XOR, $lowHalf(word).mul(Xxh64.PRIME_1));
            hash = $rotate(hash, 23).mul(Xxh64.PRIME_2).add(Xxh64.PRIME_3);
            // #end
            // #if key=Long
            hash = hash.add(Xxh64.PRIME_5 + 8);
            $addLong(word);
            // #end
            // #if key=Int128
            hash = hash.add(Xxh64.PRIME_5 + 16);
            $addLong(word);
            $addLong(high);
            // #end
            hash = $xorShift(33).mul(Xxh64.PRIME_2);
            hash = $xorShift(29).mul(Xxh64.PRIME_3);
            hash = $xorShift(32);
        });
        // #end

        // #if function=Xxh3
        $define(swapBytes, vector, vector.lanewise(VectorOperators.REVERSE_BYTES));
        $define(of4To8, length, () -> {
            hash = hash.lanewise(XOR, $swapBytes($lowHalf(hash)));
            hash = word.lanewise(XOR, $broadcast(Xxh3.FLIP_4_TO_8).sub(hash));
            hash = hash.lanewise(XOR, $rotate(hash, 49))
                    .lanewise(XOR, $rotate(hash, 24))
                    .mul(Xxh3.FACTOR_4_TO_8);
            hash = hash.lanewise(XOR, hash.lanewise(LSHR, 35).add(length)).mul(Xxh3.FACTOR_4_TO_8);
            hash = $xorShift(28);
        });
        $define(formula, hash, () -> {
            // #if key=Int
            word = $lowHalf(word).or(word.lanewise(VectorOperators.LSHL, 32));
            $of4To8(4);
            // #end
            // #if key=Long
            word = $rotate(word, 32);
            $of4To8(8);
            // #end
            // #if key=Int128
            word = word.lanewise(XOR, hash.add(Xxh3.FLIP_LOW));
            high = high.lanewise(XOR, $broadcast(Xxh3.FLIP_HIGH).sub(hash));
            // Lanes have no 128-bit product. It is put together from those of their halves.
            LongVector least = $lowHalf(word).mul($lowHalf(high));
            LongVector cross = $highHalf(word).mul($lowHalf(high)).add($highHalf(least));
            LongVector middle = $lowHalf(word).mul($highHalf(high)).add($lowHalf(cross));
            LongVector upper =
                    $highHalf(word).mul($highHalf(high)).add($highHalf(cross)).add($highHalf(middle));
            LongVector lower = middle.lanewise(VectorOperators.LSHL, 32).or($lowHalf(least));
            hash = $swapBytes(word).add(16).add(high).add(lower.lanewise(XOR, upper));
            hash = $xorShift(37).mul(Xxh3.FINAL_FACTOR);
            hash = $xorShift(32);
            // #end
        });
        // #end

        $define(absorb, row, () -> {
            // #if key=Int128
            LongVector front = $load(keys, 2 * row);
            LongVector back = $load(keys, 2 * row + LANES);
            LongVector word = EVEN.selectFrom(front, back);
            LongVector high = ODD.selectFrom(front, back);
            // #else
            LongVector word = $loadWide$key$(keys, row);
            // #end
            $formula(hash);
        });
    }

    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        $Vector$ seeds = $broadcast($narrow$seed);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = seeds;
            $absorb(first + i);
            $store(hashes, at + i, hash);
        }
        super.hash(keys, first + i, count - i, seed, hashes, at + i);
    }

    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = $load(hashes, at + i);
            $absorb(first + i);
            $store(hashes, at + i, hash);
        }
        super.chain(keys, first + i, count - i, hashes, at + i);
    }
}
