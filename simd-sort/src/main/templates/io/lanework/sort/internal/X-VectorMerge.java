// #variants type=int,long bits=128,256,512
package io.lanework.sort.internal;

/** The vector {@link MergeKernel} for $type$ keys, on $bits$-bit vectors. */
final class Vector$Type$Merge$bits$ extends $Type$Merge {
    private static final int LANES = $SPECIES$.length();
    private static final VectorShuffle<$Box$> REVERSE = VectorShuffle.iota($SPECIES$, LANES - 1, -1, true);

    /** With four vectors, the network takes about as long as the chain from one step's loads to the next. */
    private static final int STEP = 4 * LANES;

    private static final int WIDE_LANES = Species.LONGS.length();
    private static final int WIDE_STEP = 2 * WIDE_LANES;
    private static final VectorShuffle<Long> WIDE_REVERSE = VectorShuffle.iota(Species.LONGS, WIDE_LANES - 1, -1, true);

    /** A tag is a payload under its place in the step, which breaks ties and so keeps the merge stable. */
    private static final LongVector PLACES =
            LongVector.zero(Species.LONGS).addIndex(1).mul(1L << 32);

    @Override
    public void steps(Run left, Run right, Run out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.pin($run$.keys);
        long $run$At = $run$.at;
        long $run$Last = $run$.end - STEP;
        // #end
        for (; (leftLast - leftAt | rightLast - rightAt | outLast - outAt) >= 0; outAt += STEP) {
            // #for i<4
            $Vector$ left$i$ = $load(leftKeys, leftAt + $i$ * LANES);
            $Vector$ right$i$ = $load(rightKeys, rightAt + (3 - $i$) * LANES).rearrange(REVERSE);
            $Vector$ v$i$ = left$i$.min(right$i$);
            // #end
            int fromRight = (right0.lt(left0).trueCount() + right1.lt(left1).trueCount())
                    + (right2.lt(left2).trueCount() + right3.lt(left3).trueCount());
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

    @Override
    public void stepsWithPayloads(Run left, Run right, Run out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.pin($run$.keys);
        MemorySegment $run$Payloads = Segments.pin($run$.payloads);
        long $run$At = $run$.at;
        long $run$Last = $run$.end - WIDE_STEP;
        // #end
        for (; (leftLast - leftAt | rightLast - rightAt | outLast - outAt) >= 0; outAt += WIDE_STEP) {
            // #for i<2
            long mirrored$i$ = rightAt + (1 - $i$) * WIDE_LANES;
            LongVector left$i$ = $loadWide(leftKeys, leftAt + $i$ * WIDE_LANES);
            LongVector right$i$ = $loadWide(rightKeys, mirrored$i$).rearrange(WIDE_REVERSE);
            LongVector leftTags$i$ = $loadWideInt(leftPayloads, leftAt + $i$ * WIDE_LANES)
                    .and(0xFFFFFFFFL)
                    .or(PLACES.add($i$L * WIDE_LANES << 32));
            LongVector rightTags$i$ = $loadWideInt(rightPayloads, mirrored$i$)
                    .and(0xFFFFFFFFL)
                    .or(PLACES.add((3L - $i$) * WIDE_LANES << 32))
                    .rearrange(WIDE_REVERSE);
            VectorMask<Long> fromRight$i$ = right$i$.lt(left$i$);
            LongVector v$i$ = left$i$.min(right$i$);
            LongVector t$i$ = leftTags$i$.blend(rightTags$i$, fromRight$i$);
            // #end
            int fromRight = fromRight0.trueCount() + fromRight1.trueCount();
            leftAt += WIDE_STEP - fromRight;
            rightAt += fromRight;
            $taggedBitonicNetwork(2);
            // #for i<2
            $storeWide(outKeys, outAt + $i$ * WIDE_LANES, v$i$);
            $storeWideInt(outPayloads, outAt + $i$ * WIDE_LANES, t$i$);
            // #end
        }
        // #for run=left,right,out
        $run$.at = $run$At;
        // #end
    }

    @Override
    public void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out) {
        if (length < STEP) {
            super.mergeHalves(keys, first, length, out);
            return;
        }
        $pin(keys, out);
        long lowLeft = first;
        long lowRight = first + length;
        long highLeft = first + length - STEP;
        long highRight = first + 2 * length - STEP;
        for (long low = first, high = highRight; low < high; low += STEP, high -= STEP) {
            // #for end=low,high
            {
                // #for i<4
                $Vector$ left$i$ = $load(keys, $end$Left + $i$ * LANES);
                $Vector$ right$i$ = $load(keys, $end$Right + (3 - $i$) * LANES).rearrange(REVERSE);
                // #if end=low
                $Vector$ v$i$ = left$i$.min(right$i$);
                // #else
                $Vector$ v$i$ = left$i$.max(right$i$);
                // #end
                // #end
                int rightIsLess = (right0.lt(left0).trueCount()
                                + right1.lt(left1).trueCount())
                        + (right2.lt(left2).trueCount() + right3.lt(left3).trueCount());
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

    /** Searches a vector of the run for a vector of keys at once, by bisecting with shuffles. */
    @Override
    public void find(Run distinct, MemorySegment keys, long first, int count, int[] indexes) {
        MemorySegment known = Segments.pin(distinct.keys);
        $pin(keys);
        long at = distinct.at;
        long lastAt = distinct.end - LANES;
        $Vector$ none = $Vector$.broadcast($SPECIES$, -1);
        $Vector$ found = none;
        int i = 0;
        long matchedFrom = at;
        while (i + LANES <= count && at <= lastAt) {
            $Vector$ wanted = $load(keys, first + i);
            $Vector$ window = $load(known, at);
            $Vector$ lane = $Vector$.zero($SPECIES$);
            // #for step=8,4,2,1
            if (LANES > $step$) {
                lane = lane.blend(
                        lane.add($step$),
                        lane.add($step$ - 1).selectFrom(window).lt(wanted));
            }
            // #end
            found = found.blend(lane.add($narrow$at), lane.selectFrom(window).eq(wanted));
            if ($get(known, at + LANES - 1) < $get(keys, first + i + LANES - 1)) {
                at += LANES;
            } else {
                $toInts(found).intoArray(indexes, i);
                found = none;
                i += LANES;
                matchedFrom = at;
            }
        }
        distinct.at = matchedFrom;
        findFrom(i, distinct, keys, first, count, indexes);
    }
}
