package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** Appends bits to a bitmap in any kind of memory, and touches no byte past the last of them. */
final class BitWriter {
    private final MemorySegment bitmap;
    private long byteOffset;
    private long pending;
    private int pendingCount;

    /** Starts at a row that is a multiple of 8. */
    BitWriter(MemorySegment bitmap, long firstRow) {
        this.bitmap = bitmap;
        byteOffset = firstRow / Byte.SIZE;
    }

    /** Takes from 0 to 64 bits, in a word that is clear above them. */
    void append(long bits, int count) {
        pending |= bits << pendingCount;
        if (pendingCount + count >= Long.SIZE) {
            bitmap.set(Segments.LONG, byteOffset, pending);
            byteOffset += Long.BYTES;
            pending = bits >>> 1 >>> (Long.SIZE - 1 - pendingCount);
        }
        pendingCount = (pendingCount + count) % Long.SIZE;
    }

    void finish() {
        for (int bit = 0; bit < pendingCount; bit += Byte.SIZE) {
            bitmap.set(Segments.BYTE, byteOffset++, (byte) (pending >>> bit));
        }
    }
}
