package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Some keys of a batch, copied together with their values, so that a kernel can take them as a batch of their own. */
final class KeySubset {
    final MemorySegment keys;
    int[] values = {};
    int[] homes = {};

    /** The index in the batch of each key, from {@link #start} on. */
    private int[] places = {};

    private final int keyWidth;
    private int[] ends = {};
    private int start;
    int size;

    KeySubset(int keyWidth, Operation operation) {
        this.keyWidth = keyWidth;
        keys = operation.memory.allocate((long) Segments.BATCH * keyWidth);
    }

    /** Zeroing arrays for a whole batch would be much of a small join's time. */
    void makeRoom(int count) {
        if (count > places.length) {
            places = new int[Segments.roomFor(count)];
            values = new int[places.length];
            homes = new int[places.length];
        }
    }

    /** Selects the keys whose bit is set. The bits past {@code count} are clear. */
    void selectSet(long[] bits, int count) {
        makeRoom(count);
        start = 0;
        size = Bitmap.list(bits, count, places);
    }

    /** Selects the keys whose code is at most {@code bound}, which is negative, and returns whether there are any. */
    boolean selectAtMost(int[] codes, int count, int bound) {
        makeRoom(count);
        int listed = 0;
        for (int i = 0; i < count; i++) {
            places[listed] = i;
            listed += (int) Bits.oneIfNegative((long) codes[i] - bound - 1);
        }
        start = 0;
        size = listed;
        return listed > 0;
    }

    /** Sorts a batch stably by its digits, and returns where each digit's keys end. */
    int[] sortBy(int[] digits, int count, int digitCount) {
        if (ends.length != digitCount + 1) {
            ends = new int[digitCount + 1];
        }
        Arrays.fill(ends, 0);
        for (int i = 0; i < count; i++) {
            ends[digits[i] + 1]++;
        }
        for (int digit = 1; digit < digitCount; digit++) {
            ends[digit] += ends[digit - 1];
        }
        for (int i = 0; i < count; i++) {
            places[ends[digits[i]]++] = i;
        }
        return ends;
    }

    /** Selects the keys of one digit of a sorted batch. */
    void select(int[] digitEnds, int digit) {
        start = digit == 0 ? 0 : digitEnds[digit - 1];
        size = digitEnds[digit] - start;
    }

    int placeOf(int index) {
        return places[start + index];
    }

    /** Copies the selected keys and their values out of the batch. */
    void gather(MemorySegment batchKeys, long first, int[] batchValues) {
        MemorySegment from = Segments.asNative(batchKeys);
        MemorySegment to = Segments.asNative(keys);
        for (int i = 0; i < size; i++) {
            int place = placeOf(i);
            values[i] = batchValues[place];
            Segments.set(to, keyWidth, i, Segments.get(from, keyWidth, first + place));
        }
    }

    /** Looks the selected keys of a batch up in another table. */
    void findIn(TableHandle table, MemorySegment batchKeys, long first, int[] batchValues) {
        gather(batchKeys, first, batchValues);
        table.find(keys, 0, size, values);
        scatter(batchValues);
    }

    /** Inserts the selected keys of a batch into a table that cannot fail, and returns how many were absent. */
    int insertInto(TableHandle table, MemorySegment batchKeys, long first, int[] batchValues) {
        gather(batchKeys, first, batchValues);
        int added = table.insert(keys, 0, size, values);
        scatter(batchValues);
        return added;
    }

    /** Copies the values back. */
    void scatter(int[] batchValues) {
        scatter(values, batchValues);
    }

    /** Copies an int of each selected key to its place in the batch. */
    void scatter(int[] ofSubset, int[] ofBatch) {
        for (int i = 0; i < size; i++) {
            ofBatch[placeOf(i)] = ofSubset[i];
        }
    }
}
