package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link StringGather} that knows views. No branch depends on whether a string lies in its view or in a buffer.
 */
public final class ViewGather {
    /** Fewer strings than this are not worth a run of their own. */
    private static final int LEAST_RUN = 16;

    /** The CPU fetches ahead by itself where rows ascend and span no more than so many times their number. */
    private static final int SPREAD = 4;

    /** Copying so many bytes of a buffer at once costs less than copying one string by itself. */
    private static final int BULK_BYTES_PER_ROW = 64;

    /** Where the string of each of a batch of views starts, if that holds it. C2 vectorizes no loop that uses its own index. */
    private static final long[] INLINE_STARTS = new long[Segments.BATCH];

    static {
        for (int i = 0; i < INLINE_STARTS.length; i++) {
            INLINE_STARTS[i] = (long) i * Views.BYTES + Integer.BYTES;
        }
    }

    private final ColumnData column;
    private final Views views;

    /** The halves of each view. */
    private final long[] heads;

    private final long[] tails;

    private int[] rows = {};
    private int count;
    private boolean areConsecutive;

    ViewGather(ColumnData column, Views views, int maxRows) {
        this.column = column;
        this.views = views;
        heads = new long[maxRows];
        tails = new long[maxRows];
    }

    /** Reads the views of a batch, and leaves bounds in it that tell only their lengths. A null is empty. */
    void locate(KeyBatch batch) {
        rows = batch.rows;
        count = batch.count;
        areConsecutive = batch.isConsecutive();
        readHalves(views.views());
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

    private void readHalves(MemorySegment all) {
        if (!all.isNative()) {
            for (int i = 0; i < count; i++) {
                heads[i] = all.get(Segments.LONG, (long) rows[i] * Views.BYTES);
                tails[i] = all.get(Segments.LONG, (long) rows[i] * Views.BYTES + Long.BYTES);
            }
        } else if (areConsecutive) {
            readConsecutive(all.asSlice((long) rows[0] * Views.BYTES));
        } else {
            readAtRows(all);
        }
    }

    private void readConsecutive(MemorySegment some) {
        some = Segments.asNative(some);
        for (int i = 0, size = count; i < size; i++) {
            heads[i] = NativeMemory.getLong(some, (long) i * Views.BYTES);
            tails[i] = NativeMemory.getLong(some, (long) i * Views.BYTES + Long.BYTES);
        }
    }

    private void readAtRows(MemorySegment all) {
        all = Segments.asNative(all);
        for (int i = 0, size = count; i < size; i++) {
            heads[i] = NativeMemory.getLong(all, (long) rows[i] * Views.BYTES);
            tails[i] = NativeMemory.getLong(all, (long) rows[i] * Views.BYTES + Long.BYTES);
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

    /**
     * Brings the located strings into one native segment without touching them one by one, if the long ones lie close together in one buffer or two,
     * as a writer leaves them. It copies the views and those stretches whole:
     *
     * <pre>
     * | views | from the first long string on | up to the end of the last, if that is in another buffer | {@link StringGather#STEP} spare bytes |
     * </pre>
     *
     * @param starts gets where each string starts in the result; it is overwritten in any case
     * @return null if the strings lie too far apart, or need more than {@code maxBytes}
     */
    public @Nullable MemorySegment copyInBulk(long[] starts, GrowableBuffer room, long maxBytes) {
        int first = 0;
        int last = count - 1;
        while (first <= last && lengthOf(first) <= Views.INLINE) {
            first++;
        }
        while (first < last && lengthOf(last) <= Views.INLINE) {
            last--;
        }
        Stretch front = Stretch.NONE;
        Stretch back = Stretch.NONE;
        if (first <= last) {
            long end = offsetOf(last) + lengthOf(last);
            boolean isOne = (int) tails[first] == (int) tails[last];
            front = new Stretch(
                    (int) tails[first],
                    offsetOf(first),
                    isOne ? end : bufferOf(first).byteSize());
            back = isOne ? back : new Stretch((int) tails[last], 0, end);
        }
        long viewBytes = (long) count * Views.BYTES;
        long bytes = viewBytes + front.bytes() + back.bytes();
        if (!front.liesIn(views)
                || !back.liesIn(views)
                || bytes > Math.min(maxBytes, viewBytes + (long) BULK_BYTES_PER_ROW * count)
                || !findStarts(front, back, viewBytes, starts)) {
            return null;
        }
        MemorySegment out = room.atLeast(bytes + StringGather.STEP);
        if (areConsecutive) {
            MemorySegment.copy(views.views(), (long) rows[0] * Views.BYTES, out, 0, viewBytes);
        } else {
            writeViews(out);
        }
        MemorySegment.copy(views.bufferOrEmpty(front.buffer), front.from, out, viewBytes, front.bytes());
        MemorySegment.copy(views.bufferOrEmpty(back.buffer), back.from, out, viewBytes + front.bytes(), back.bytes());
        return out;
    }

    /** Some bytes of one buffer. */
    private record Stretch(int buffer, long from, long to) {
        static final Stretch NONE = new Stretch(-1, 0, 0);

        long bytes() {
            return to - from;
        }

        boolean liesIn(Views views) {
            return 0 <= from && from <= to && to <= views.bufferOrEmpty(buffer).byteSize();
        }
    }

    /** Returns whether each long string lies in one of two stretches, whose copies follow each other from {@code at} on. */
    private boolean findStarts(Stretch front, Stretch back, long at, long[] starts) {
        long frontBuffer = Integer.toUnsignedLong(front.buffer);
        long backBuffer = Integer.toUnsignedLong(back.buffer);
        long from = front.from;
        long frontBytes = front.bytes();
        long moreBytes = back.bytes() - frontBytes;
        long faults = 0;
        for (int i = 0, size = count; i < size; i++) {
            long length = heads[i] & 0xFFFF_FFFFL;
            long buffer = tails[i] & 0xFFFF_FFFFL;
            long isLong = (Views.INLINE - length) >> 63;
            long isBack = -(buffer ^ frontBuffer) >> 63;
            long offset = (tails[i] >> Integer.SIZE) - (from & ~isBack);
            long room = frontBytes + (moreBytes & isBack) - offset - length;
            faults |= isLong & (offset | room | (isBack & -(buffer ^ backBuffer)));
            starts[i] = ((at + (frontBytes & isBack) + offset) & isLong) | (INLINE_STARTS[i] & ~isLong);
        }
        return faults >= 0;
    }

    private void writeViews(MemorySegment out) {
        out = Segments.asNative(out);
        for (int i = 0, size = count; i < size; i++) {
            NativeMemory.setLong(out, (long) i * Views.BYTES, heads[i]);
            NativeMemory.setLong(out, (long) i * Views.BYTES + Long.BYTES, tails[i]);
        }
    }

    /** As {@link StringGather#copy}, given the strings' lengths. */
    long copy(long[] lengths, int from, int to, MemorySegment out, long at, Operation operation) {
        boolean isNative = views.isNative() && out.isNative();
        if (isNative && from == 0 && areScattered(operation)) {
            prefetch();
        }
        for (int i = from; i < to; i++) {
            for (int next = isNative ? copySteps(lengths, i, to, out, at) : i; i < next; i++) {
                at += lengths[i];
            }
            if (i < to && lengths[i] > 0) {
                MemorySegment string = views.stringOf(rows[i]);
                StringGather.copyExactly(string, 0, out, at, Math.min(string.byteSize(), lengths[i]), operation);
                at += lengths[i];
            }
        }
        return at;
    }

    /** Whether the rows lie far apart, in more memory than the cache holds. */
    private boolean areScattered(Operation operation) {
        return count > 0
                && Integer.toUnsignedLong(rows[count - 1] - rows[0]) > (long) SPREAD * count
                && (long) column.size() * Views.BYTES > operation.caches().level2();
    }

    /** Touches each string, so that their cache misses overlap. */
    private void prefetch() {
        int sum = 0;
        for (int i = 0, size = count; i < size; i++) {
            long isLong = Bits.maskIfNegative(Views.INLINE - lengthOf(i));
            MemorySegment source = Segments.asNative(views.sourceOrEmpty((int) ((tails[i] + 1) & isLong)));
            long start = offsetOf(i) & isLong;
            if (start >= 0 && start + StringGather.STEP <= source.byteSize()) {
                sum += NativeMemory.getByte(source, start)
                        + NativeMemory.getByte(source, start + StringGather.STEP - 1);
            }
        }
        Prefetch.keep(sum);
    }

    /** Copies strings from {@code i} on, and returns the first that is very long, or lies too near an end or beyond it. */
    private int copySteps(long[] lengths, int i, int to, MemorySegment out, long at) {
        out = Segments.asNative(out);
        long firstInline = views.firstViewByte() + Integer.BYTES;
        for (; i < to; i++) {
            long length = lengths[i];
            long isLong = Bits.maskIfNegative(Views.INLINE - length);
            MemorySegment source = Segments.asNative(views.sourceOrEmpty((int) ((tails[i] + 1) & isLong)));
            long start = (offsetOf(i) & isLong) | ((firstInline + (long) rows[i] * Views.BYTES) & ~isLong);
            long reach = length + StringGather.STEP;
            if ((start
                            | ((int) tails[i] & isLong)
                            | (StringGather.MEDIUM - length)
                            | (source.byteSize() - start - reach)
                            | (out.byteSize() - at - reach))
                    < 0) {
                break;
            }
            long done = 0;
            do {
                out.set(Segments.LONG, at + done, NativeMemory.getLong(source, start + done));
                out.set(Segments.LONG, at + done + 8, NativeMemory.getLong(source, start + done + 8));
                out.set(Segments.LONG, at + done + 16, NativeMemory.getLong(source, start + done + 16));
                out.set(Segments.LONG, at + done + 24, NativeMemory.getLong(source, start + done + 24));
                done += StringGather.STEP;
            } while (Bits.oneIfNegative(done - length) != 0); // on "<", C2 would build a nest of loops
            at += length;
        }
        return i;
    }

    private long lengthOf(int index) {
        return heads[index] & 0xFFFF_FFFFL;
    }
}
