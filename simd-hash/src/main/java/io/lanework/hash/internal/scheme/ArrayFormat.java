package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.work.Operation;

/**
 * The table format for keys that lie close together: a key less the least is the index of its value. One more slot, always empty,
 * stands for all keys outside the range, which may be looked up but not inserted.
 *
 * @param span the number of keys from the least to the greatest
 * @param indexBits the low bits of that difference that make the index; a partition fixes the others
 */
public record ArrayFormat(int keyWidth, long least, long span, int indexBits) implements TableFormat {
    public static ArrayFormat of(int keyWidth, long least, long span) {
        return new ArrayFormat(keyWidth, least, span, Bitmap.bitsFor(span - 1));
    }

    /** The array for one of the partitions that the top {@code bits} of the index make. */
    public ArrayFormat partitionedBy(int bits) {
        return new ArrayFormat(keyWidth, least, span, indexBits - bits);
    }

    long slots() {
        return Math.min(span, 1L << indexBits);
    }

    @Override
    public long bytesFor(long keys) {
        return (slots() / 2 + 1) * Long.BYTES;
    }

    @Override
    public TableHandle newHandle(Operation operation) {
        return keyWidth == Integer.BYTES ? new IntArrayTable(this) : new LongArrayTable(this);
    }

    @Override
    public boolean isHashed() {
        return false;
    }

    @Override
    public String toString() {
        return "ARRAY";
    }
}
