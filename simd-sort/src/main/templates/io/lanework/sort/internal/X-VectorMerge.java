// #variants type=int,long bits=128,256,512
package io.lanework.sort.internal;

/** The vector {@link MergeKernel} for bare $type$ keys, on $bits$-bit vectors. */
final class Vector$Type$Merge$bits$ extends $Type$Merge0 {
    private static final int LANES = $SPECIES$.length();
    private static final VectorShuffle<$Box$> REVERSE = VectorShuffle.iota($SPECIES$, LANES - 1, -1, true);

    /** With four vectors, the network takes about as long as the chain from one step's loads to the next. */
    private static final int STEP = 4 * LANES;

    @Override
    public void steps(RunCursor left, RunCursor right, RunCursor out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.asNative($run$.keys);
        long $run$At = $run$.at;
        long $run$Last = $run$.end - STEP;
        // #end
        for (; ((leftLast - leftAt) | (rightLast - rightAt) | (outLast - outAt)) >= 0; outAt += STEP) {
            int fromRight = 0;
            // #for i<4
            $Vector$ left$i$ = $load(leftKeys, leftAt + $i$ * LANES);
            $Vector$ right$i$ = $load(rightKeys, rightAt + (3 - $i$) * LANES).rearrange(REVERSE);
            $Vector$ v$i$ = left$i$.min(right$i$);
            fromRight += left$i$.compare(VectorOperators.GT, right$i$).trueCount();
            // #end
            leftAt += STEP - fromRight;
            rightAt += fromRight;
            $bitonicNetwork(4);
            // #for i<4
            $store(outKeys, outAt + $i$ * LANES, v$i$);
            // #end
        }
        // #for run=left,right,out
        $run$.at = $run$At;
        // #end
    }
}
