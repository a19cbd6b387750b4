// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The vector {@link SearchKernel} for $type$ keys. */
final class Vector$Type$Search extends $Type$Search {
    private static final int LANES = $SPECIES$.length();

    @Override
    public int countRepeats(MemorySegment keys, int from, int to) {
        $asNative(keys);
        int repeats = 0;
        int i = from;
        for (int last = to - LANES; i <= last; i += LANES) {
            repeats += $load(keys, i).eq($load(keys, i - 1)).trueCount();
        }
        return repeats + super.countRepeats(keys, i, to);
    }

    /** Searches a vector of the run for a vector of keys at once, by bisecting with shuffles. */
    @Override
    public void find(RunCursor distinct, MemorySegment keys, long first, int count, int[] indexes) {
        MemorySegment known = Segments.asNative(distinct.keys);
        $asNative(keys);
        long at = distinct.at;
        long lastAt = distinct.end - LANES;
        $Vector$ none = $broadcast(-1);
        $Vector$ found = none;
        int i = 0;
        long matchedFrom = at;
        while (i + LANES <= count && at <= lastAt) {
            $Vector$ wanted = $load(keys, first + i);
            $Vector$ window = $load(known, at);
            $Vector$ lane = $broadcast(0);
            // #for step=8,4,2,1
            if (LANES > $step$) {
                lane = lane.blend(
                        lane.add($step$),
                        lane.add($step$ - 1).selectFrom(window).lt(wanted));
            }
            // #end
            found = $carried(
                    found.blend(lane.add($narrow$at), lane.selectFrom(window).eq(wanted)));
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
