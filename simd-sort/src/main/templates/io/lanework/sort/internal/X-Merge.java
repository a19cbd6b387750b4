// #variants type=int,long payload=0,4,8
package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link MergeKernel} for $type$ keys with $payload$ bytes of payload. */
class $Type$Merge$payload$ implements MergeKernel {
    static final Twins<MergeKernel> TWINS = new Twins<>(
            "$type$ merge with $payload$ bytes of payload",
            new $Type$Merge$payload$(),
            $Type$Merge$payload$::vectorTwin,
            MergeKernel::drill,
            Need.$SLOT$_SHUFFLES);

    private static MergeKernel vectorTwin() {
        // #if payload=0
        return switch (Species.BITS) {
            case 512 -> new Vector$Type$Merge512();
            case 256 -> new Vector$Type$Merge256();
            default -> new Vector$Type$Merge128();
        };
        // #else
        return new $Type$MergePath$payload$();
        // #end
    }

    @Override
    public void steps(Run left, Run right, Run out) {
        singly(left, right, out);
    }

    @Override
    public final void singly(Run left, Run right, Run out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.pin($run$.keys);
        // #if payload=4,8
        MemorySegment $run$Payloads = Segments.pin($run$.payloads);
        // #end
        long $run$At = $run$.at;
        // #end
        for (; leftAt < left.end && rightAt < right.end && outAt < out.end; outAt++) {
            $type$ leftKey = $get(leftKeys, leftAt);
            $type$ rightKey = $get(rightKeys, rightAt);
            int fromLeft = leftKey <= rightKey ? 1 : 0;
            $set(outKeys, outAt, leftKey & -fromLeft | rightKey & fromLeft - 1);
            // #if payload=4,8
            var ifLeft = $get$Payload$(leftPayloads, leftAt) & -fromLeft;
            var ifRight = $get$Payload$(rightPayloads, rightAt) & fromLeft - 1;
            $set$Payload$(outPayloads, outAt, ifLeft | ifRight);
            // #end
            leftAt += fromLeft;
            rightAt += 1 - fromLeft;
        }
        // #for run=left,right,out
        $run$.at = $run$At;
        // #end
    }
}
