// #variants type=int
package io.lanework.kernels.internal.scan;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link StringKernel}. One comparison settles two strings that agree until the shorter ends within a vector. */
final class VectorStringKernel extends StringKernel {
    /** Wider loads would mostly fetch cache lines that the string does not reach. */
    private static final VectorSpecies<Byte> BYTES =
            Species.BITS == 128 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_256;

    private static final int LANES = BYTES.length();

    static {
        $define(
                bytesAt,
                data,
                at,
                $exact(ByteVector, BYTES, ByteVector.fromMemorySegment(BYTES, data, at, Segments.ORDER)));
    }

    @Override
    public void compare(
            MemorySegment a, long[] aStarts, long[] aEnds, MemorySegment b, long[] bStarts, long[] bEnds, int count) {
        $asNative(a, b);
        for (int i = 0; i < count; i++) {
            long aStart = aStarts[i];
            long bStart = bStarts[i];
            long aLength = aEnds[i] - aStart;
            long bLength = bEnds[i] - bStart;
            long agreed = 0;
            if (aStart + LANES <= a.byteSize() && bStart + LANES <= b.byteSize()) {
                agreed = Long.numberOfTrailingZeros(
                        ~$bytesAt(a, aStart).eq($bytesAt(b, bStart)).toLong());
            }
            aStarts[i] = agreed >= Math.min(aLength, bLength)
                    ? aLength - bLength
                    : compareOne(a, aStart + agreed, aEnds[i], b, bStart + agreed, bEnds[i]);
        }
    }
}
