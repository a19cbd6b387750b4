// #variants type=int,long
package io.lanework.kernels.internal.scan;

/** The vector {@link Compaction} of $type$s. */
final class Vector$Type$Compaction extends $Type$Compaction {
    private static final int LANES = $SPECIES$.length();

    /** With fewer than one bit in this many set, visiting those is quicker than loading every vector. */
    private static final int SPARSE = 2 * LANES;

    @Override
    public long keep(MemorySegment values, long first, int count, long[] bits, MemorySegment out, long at, long end) {
        int words = 0; // those whose last vector still ends in time
        long kept = 0;
        for (int most = count >>> 6; words < most && at + kept + Long.bitCount(bits[words]) + LANES <= end; words++) {
            kept += Long.bitCount(bits[words]);
        }
        if (kept * SPARSE < words * Long.SIZE) {
            return keepFrom(0, values, first, count, bits, out, at);
        }
        keepWords(values, first, words, bits, out, at);
        return keepFrom(words * Long.SIZE, values, first, count, bits, out, at + kept);
    }

    private static void keepWords(
            MemorySegment values, long first, int words, long[] bits, MemorySegment out, long at) {
        $asNative(values, out);
        for (int i = 0, end = words * Long.SIZE; i < end; i += 2 * LANES) {
            long word = bits[i >>> 6] >>> i;
            // #for half=0,1
            long kept$half$ = (word >>> ($half$ * LANES)) & ((1 << LANES) - 1);
            $store(out, at, $load(values, first + i + $half$ * LANES).compress($mask(kept$half$)));
            at += Long.bitCount(kept$half$);
            // #end
        }
    }
}
