// #variants type=long
package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.column.StringRows;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The loops of a table that read memory for each row. They do little else and have no branch, so that their cache misses
 * overlap; arithmetic is left to loops over arrays, which C2 vectorizes. Each stands alone.
 */
final class TableLoops {
    private TableLoops() {}

    /** Reads the int at each byte offset, and returns the bitwise or of all. */
    static int readInts(MemorySegment memory, long[] offsets, int count, int[] ints) {
        $standAlone();
        $asNative(memory);
        int all = 0;
        for (int i = 0; i < count; i++) {
            int value = NativeMemory.getInt(memory, offsets[i]);
            ints[i] = value;
            all |= value;
        }
        return all;
    }

    /** Reads the id and the word of the slot at each byte offset. */
    static void readSlots(MemorySegment memory, long[] offsets, int count, int[] ids, long[] words) {
        $standAlone();
        $asNative(memory);
        for (int i = 0; i < count; i++) {
            long at = offsets[i];
            words[i] = NativeMemory.getLong(memory, at + Integer.BYTES);
            ids[i] = NativeMemory.getInt(memory, at);
        }
    }

    /** Reads the long at {@code origin + id * stride} for each id. */
    static void readLongs(MemorySegment memory, long origin, long stride, int[] ids, int count, long[] longs) {
        $standAlone();
        $asNative(memory);
        for (int i = 0; i < count; i++) {
            longs[i] = NativeMemory.getLong(memory, origin + ids[i] * stride);
        }
    }

    /** Replaces each index by the int that it names. */
    static void map(MemorySegment ints, int[] indexes, int count) {
        $standAlone();
        $asNative(ints);
        for (int i = 0; i < count; i++) {
            indexes[i] = NativeMemory.getInt(ints, 4L * indexes[i]);
        }
    }

    /** Reads the first 8 bytes of each string of a run. Other bytes follow a string's last. */
    static void readFirstBytes(StringRows rows, long[] words) {
        $standAlone();
        MemorySegment data = Segments.asNative(rows.data);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int i = rows.from, to = rows.to; i < to; i++) {
            words[i] = NativeMemory.getLong(data, base + offsets[i]);
        }
    }

    /** As {@link #readFirstBytes}, from byte {@code skipped} on. A string that ends before that gives any. */
    static void readBytes(StringRows rows, int skipped, long[] words) {
        $standAlone();
        MemorySegment data = Segments.asNative(rows.data);
        long[] offsets = rows.offsets;
        long base = rows.base + skipped;
        long last = data.byteSize() - Long.BYTES;
        for (int i = rows.from, to = rows.to; i < to; i++) {
            words[i] = NativeMemory.getLong(data, Math.min(base + offsets[i], last));
        }
    }
}
