package io.lanework.kernels.internal.column;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Appends bits to a bitmap in any kind of memory, and touches no byte past the last of them. */
public final class BitWriter {
    private final MemorySegment bitmap;
    private long byteOffset;
    private long pending;
    private int pendingCount;

    /** Keeps the bits before {@code firstRow}. Two writers must not share a byte. */
    public BitWriter(MemorySegment bitmap, long firstRow) {
        this.bitmap = bitmap;
        byteOffset = firstRow / Byte.SIZE;
        pendingCount = (int) (firstRow % Byte.SIZE);
        pending = pendingCount == 0 ? 0 : bitmap.get(Segments.BYTE, byteOffset) & Bitmap.lowBits(pendingCount);
    }

    /** Takes the first {@code count} bits of a bitmap. A missing one stands for ones. */
    public BitWriter append(@Nullable Bitmap bits, int count) {
        for (long row = 0; row < count; row += Long.SIZE) {
            int length = (int) Math.min(Long.SIZE, count - row);
            append(bits == null ? Bitmap.lowBits(length) : bits.word(row, length), length);
        }
        return this;
    }

    /** Takes from 0 to 64 bits, in a word that is clear above them. */
    public void append(long bits, int count) {
        pending |= bits << pendingCount;
        if (pendingCount + count >= Long.SIZE) {
            bitmap.set(Segments.LONG, byteOffset, pending);
            byteOffset += Long.BYTES;
            pending = bits >>> 1 >>> (Long.SIZE - 1 - pendingCount);
        }
        pendingCount = (pendingCount + count) % Long.SIZE;
    }

    public void finish() {
        for (int bit = 0; bit < pendingCount; bit += Byte.SIZE) {
            bitmap.set(Segments.BYTE, byteOffset++, (byte) (pending >>> bit));
        }
    }
}
