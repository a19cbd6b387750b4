// #variants type=int
package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link StringHeads}. With 128 bits it looks at half of each head. */
final class VectorStringHeads extends StringHeads {
    private static final VectorSpecies<Byte> HEAD =
            Species.BITS == 128 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_256;

    static {
        $define(
                bytesAt,
                data,
                at,
                $exact(ByteVector, HEAD, ByteVector.fromMemorySegment(HEAD, data, at, Segments.ORDER)));
    }

    @Override
    int listCandidates(
            MemorySegment data,
            long[] starts,
            long[] ends,
            long flip,
            int[] groups,
            int count,
            MemorySegment slots,
            long origin,
            long stride,
            int[] rows) {
        $asNative(data, slots);
        long lastStart = data.byteSize() - BYTES;
        int listed = 0;
        for (int i = 0; i < count; i++) {
            long start = starts[i];
            long worse = 0;
            if (start <= lastStart) {
                ByteVector head = $bytesAt(data, start).lanewise(VectorOperators.XOR, (byte) flip);
                ByteVector best = $bytesAt(slots, origin + groups[i] * stride);
                long first = Long.numberOfTrailingZeros(~head.eq(best).toLong());
                long isLess = head.compare(VectorOperators.ULT, best).toLong() >>> first;
                worse = isLess & Bits.oneIfNegative(start + first - ends[i]);
            }
            if (worse == 0) {
                rows[listed++] = i;
            }
        }
        return listed;
    }
}
