// #variants type=int,long
package io.lanework.sort.internal;

/** The vector {@link SearchKernel} for $type$ keys. */
final class Vector$Type$Search extends $Type$Search {
    private static final int LANES = $SPECIES$.length();

    @Override
    public int distinct(MemorySegment keys, int from, int to, int kept, MemorySegment starts) {
        $asNative(keys, starts);
        $Vector$ lane = $broadcast(0).addIndex(1);
        for (; from <= to - LANES; from += LANES) {
            $Vector$ next = $load(keys, from);
            VectorMask<$Box$> fresh = next.compare(VectorOperators.NE, $load(keys, from - 1));
            int freshCount = fresh.trueCount();
            if (freshCount == LANES && kept == from) { // no duplicate yet, so every key stays where it is
                $toInts(lane.add(from)).intoMemorySegment(starts, 4L * kept, Segments.ORDER);
                kept += LANES;
                continue;
            }
            // Spare lanes keep their keys, so that the store changes the last key only to itself.
            VectorMask<$Box$> filled = lane.compare(VectorOperators.LT, freshCount);
            $store(keys, kept, next.blend(next.compress(fresh), filled));
            $toInts(lane.add(from).compress(fresh)).intoMemorySegment(starts, 4L * kept, Segments.ORDER);
            kept += freshCount;
        }
        return super.distinct(keys, from, to, kept, starts);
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
