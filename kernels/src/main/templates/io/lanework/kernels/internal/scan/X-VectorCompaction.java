// #variants type=int,long
package io.lanework.kernels.internal.scan;

/** The vector {@link Compaction} of $type$s. */
final class Vector$Type$Compaction extends $Type$Compaction {
    private static final int LANES = $SPECIES$.length();

    @Override
    public long keep(MemorySegment values, long first, int count, long[] bits, MemorySegment out, long at, long end) {
        $pin(values, out);
        int i = 0;
        for (; i + LANES <= count && at + LANES <= end; i += LANES) {
            long kept = bits[i >>> 6] >>> i & (1 << LANES) - 1;
            $store(out, at, $load(values, first + i).compress(VectorMask.fromLong($SPECIES$, kept)));
            at += Long.bitCount(kept);
        }
        return keepFrom(i, values, first, count, bits, out, at);
    }
}
