// #variants type=int,long
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The vector {@link Scan} of $type$s. */
final class Vector$Type$Scan extends $Type$Scan {
    private static final int LANES = $SPECIES$.length();
    private static final $Vector$ IOTA = $Vector$.zero($SPECIES$).addIndex(1);

    // Three ways to say "the lanes n back", reaching into the previous vector. AVX-512 uses the first alone.
    // #for n=1,2,4,8
    private static final $Vector$ BACK_$n$ = IOTA.add(LANES - $n$);
    private static final VectorMask<$Box$> LAST_$n$ = IOTA.compare(VectorOperators.GE, LANES - $n$);
    private static final VectorShuffle<$Box$> ROTATE_$n$ = VectorShuffle.iota($SPECIES$, -$n$, 1, true);
    // #end

    /** The values before each lane that unaligned loads add up. Those cost less than the shuffles of narrow vectors. */
    private static final int LOADED = Species.BITS == 512 ? 1 : Math.min(LANES, 4);

    // #for kind=inclusive,exclusive
    /**
     * Doubles a sliding window until each lane holds the sum of the last LANES values. Adding that to the sums one
     * vector back gives the new sums, so the loop carries a single addition and broadcasts nothing.
     */
    @Override
    public long $kind$(MemorySegment values, long first, int count, long carry, MemorySegment sums, long at) {
        if (count < 2 * LANES) {
            return super.$kind$(values, first, count, carry, sums, at);
        }
        $standAlone();
        $asNative(values, sums);
        $Vector$ total = $broadcast($narrow$carry);
        // #for n=1,2,4,8
        $Vector$ previous$n$ = $broadcast(0);
        // #end
        $Vector$ next = $load(values, first);
        $Vector$ nextWindow = next;
        // #for n=1,2
        if (LOADED > $n$) {
            nextWindow = $carried(
                    nextWindow.add(nextWindow.blend(previous$n$, LAST_$n$).rearrange(ROTATE_$n$)));
        }
        // #end
        int i = 0;
        for (int end = (count & -LANES) - LANES; i < end; i += LANES) {
            $Vector$ window = nextWindow;
            // #if kind=exclusive
            $Vector$ value = next;
            // #end
            next = $load(values, first + i + LANES); // before the store, which may be in place
            nextWindow = next;
            // #for back=1,2,3
            if (LOADED > $back$) {
                nextWindow = $carried(nextWindow.add($load(values, first + i + LANES - $back$)));
            }
            // #end
            // #for n=1,2,4,8
            if (LANES > $n$ && LOADED <= $n$) {
                $Vector$ back = Species.BITS == 512
                        ? BACK_$n$.selectFrom(previous$n$, window)
                        : window.blend(previous$n$, LAST_$n$).rearrange(ROTATE_$n$);
                previous$n$ = $carried(window);
                window = window.add(back);
            }
            // #end
            total = $carried(total.add(window));
            // #if kind=inclusive
            $store(sums, at + i, total);
            // #else
            $store(sums, at + i, total.sub(value));
            // #end
        }
        return super.$kind$(values, first + i, count - i, total.lane(LANES - 1), sums, at + i);
    }

    // #end

    @Override
    public void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        $asNative(others, out);
        int whole = count & -Long.SIZE;
        for (int i = 0; i < whole; i += LANES) {
            long word = present[i >>> 6] >>> i;
            $store(out, at + i, $load(others, i).blend($load(out, at + i), $mask(word)));
        }
        replaceFrom(whole, present, count, others, out, at);
    }
}
