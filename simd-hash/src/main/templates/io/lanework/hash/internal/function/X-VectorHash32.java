// #variants type=int function=Murmur3,Murmur2 key=Int,Long,Int128
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

/** The vector {@link WordKernel} of {@link $function$}. Wide keys are dealt into one vector for each of their ints. */
final class Vector$function$Of$key$s extends $function$Of$key$s {
    private static final int LANES = Species.INTS.length();

    // #if key=Long,Int128
    private static final IntVector EVEN = IntVector.zero(Species.INTS).addIndex(2);
    private static final IntVector ODD = EVEN.add(1);
    // #end

    static {
        $define(xorShift, vector, bits, vector.lanewise(XOR, vector.lanewise(LSHR, bits)));

        // #if function=Murmur3
        $define(start, length, () -> {});
        $define(add, word, () -> {
            IntVector scrambled =
                    word.mul(Murmur3.FACTOR_1).lanewise(VectorOperators.ROL, 15).mul(Murmur3.FACTOR_2);
            hash = hash.lanewise(XOR, scrambled).lanewise(VectorOperators.ROL, 13);
            hash = hash.lanewise(VectorOperators.LSHL, 2).add(hash).add(Murmur3.OFFSET);
        });
        $define(addNumber, low, high, () -> {
            $add(low);
            $add(high);
        });
        $define(finish, length, () -> {
            hash = hash.lanewise(XOR, length);
            hash = $xorShift(hash, 16).mul(Murmur3.FINAL_1);
            hash = $xorShift(hash, 13).mul(Murmur3.FINAL_2);
            hash = $xorShift(hash, 16);
        });
        // #else
        $define(start, length, () -> {
            hash = hash.lanewise(XOR, length);
        });
        $define(add, word, () -> {
            IntVector scrambled = word.mul(Murmur2.FACTOR);
            hash = hash.mul(Murmur2.FACTOR)
                    .lanewise(XOR, $xorShift(scrambled, 24).mul(Murmur2.FACTOR));
        });
        $define(addNumber, low, high, () -> {
            $add(high.lanewise(VectorOperators.REVERSE_BYTES));
            $add(low.lanewise(VectorOperators.REVERSE_BYTES));
        });
        $define(finish, length, () -> {
            hash = $xorShift(hash, 13).mul(Murmur2.FACTOR);
            hash = $xorShift(hash, 15);
        });
        // #end

        $define(absorb, row, () -> {
            // #if key=Int
            $start(4);
            // #if function=Murmur3
            $add($load(keys, row));
            // #else
            $add($load(keys, row).lanewise(VectorOperators.REVERSE_BYTES));
            // #end
            $finish(4);
            // #end
            // #if key=Long
            IntVector front = $load(keys, 2 * row);
            IntVector back = $load(keys, 2 * row + LANES);
            $start(8);
            $addNumber(EVEN.selectFrom(front, back), ODD.selectFrom(front, back));
            $finish(8);
            // #end
            // #if key=Int128
            // #for part<4
            IntVector part$part$ = $load(keys, 4 * row + $part$ * LANES);
            // #end
            IntVector frontEvens = EVEN.selectFrom(part0, part1);
            IntVector frontOdds = ODD.selectFrom(part0, part1);
            IntVector backEvens = EVEN.selectFrom(part2, part3);
            IntVector backOdds = ODD.selectFrom(part2, part3);
            $start(16);
            $add(EVEN.selectFrom(frontEvens, backEvens));
            $add(EVEN.selectFrom(frontOdds, backOdds));
            $add(ODD.selectFrom(frontEvens, backEvens));
            $add(ODD.selectFrom(frontOdds, backOdds));
            $finish(16);
            // #end
        });
    }

    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        $pin(keys, hashes);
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
        $pin(keys, hashes);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = $load(hashes, at + i);
            $absorb(first + i);
            $store(hashes, at + i, hash);
        }
        super.chain(keys, first + i, count - i, hashes, at + i);
    }
}
