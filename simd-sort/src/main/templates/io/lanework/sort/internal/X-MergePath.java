// #variants type=int,long payload=4,8
package io.lanework.sort.internal;

/**
 * The vector {@link MergeKernel} for $type$ keys with $payload$ bytes of payload. A network would not be stable, so each
 * lane k of the output bisects for the number i of left keys that come before it. It then takes the lesser of left key i
 * and right key k - i.
 */
final class $Type$MergePath$payload$ extends $Type$Merge$payload$ {
    private static final int LANES = Species.$SLOT$S.length();

    /** One comparison after the other would leave the vector units waiting for each step's loads. */
    private static final int STEP = 2 * LANES;

    static {
        // #if Slot=Int
        $define(keysAt, segment, index, $load(segment, index));
        $define(payloadsAt, segment, index, $load(segment, index));
        $define(putKeys, segment, index, vector, $store(segment, index, vector));
        $define(putPayloads, segment, index, vector, $store(segment, index, vector));
        // #else
        $define(keysAt, segment, index, $loadWide(segment, index));
        $define(payloadsAt, segment, index, $loadWide$Payload$(segment, index));
        $define(putKeys, segment, index, vector, $storeWide(segment, index, vector));
        $define(putPayloads, segment, index, vector, $storeWide$Payload$(segment, index, vector));
        // #end
        $define(
                crossed,
                mirror,
                low,
                high,
                low.compare(VectorOperators.GT, mirror.selectFrom(high)).trueCount());
    }

    @Override
    public void steps(RunCursor left, RunCursor right, RunCursor out) {
        // #for run=left,right,out
        MemorySegment $run$Keys = Segments.asNative($run$.keys);
        MemorySegment $run$Payloads = Segments.asNative($run$.payloads);
        long $run$At = $run$.at;
        long $run$Last = $run$.end - STEP;
        // #end
        $Slot$Vector zero = $exact($Slot$Vector, Species.$SLOT$S, $Slot$Vector.zero(Species.$SLOT$S));
        $Slot$Vector lane = zero.addIndex(1);
        $Slot$Vector mirror = lane.neg().add(LANES - 1);
        for (; ((leftLast - leftAt) | (rightLast - rightAt) | (outLast - outAt)) >= 0; outAt += STEP) {
            // #for run=left,right i<2
            $Slot$Vector $run$$i$ = $keysAt($run$Keys, $run$At + $i$ * LANES);
            // #end
            int halfway = $crossed(mirror, left0, right0);
            int fromRight = $crossed(mirror, left0, right1) + $crossed(mirror, left1, right0);
            for (int half = 0; half < 2; half++) {
                long leftFirst = leftAt + half * (LANES - halfway);
                long rightFirst = rightAt + half * halfway;
                $Slot$Vector lefts = $keysAt(leftKeys, leftFirst);
                $Slot$Vector rights = $keysAt(rightKeys, rightFirst);
                $Slot$Vector before = zero;
                // #for stride=8,4,2,1
                if (LANES > $stride$) {
                    $Slot$Vector more = before.add($stride$);
                    var tooMany = more.sub(1)
                            .selectFrom(lefts)
                            .compare(VectorOperators.GT, lane.sub(more).selectFrom(rights))
                            .or(more.compare(VectorOperators.GT, lane));
                    before = more.blend(before, tooMany);
                }
                // #end
                $Slot$Vector others = lane.sub(before);
                $Slot$Vector leftKey = before.selectFrom(lefts);
                $Slot$Vector rightKey = others.selectFrom(rights);
                var isRight = leftKey.compare(VectorOperators.GT, rightKey);
                $Slot$Vector payloads = before.selectFrom($payloadsAt(leftPayloads, leftFirst))
                        .blend(others.selectFrom($payloadsAt(rightPayloads, rightFirst)), isRight);
                $putKeys(outKeys, outAt + half * LANES, leftKey.blend(rightKey, isRight));
                $putPayloads(outPayloads, outAt + half * LANES, payloads);
            }
            leftAt += STEP - fromRight;
            rightAt += fromRight;
        }
        // #for run=left,right,out
        $run$.at = $run$At;
        // #end
    }
}
