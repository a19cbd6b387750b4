package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;

/**
 * The table format for keys that lie close together: a key less the least is the index of its value. One more slot, always empty,
 * stands for all keys outside the range, which may be looked up but not inserted.
 *
 * @param span the number of keys from the least to the greatest
 * @param indexBits the low bits of that difference that make the index; a partition fixes the others
 * @param outliers so many keys outside the range may be inserted after all, into a linear table behind the array
 */
public record ArrayFormat(int keyWidth, long least, long span, int indexBits, int outliers) implements TableFormat {
    /** An int can number all slots. */
    public static final long MAX_SPAN = Integer.MAX_VALUE;

    public static ArrayFormat of(int keyWidth, long least, long span) {
        return new ArrayFormat(keyWidth, least, span, Bitmap.bitsFor(span - 1), 0);
    }

    public ArrayFormat withOutliers(int count) {
        return new ArrayFormat(keyWidth, least, span, indexBits, count);
    }

    /** The array for one of the partitions that the top {@code bits} of the index make. */
    public ArrayFormat partitionedBy(int bits) {
        return new ArrayFormat(keyWidth, least, span, indexBits - bits, outliers);
    }

    long slots() {
        return Math.min(span, 1L << indexBits);
    }

    @Override
    public long bytesFor(long keys) {
        return outliers == 0 ? arrayBytes() : outliersStart() + LinearTable.bytesFor(outliers, keyWidth);
    }

    private long arrayBytes() {
        return (slots() / 2 + 1) * Long.BYTES;
    }

    long outliersStart() {
        return Math.ceilDiv(arrayBytes(), BucketKernel.BYTES) * BucketKernel.BYTES;
    }

    @Override
    public TableHandle newHandle(Operation operation) {
        TableHandle array = keyWidth == Integer.BYTES ? new IntArrayTable(this) : new LongArrayTable(this);
        return outliers == 0 ? array : new ArrayWithOutliers(this, array, operation);
    }

    @Override
    public boolean isHashed() {
        return false;
    }

    @Override
    public String toString() {
        return outliers == 0 ? "ARRAY" : "ARRAY with " + outliers + " outliers apart";
    }
}
