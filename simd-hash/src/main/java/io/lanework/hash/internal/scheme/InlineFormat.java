package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;

/**
 * The table format for keys of two or three words, which are compared where they lie: a lookup costs one cache miss, and its answer
 * needs no confirming. A bucket is one cache line:
 *
 * <pre>
 * two words:    k0 k0 | k1 k1 | k2 k2 | v0 v1 v2 | filter
 * three words:  k0 k0 k0 | k1 k1 k1   | v0 v1 -- | filter
 * </pre>
 *
 * <p>Slots fill in order, and an empty one has a negative value. A key whose bucket is full goes to the next, and first clears one
 * of the 32 bits of the filter. So nearly all absent keys end in their own line, even where that has overflowed.
 */
public record InlineFormat(int keyWidth) implements TableFormat {
    static final int VALUES = 48;
    static final int FILTER = 60;

    /** Half of the slots are taken, and up to one key in ten moves on. */
    @Override
    public long bytesFor(long keys) {
        return Math.min(2 * keys / (VALUES / keyWidth) + 1, Integer.MAX_VALUE) * BucketKernel.BYTES;
    }

    @Override
    public TableHandle newHandle(Operation operation) {
        return keyWidth == 2 * Long.BYTES ? new InlineTable2(operation) : new InlineTable3(operation);
    }

    @Override
    public String toString() {
        return "keys compared in the table";
    }
}
