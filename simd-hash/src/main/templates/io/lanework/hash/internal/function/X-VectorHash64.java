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
        $define(xorShift, hash, bits, hash.lanewise(XOR, hash.lanewise(LSHR, bits)));
        $define(rotate, vector, bits, vector.lanewise(VectorOperators.ROL, bits));
        $define(lowHalf, vector, vector.and(0xFFFFFFFFL));
        $define(highHalf, vector, vector.lanewise(LSHR, 32));

        // #if function=DefaultHash
        $define(mix, hash, () -> {
            hash = $xorShift(hash, 30).mul(DefaultHash.FACTOR_1);
            hash = $xorShift(hash, 27).mul(DefaultHash.FACTOR_2);
            hash = $xorShift(hash, 31);
        });
        $define(formula, hash, word, high, () -> {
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
        $define(addLong, hash, next, () -> {
            hash = hash.lanewise(XOR, $rotate(next.mul(Xxh64.PRIME_2), 31).mul(Xxh64.PRIME_1));
            hash = $rotate(hash, 27).mul(Xxh64.PRIME_1).add(Xxh64.PRIME_4);
        });
        $define(formula, hash, word, high, () -> {
            // #if key=Int
            hash = hash.add(Xxh64.PRIME_5 + 4).lanewise(XOR, $lowHalf(word).mul(Xxh64.PRIME_1));
            hash = $rotate(hash, 23).mul(Xxh64.PRIME_2).add(Xxh64.PRIME_3);
            // #end
            // #if key=Long
            hash = hash.add(Xxh64.PRIME_5 + 8);
            $addLong(hash, word);
            // #end
            // #if key=Int128
            hash = hash.add(Xxh64.PRIME_5 + 16);
            $addLong(hash, word);
            $addLong(hash, high);
            // #end
            hash = $xorShift(hash, 33).mul(Xxh64.PRIME_2);
            hash = $xorShift(hash, 29).mul(Xxh64.PRIME_3);
            hash = $xorShift(hash, 32);
        });
        // #end

        // #if function=Xxh3
        $define(swapBytes, vector, vector.lanewise(VectorOperators.REVERSE_BYTES));
        $define(of4To8, hash, word, length, () -> {
            hash = hash.lanewise(XOR, $swapBytes($lowHalf(hash)));
            hash = word.lanewise(XOR, $broadcast(Xxh3.FLIP_4_TO_8).sub(hash));
            hash = hash.lanewise(XOR, $rotate(hash, 49))
                    .lanewise(XOR, $rotate(hash, 24))
                    .mul(Xxh3.FACTOR_4_TO_8);
            hash = hash.lanewise(XOR, hash.lanewise(LSHR, 35).add(length)).mul(Xxh3.FACTOR_4_TO_8);
            hash = $xorShift(hash, 28);
        });
        $define(formula, hash, word, high, () -> {
            // #if key=Int
            word = $lowHalf(word).or(word.lanewise(VectorOperators.LSHL, 32));
            $of4To8(hash, word, 4);
            // #end
            // #if key=Long
            word = $rotate(word, 32);
            $of4To8(hash, word, 8);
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
            hash = $xorShift(hash, 37).mul(Xxh3.FINAL_FACTOR);
            hash = $xorShift(hash, 32);
            // #end
        });
        // #end

        $define(absorb, hash, keys, row, () -> {
            // #if key=Int128
            LongVector front = $load(keys, 2 * row);
            LongVector back = $load(keys, 2 * row + LANES);
            LongVector word = EVEN.selectFrom(front, back);
            LongVector high = ODD.selectFrom(front, back);
            $formula(hash, word, high);
            // #else
            LongVector word = $loadWide$key$(keys, row);
            $formula(hash, word, null);
            // #end
        });
    }

    // #include WordLoops.macros
}
