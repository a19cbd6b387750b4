package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The {@link WideWords} of a table's keys, in a row for each id, so that comparing a key misses the cache once. A word
 * that is zero in all keys takes no room. Before the first row lies one for the id -1.
 */
final class StoredWords {
    private final GrowableBuffer buffer;

    /** Where in a row each word lies, or -1. */
    private final int[] offsets;

    private long rowBytes;

    /** The keys that have their words here. */
    int size;

    StoredWords(int words, Operation owner) {
        buffer = new GrowableBuffer(owner);
        offsets = new int[words];
        Arrays.fill(offsets, -1);
    }

    boolean has(int word) {
        return offsets[word] >= 0;
    }

    /** Makes room for a word in each row, which forgets all keys. They can then be written again without more memory. */
    void include(int word) {
        buffer.reserve(0, (size + 1L) * (rowBytes + Long.BYTES));
        offsets[word] = (int) rowBytes;
        rowBytes += Long.BYTES;
        size = 0;
    }

    void reserve(int keys) {
        buffer.reserve(size == 0 ? 0 : (size + 1L) * rowBytes, (keys + 1L) * rowBytes);
    }

    /** Makes room for some keys, whichever words they use. There must be none yet. */
    void reserveAllWords(int keys) {
        buffer.reserve(0, (keys + 1L) * offsets.length * Long.BYTES);
    }

    void write(int word, long[] values, int[] rows, int count, int firstId) {
        Inlining.standAlone();
        MemorySegment memory = Segments.asNative(buffer.memory());
        long stride = rowBytes;
        long first = (firstId + 1L) * stride + offsets[word];
        for (int i = 0; i < count; i++) {
            NativeMemory.setLong(memory, first + i * stride, values[rows[i]]);
        }
    }

    void read(int word, int firstId, int count, long[] values) {
        Inlining.standAlone();
        MemorySegment memory = Segments.asNative(buffer.memory());
        long stride = rowBytes;
        long first = (firstId + 1L) * stride + offsets[word];
        for (int i = 0; i < count; i++) {
            values[i] = NativeMemory.getLong(memory, first + i * stride);
        }
    }

    /** Writes -1 in place of each id that has another value in this word. */
    void confirm(int word, long[] values, int count, int[] ids, long[] scratch) {
        if (has(word)) {
            TableLoops.readLongs(buffer.memory(), rowBytes + offsets[word], rowBytes, ids, count, scratch);
        } else {
            Arrays.fill(scratch, 0, count, 0);
        }
        for (int i = 0, end = Arrays.equals(scratch, 0, count, values, 0, count) ? 0 : count; i < end; i++) {
            long difference = scratch[i] ^ values[i];
            ids[i] |= (int) Bits.maskIfNegative(difference | -difference);
        }
    }
}
