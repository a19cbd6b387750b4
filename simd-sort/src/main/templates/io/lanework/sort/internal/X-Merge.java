// #variants type=int,long payload=0,4,8
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link MergeKernel} for $type$ keys with $payload$ bytes of payload. */
class $Type$Merge$payload$ implements MergeKernel {
    static final KernelDispatch<MergeKernel> DISPATCH = new KernelDispatch<>(
            "$type$ merge with $payload$ bytes of payload",
            new $Type$Merge$payload$(),
            $Type$Merge$payload$::vectorTwin,
            MergeKernel::warmUp,
            CpuFeature.$SLOT$_SHUFFLES);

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
    public void steps(RunCursor left, RunCursor right, RunCursor out) {
        singly(left, right, out);
    }

    @Override
    public final void singly(RunCursor left, RunCursor right, RunCursor out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.asNative($run$.keys);
        // #if payload=4,8
        MemorySegment $run$Payloads = Segments.asNative($run$.payloads);
        // #end
        long $run$At = $run$.at;
        // #end
        for (; leftAt < left.end && rightAt < right.end && outAt < out.end; outAt++) {
            $type$ leftKey = $get(leftKeys, leftAt);
            $type$ rightKey = $get(rightKeys, rightAt);
            int fromLeft = leftKey <= rightKey ? 1 : 0;
            $set(outKeys, outAt, (leftKey & -fromLeft) | (rightKey & (fromLeft - 1)));
            // #if payload=4,8
            var ifLeft = $get$Payload$(leftPayloads, leftAt) & -fromLeft;
            var ifRight = $get$Payload$(rightPayloads, rightAt) & (fromLeft - 1);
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
