package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The part of a {@link StringGather} that knows views. It copies in two passes, so that no branch depends on where a string lies: first what
 * each view holds itself, and then the long strings over that.
 */
public final class ViewGather {
    /** Fewer strings than this are not worth a run of their own. */
    private static final int LEAST_RUN = 16;

    private final ColumnData column;
    private final Views views;

    /** The halves of each view. */
    private final long[] heads;

    private final long[] tails;

    /** The strings that lie in buffers, and where each goes. */
    private final int[] longRows;

    private final long[] targets;
    private int[] rows = {};

    ViewGather(ColumnData column, Views views, int maxRows) {
        this.column = column;
        this.views = views;
        heads = new long[maxRows];
        tails = new long[maxRows];
        longRows = new int[maxRows];
        targets = new long[maxRows];
    }

    /** Reads the views of a batch, and leaves bounds in it that tell only their lengths. A null is empty. */
    void locate(KeyBatch batch) {
        rows = batch.rows;
        int count = batch.count;
        readHalves(views.views(), count);
        if (column.validity() != null) {
            batch.loadValidity(column.validity());
            Bitmap.fillNulls(batch.present, heads, count, 0);
        }
        long[] lengths = batch.packed;
        long longest = views.longestString();
        long faults = 0;
        for (int i = 0; i < count; i++) {
            lengths[i] = lengthOf(i);
            faults |= longest - lengths[i];
        }
        for (int i = 0; faults < 0 && i < count; i++) {
            lengths[i] = lengths[i] == 0 ? 0 : views.stringOf(rows[i]).byteSize(); // throws for a bad one
        }
        Arrays.fill(batch.values, 0, count, 0);
    }

    private void readHalves(MemorySegment all, int count) {
        for (int i = 0; i < count; i++) {
            heads[i] = Segments.read(all, Long.BYTES, (long) rows[i] * Views.BYTES);
            tails[i] = Segments.read(all, Long.BYTES, (long) rows[i] * Views.BYTES + Long.BYTES);
        }
    }

    /** Where the strings from {@code from} on cease to lie end to end in one buffer, as a writer leaves long ones; or {@code from}, if that is soon. */
    public int endOfRun(long[] lengths, int from, int count) {
        long next = tails[from];
        int end = from;
        for (; end < count && tails[end] == next && next >= 0 && lengths[end] > Views.INLINE; end++) {
            next += lengths[end] << Integer.SIZE;
        }
        return end - from < LEAST_RUN ? from : end;
    }

    /** The buffer that a located view names, or no bytes if there is none such. */
    public MemorySegment bufferOf(int index) {
        return views.bufferOrEmpty((int) tails[index]);
    }

    public long offsetOf(int index) {
        return tails[index] >> Integer.SIZE;
    }

    /** As {@link StringGather#copy}, given the strings' lengths. */
    long copy(long[] lengths, int from, int to, MemorySegment out, long at, Operation operation) {
        long end = at;
        for (int i = from; i < to; i++) {
            end += lengths[i];
        }
        int quick = to; // the rows from here on have no room for a whole view after their start
        long rest = end;
        while (quick > from && (!out.isNative() || rest - lengths[quick - 1] + Views.BYTES > out.byteSize())) {
            rest -= lengths[--quick];
        }
        int count = quick > from ? copyInline(lengths, from, quick, out, at) : 0;
        for (int i = 0; i < count; ) {
            MemorySegment buffer = bufferOf(longRows[i]);
            int next = buffer.isNative() ? copyFrom(buffer, i, count, out) : i;
            if (next == i) {
                copyExactly(longRows[i], out, targets[i], operation);
            }
            i = Math.max(next, i + 1);
        }
        for (int i = quick; i < to; i++) {
            if (lengths[i] > 0) {
                copyExactly(i, out, rest, operation);
            }
            rest += lengths[i];
        }
        return end;
    }

    /** Writes the 12 bytes that each view has after its length, lists the rows for which those are not the string, and returns their number. */
    private int copyInline(long[] lengths, int from, int to, MemorySegment out, long at) {
        out = Segments.asNative(out);
        int count = 0;
        for (int i = from; i < to; i++) {
            out.set(Segments.LONG, at, (heads[i] >>> Integer.SIZE) | (tails[i] << Integer.SIZE));
            out.set(Segments.LONG, at + Long.BYTES, tails[i] >>> Integer.SIZE);
            longRows[count] = i;
            targets[count] = at;
            count += (int) Bits.oneIfNegative(Views.INLINE - lengths[i]);
            at += lengths[i];
        }
        return count;
    }

    /**
     * Copies the listed rows from {@code i} on, and returns the first that is very long, or does not lie in this buffer. A string's last words
     * overlap, and so leave the next string as it is.
     */
    private int copyFrom(MemorySegment buffer, int i, int count, MemorySegment out) {
        buffer = Segments.asNative(buffer);
        out = Segments.asNative(out);
        int number = (int) tails[longRows[i]];
        for (; i < count; i++) {
            long tail = tails[longRows[i]];
            long start = tail >>> Integer.SIZE;
            long last = lengthOf(longRows[i]) - Long.BYTES;
            if ((int) tail != number
                    || last > StringGather.MEDIUM
                    || tail < 0
                    || start + last + Long.BYTES > buffer.byteSize()) {
                break;
            }
            long at = targets[i];
            long fourth = -Long.BYTES;
            do {
                long first = Math.min(fourth + 8, last);
                long second = Math.min(fourth + 16, last);
                long third = Math.min(fourth + 24, last);
                fourth = Math.min(fourth + 32, last);
                out.set(Segments.LONG, at + first, buffer.get(Segments.LONG, start + first));
                out.set(Segments.LONG, at + second, buffer.get(Segments.LONG, start + second));
                out.set(Segments.LONG, at + third, buffer.get(Segments.LONG, start + third));
                out.set(Segments.LONG, at + fourth, buffer.get(Segments.LONG, start + fourth));
            } while (fourth != last);
        }
        return i;
    }

    private void copyExactly(int index, MemorySegment out, long at, Operation operation) {
        MemorySegment string = views.stringOf(rows[index]);
        StringGather.copyExactly(string, 0, out, at, Math.min(string.byteSize(), lengthOf(index)), operation);
    }

    private long lengthOf(int index) {
        return heads[index] & 0xFFFF_FFFFL;
    }
}
