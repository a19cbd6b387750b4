// #variants type=int
package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link StringEquality}. A string's last vector overlaps the one before, so that none reads past its end. */
final class VectorStringEquality extends StringEquality {
    /** The shortest constant fills one of these. */
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_128;

    private static final int LANES = BYTES.length();

    static {
        $define(
                bytesAt,
                data,
                at,
                $exact(ByteVector, BYTES, ByteVector.fromMemorySegment(BYTES, data, at, Segments.ORDER)));
    }

    @Override
    public void keepEqual(
            MemorySegment data,
            long base,
            long[] starts,
            int first,
            MemorySegment constant,
            int length,
            long[] left,
            int words) {
        $asNative(data, constant);
        int last = length - LANES;
        int end = Long.BYTES + ((length - 2 * Long.BYTES + LANES - 1) & -LANES);
        for (int word = 0; word < words; word++) {
            long failed = 0;
            for (long rows = left[word]; rows != 0; rows &= rows - 1) {
                long start = base + starts[first + word * Long.SIZE + Long.numberOfTrailingZeros(rows)];
                long agreed = (1L << LANES) - 1;
                for (int step = Long.BYTES; step != end && agreed == (1L << LANES) - 1; step += LANES) {
                    int at = Math.min(step, last);
                    agreed = $bytesAt(data, start + at)
                            .eq($bytesAt(constant, at))
                            .toLong();
                }
                failed |= rows & -rows & (((agreed + 1) >>> LANES) - 1);
            }
            left[word] ^= failed;
        }
    }
}
