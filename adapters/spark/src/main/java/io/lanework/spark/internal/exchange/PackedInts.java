package io.lanework.spark.internal.exchange;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Integers in a frame of reference: their least (8 bytes), a width (1), and each one's distance from the least in so many bytes. That is
 * far quicker than having Spark's codec find the zeros. Each value is moved as a long, so eight more bytes must follow the last.
 */
final class PackedInts {
    static final int HEADER_BYTES = Long.BYTES + 1;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private PackedInts() {}

    /** Returns where the packed values end. */
    static int write(long[] values, int count, byte[] out, int start) {
        long least = values[0];
        long greatest = values[0];
        for (int i = 0; i < count; i++) {
            least = Math.min(least, values[i]);
            greatest = Math.max(greatest, values[i]);
        }
        int width = Long.BYTES - Long.numberOfLeadingZeros(greatest - least) / Byte.SIZE;
        LONGS.set(out, start, least);
        out[start + Long.BYTES] = (byte) width;
        int at = start + HEADER_BYTES;
        for (int i = 0; i < count; i++, at += width) {
            LONGS.set(out, at, values[i] - least);
        }
        return at;
    }

    /** Returns where the packed values end. */
    static int read(byte[] in, int start, int count, long[] out, int first) {
        long least = (long) LONGS.get(in, start);
        int width = in[start + Long.BYTES];
        long mask = width == Long.BYTES ? -1 : (1L << (width * Byte.SIZE)) - 1;
        int at = start + HEADER_BYTES;
        for (int i = first; i < first + count; i++, at += width) {
            out[i] = ((long) LONGS.get(in, at) & mask) + least;
        }
        return at;
    }
}
