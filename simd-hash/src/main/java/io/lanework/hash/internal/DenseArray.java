package io.lanework.hash.internal;

import io.lanework.kernels.internal.work.Operation;

/**
 * The scheme for keys that lie close together: a key less the least is the index of its value. One more slot, always empty,
 * stands for all keys outside the range, which may be looked up but not inserted.
 *
 * @param slots the number of keys from the least to the greatest
 */
public record DenseArray(int keyWidth, long least, long slots) implements Table.Scheme {
    @Override
    public long bytesFor(long keys) {
        return (slots / 2 + 1) * Long.BYTES;
    }

    @Override
    public Table newHandle(Operation operation) {
        return keyWidth == Integer.BYTES ? new IntArrayTable(least, slots) : new LongArrayTable(least, slots);
    }

    @Override
    public String toString() {
        return "an array";
    }
}
