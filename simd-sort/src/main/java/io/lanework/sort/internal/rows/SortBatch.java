package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.LocatedStrings;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;

/** One worker's batch of rows, with the means to read their strings a word at a time. An <em>index</em> counts in the batch. */
final class SortBatch {
    final KeyBatch keys;
    final LocatedStrings strings;
    private boolean hasNulls;

    /** The last start from which a word can be read at once, or -1 if the strings are not together. */
    private long lastWord;

    SortBatch(int maxRows, Operation operation) {
        keys = new KeyBatch(maxRows);
        strings = new LocatedStrings(operation);
    }

    /** Finds the strings of the rows, all before any is read, so that their cache misses overlap. A null is empty. */
    void locate(ColumnData column) {
        strings.read(column, keys);
        lastWord = strings.areTogether() ? strings.data.byteSize() - Long.BYTES : -1;
        hasNulls = column.validity() != null;
        if (hasNulls) {
            keys.loadValidity(column.validity());
            Bitmap.fillNulls(keys.present, keys.values, keys.count, 0);
            Bitmap.fillNulls(keys.present, keys.packed, keys.count, 0);
        }
    }

    boolean isNull(int index) {
        return hasNulls && keys.presence(index) == 0;
    }

    int length(int index) {
        return (int) (keys.packed[index] - keys.values[index]);
    }

    MemorySegment sourceOf(int index) {
        return strings.sourceOf(keys.values[index]);
    }

    long startOf(int index) {
        return strings.offsetOf(keys.values[index]);
    }

    /** Eight bytes of a string from {@code depth} on. Those past its end are any. */
    long word(int index, int depth) {
        long at = keys.values[index] + depth;
        return at <= lastWord
                ? NativeMemory.getLong(Segments.asNative(strings.data), at)
                : PivotString.wordAt(sourceOf(index), startOf(index) + depth);
    }

    /** As {@link #word}, with zeros for the bytes past the end. */
    long paddedWord(int index, int depth) {
        return word(index, depth) & ByteRows.mask(Math.min(length(index) - depth, Long.BYTES));
    }

    /** Counts the bytes from {@code depth} on that two strings share, up to {@code most}, which both have. */
    int commonBytes(int index, int other, int depth, int most) {
        int at = 0;
        long difference = word(index, depth) ^ word(other, depth);
        while (difference == 0
                && Bits.oneIfNegative(at + Long.BYTES - most) != 0) { // on "<", C2 would build a nest of loops
            at += Long.BYTES;
            difference = word(index, depth + at) ^ word(other, depth + at);
        }
        return Math.min(most, at + Long.numberOfTrailingZeros(difference) / Byte.SIZE);
    }
}
