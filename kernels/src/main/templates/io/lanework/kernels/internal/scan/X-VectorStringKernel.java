// #variants type=int
package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link StringKernel}. Vectors pass over the bytes that agree. Near the end of the memory, the scalar code does. */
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
            long common = Math.min(aLength, bLength);
            long lastStart = Math.min(a.byteSize() - aStart, b.byteSize() - bStart) - LANES;
            // Any of the three ends the loop: a difference, the shorter string's end, or no room for a vector.
            long same = LANES;
            for (long ends = lastStart; ends >= 0; ) {
                same = Long.numberOfTrailingZeros(~$bytesAt(a, aStart + agreed)
                        .eq($bytesAt(b, bStart + agreed))
                        .toLong());
                agreed += same;
                ends = (same - LANES) | (common - 1 - agreed) | (lastStart - agreed);
            }
            if (agreed >= common) {
                aStarts[i] = aLength - bLength;
            } else if (same < LANES) {
                aStarts[i] = Byte.compareUnsigned(
                        a.get(Segments.BYTE, aStart + agreed), b.get(Segments.BYTE, bStart + agreed));
            } else {
                aStarts[i] = compareOne(a, aStart + agreed, aEnds[i], b, bStart + agreed, bEnds[i]);
            }
        }
    }
}
