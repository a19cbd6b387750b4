// #variants type=int function=Murmur3,Murmur2 key=Int,Long,Int128
package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.VectorOperators;

/** The vector {@link WordKernel} of {@link $function$}, a row to a lane. Wide keys are dealt into one vector for each of their ints. */
final class Vector$function$Of$key$s extends $function$Of$key$s {
    private static final int LANES = Species.INTS.length();

    // #if key=Long,Int128
    private static final IntVector EVEN = IntVector.zero(Species.INTS).addIndex(2);
    private static final IntVector ODD = EVEN.add(1);
    // #end
    // #if key=Int128

    /** The lanes of the first two ints in every four, and of the last two. */
    private static final IntVector HALF_0 =
            EVEN.sub(IntVector.zero(Species.INTS).addIndex(1).and(1));

    private static final IntVector HALF_1 = HALF_0.add(2);
    // #end

    // #include Murmur.macros

    // #if key=Int,Long
    static {
        // Kafka's Murmur2 takes a number with its most significant byte first.
        $define(bigEndian, ints, ints.lanewise(VectorOperators.REVERSE_BYTES));
        $define(absorb, hash, keys, row, () -> {
            // #if key=Int
            $start(hash, 4);
            // #if function=Murmur3
            $add(hash, $load(keys, row));
            // #else
            $add(hash, $bigEndian($load(keys, row)));
            // #end
            $finish(hash, 4);
            // #else
            IntVector front = $load(keys, 2 * row);
            IntVector back = $load(keys, 2 * row + LANES);
            $start(hash, 8);
            // #if function=Murmur3
            $add(hash, EVEN.selectFrom(front, back));
            $add(hash, ODD.selectFrom(front, back));
            // #else
            $add(hash, $bigEndian(ODD.selectFrom(front, back)));
            $add(hash, $bigEndian(EVEN.selectFrom(front, back)));
            // #end
            $finish(hash, 8);
            // #end
        });
    }

    // #include WordLoops.macros
    // #else
    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        WordKernel.fill(seed, Integer.BYTES, count, hashes, at);
        chain(keys, first, count, hashes, at);
    }

    /** Takes three loops, since one would pass the size up to which C2 inlines eagerly. */
    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        int whole = count & -LANES;
        addHalf0(keys, first, whole, hashes, at);
        addHalf1(keys, first, whole, hashes, at);
        finish(whole, hashes, at);
        super.chain(keys, first + whole, count - whole, hashes, at + whole);
    }

    // #for half<2
    private static void addHalf$half$(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        for (int i = 0; i < count; i += LANES) {
            long index = 4 * (first + i);
            IntVector front = HALF_$half$.selectFrom($load(keys, index), $load(keys, index + LANES));
            IntVector back = HALF_$half$.selectFrom($load(keys, index + 2 * LANES), $load(keys, index + 3 * LANES));
            IntVector hash = $load(hashes, at + i);
            // #if half=0
            $start(hash, 16);
            // #end
            $add(hash, EVEN.selectFrom(front, back));
            $add(hash, ODD.selectFrom(front, back));
            $store(hashes, at + i, hash);
        }
    }

    // #end
    private static void finish(int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            $finish(hash, 16);
            $store(hashes, at + i, hash);
        }
    }
    // #end
}
