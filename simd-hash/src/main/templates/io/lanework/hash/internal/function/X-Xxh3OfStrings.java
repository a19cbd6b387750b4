// #variants type=long
package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.jit.Prefetch;
import org.jspecify.annotations.Nullable;

/**
 * One worker's {@link BytesKernel} of {@link Xxh3}. It lists the rows by their range of lengths, and has a loop for each range, so
 * that no branch has to guess a row's.
 */
final class Xxh3OfStrings implements BytesKernel {
    /** The rows listed at once. Their bytes stay in the cache from one range to the next. */
    private static final int ROWS = 128;

    private static final int MAX_PREFETCHED = 1 << 16;
    private static final int[] LONGEST_OF_RANGE = {3, 8, 16, 128, 240, Integer.MAX_VALUE};
    private static final byte[] RANGE_OF_LENGTH = new byte[242];

    static {
        for (int length = 0, range = 0; length < RANGE_OF_LENGTH.length; length++) {
            range += length > LONGEST_OF_RANGE[range] ? 1 : 0;
            RANGE_OF_LENGTH[length] = (byte) range;
        }
    }

    private final char[] lists = new char[LONGEST_OF_RANGE.length * ROWS];
    private final int[] listEnds = new int[LONGEST_OF_RANGE.length];
    private @Nullable Xxh3Stripes stripes;

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        for (int first = from; first < to; first += ROWS) {
            int end = Math.min(first + ROWS, to);
            listByRange(rows.offsets, first, end);
            // The lists jump about, which the hardware's prefetcher does not follow.
            long bytes = rows.offsets[end] - rows.offsets[first];
            Prefetch.range(rows.data, rows.base + rows.offsets[first], bytes <= MAX_PREFETCHED ? bytes : 0);
            // #for range<6
            chainRange$range$(rows, hashes, at);
            // #end
        }
    }

    private void listByRange(long[] offsets, int from, int to) {
        for (int range = 0; range < listEnds.length; range++) {
            listEnds[range] = range * ROWS;
        }
        for (int i = from; i < to; i++) {
            int length = (int) Math.min(offsets[i + 1] - offsets[i], RANGE_OF_LENGTH.length - 1);
            lists[listEnds[RANGE_OF_LENGTH[length]]++] = (char) i;
        }
    }

    // #for range<6
    private void chainRange$range$(ByteRows rows, MemorySegment hashes, long at) {
        $standAlone();
        MemorySegment data = rows.data;
        $asNative(data, hashes);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int next = $range$ * ROWS, end = listEnds[$range$]; next < end; next++) {
            int i = lists[next];
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            long seed = $get(hashes, at + i);
            // #if range=0,1,2
            long first = NativeMemory.getLong(data, start);
            // #end
            // #if range=0
            long hash = Xxh3.of0To3((int) first, length, seed);
            // #end
            // #if range=1
            long hash = Xxh3.of4To8((first << 32) | ((first >>> (8 * (length - 4))) & 0xFFFFFFFFL), length, seed);
            // #end
            // #if range=2
            long hash = Xxh3.of9To16(first, NativeMemory.getLong(data, start + length - 8), length, seed);
            // #end
            // #if range=3
            long hash = Xxh3.of17To128(data, start, length, seed);
            // #end
            // #if range=4
            long hash = Xxh3.of129To240(data, start, length, seed);
            // #end
            // #if range=5
            stripes = stripes == null ? new Xxh3Stripes() : stripes;
            long hash = stripes.hash(data, start, length, seed);
            // #end
            $set(hashes, at + i, hash);
        }
    }

    // #end
}
