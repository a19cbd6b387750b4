// #variants type=int
package io.lanework.kernels.internal.predicate;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/** The vector {@link ByteSearch}. */
final class VectorByteSearch extends ByteSearch {
    private static final VectorSpecies<Byte> BYTES = Species.INTS.withLanes(byte.class);
    private static final int LANES = BYTES.length();

    static {
        $define(
                bytesAt,
                data,
                at,
                $exact(ByteVector, BYTES, ByteVector.fromMemorySegment(BYTES, data, at, Segments.ORDER)));
    }

    @Override
    public long next(MemorySegment data, long from, long to, byte first, byte last, int distance) {
        $asNative(data);
        long at = from;
        for (long end = from + (Math.max(0, to - from) & -LANES); at != end; at += LANES) {
            long found = $bytesAt(data, at).eq(first).toLong()
                    & $bytesAt(data, at + distance).eq(last).toLong();
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found);
            }
        }
        return super.next(data, at, to, first, last, distance);
    }
}
