// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link MergeKernel} for $type$ keys. */
class $Type$Merge implements MergeKernel {
    static final Twins<MergeKernel> TWINS = new Twins<>(
            "$type$ merge",
            new $Type$Merge(),
            () -> switch (Species.BITS) {
                case 512 -> new Vector$Type$Merge512();
                case 256 -> new Vector$Type$Merge256();
                default -> new Vector$Type$Merge128();
            },
            (kernel, random, spare, count) -> MergeKernel.drill(kernel, random, spare, count, $bytes$),
            Need.LONG_SHUFFLES);

    // #for With=,WithPayloads
    @Override
    public void steps$With$(Run left, Run right, Run out) {
        singly$With$(left, right, out);
    }

    @Override
    public final void singly$With$(Run left, Run right, Run out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.pin($run$.keys);
        // #if With=WithPayloads
        MemorySegment $run$Payloads = Segments.pin($run$.payloads);
        // #end
        long $run$At = $run$.at;
        // #end
        for (; leftAt < left.end && rightAt < right.end && outAt < out.end; outAt++) {
            $type$ leftKey = $get(leftKeys, leftAt);
            $type$ rightKey = $get(rightKeys, rightAt);
            int fromLeft = leftKey <= rightKey ? 1 : 0;
            $set(outKeys, outAt, Math.min(leftKey, rightKey));
            // #if With=WithPayloads
            $setInt(
                    outPayloads,
                    outAt,
                    $getInt(leftPayloads, leftAt) & -fromLeft | $getInt(rightPayloads, rightAt) & fromLeft - 1);
            // #end
            leftAt += fromLeft;
            rightAt += 1 - fromLeft;
        }
        // #for run=left,right,out
        $run$.at = $run$At;
        // #end
    }

    // #end
    @Override
    public void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out) {
        $pin(keys, out);
        long left = first;
        long leftLast = first + length - 1;
        for (long i = 0; i < length; i++) {
            $type$ low = $get(keys, left);
            $type$ otherLow = $get(keys, 2 * first + length + i - left);
            $set(out, first + i, Math.min(low, otherLow));
            left += low <= otherLow ? 1 : 0;
            $type$ high = $get(keys, leftLast);
            $type$ otherHigh = $get(keys, 2 * first + 3 * length - 2 - i - leftLast);
            $set(out, first + 2 * length - 1 - i, Math.max(high, otherHigh));
            leftLast -= high > otherHigh ? 1 : 0;
        }
    }

    @Override
    public void find(Run distinct, MemorySegment keys, long first, int count, int[] indexes) {
        findFrom(0, distinct, keys, first, count, indexes);
    }

    static void findFrom(int from, Run distinct, MemorySegment keys, long first, int count, int[] indexes) {
        MemorySegment known = Segments.pin(distinct.keys);
        $pin(keys);
        long at = distinct.at;
        for (int i = from; i < count; i++) {
            $type$ key = $get(keys, first + i);
            while (at < distinct.end && $get(known, at) < key) {
                at++;
            }
            indexes[i] = at < distinct.end && $get(known, at) == key ? (int) at : -1;
        }
        distinct.at = at;
    }

    /** See {@link SortedKeys#distinct}. */
    static int distinct(MemorySegment keys, int count, MemorySegment starts) {
        $pin(keys, starts);
        int distinct = 0;
        $type$ previous = count == 0 ? 0 : ~$get(keys, 0);
        for (int i = 0; i < count; i++) {
            $type$ key = $get(keys, i);
            $set(keys, distinct, key);
            $setInt(starts, distinct, i);
            distinct += key != previous ? 1 : 0;
            previous = key;
        }
        $setInt(starts, distinct, count);
        return distinct;
    }
}
