// #variants type=int,long bits=128,256,512
package io.lanework.sort.internal;

/** The vector {@link BlockKernel} for $type$ keys, on $bits$-bit vectors. Its merge steps are as in {@link MergeKernel}. */
final class Vector$Type$Blocks$bits$ extends $Type$Blocks {
    private static final int LANES = $SPECIES$.length();
    private static final VectorShuffle<$Box$> REVERSE = VectorShuffle.iota($SPECIES$, LANES - 1, -1, true);
    private static final int STEP = 4 * LANES;

    @Override
    public void sortSmall(MemorySegment keys, long from, long to, int size) {
        long rest = switch (size) {
            // #for size=$blockSizes$
            case $size$ -> sortEach$size$(keys, from, to);
            // #end
            default -> from;
        };
        super.sortSmall(keys, rest, to, size);
    }

    // #for size=$blockSizes$
    private static long sortEach$size$(MemorySegment keys, long from, long to) {
        $asNative(keys);
        for (; from + 2 * LANES <= to; from += 2 * LANES) {
            $Vector$ v0 = $load(keys, from);
            $Vector$ v1 = $load(keys, from + LANES);
            $blockNetworks(2, $size$);
            $store(keys, from, v0);
            $store(keys, from + LANES, v1);
        }
        return from;
    }

    // #end
    @Override
    public void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out) {
        if (length < STEP) {
            super.mergeHalves(keys, first, length, out);
            return;
        }
        $asNative(keys, out);
        long lowLeft = first;
        long lowRight = first + length;
        long highLeft = first + length - STEP;
        long highRight = first + 2 * length - STEP;
        for (long low = first, high = highRight; low < high; low += STEP, high -= STEP) {
            // #for end=low,high
            {
                int rightIsLess = 0;
                // #for i<4
                $Vector$ left$i$ = $load(keys, $end$Left + $i$ * LANES);
                $Vector$ right$i$ = $load(keys, $end$Right + (3 - $i$) * LANES).rearrange(REVERSE);
                rightIsLess += left$i$.compare(VectorOperators.GT, right$i$).trueCount();
                // #if end=low
                $Vector$ v$i$ = left$i$.min(right$i$);
                // #else
                $Vector$ v$i$ = left$i$.max(right$i$);
                // #end
                // #end
                // #if end=low
                lowLeft += STEP - rightIsLess;
                lowRight += rightIsLess;
                // #else
                highLeft -= rightIsLess;
                highRight -= STEP - rightIsLess;
                // #end
                $bitonicNetwork(4);
                // #for i<4
                $store(out, $end$ + $i$ * LANES, v$i$);
                // #end
            }
            // #end
        }
    }
}
