package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.exec.OffsetOverflow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's gather of byte strings from a column of any encoding, a batch at a time: it first finds where they lie, and then copies them. */
public final class StringGather {
    /** Strings are copied in steps of so many bytes, so that a short one takes no branch on its length. */
    public static final int STEP = 32;

    /** A longer string repays the cost of calling the JDK's copy. */
    static final int MEDIUM = 256;

    /** Apart, since making it takes a new JVM some milliseconds. */
    private static final class ByteArrays {
        static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, Segments.ORDER);
    }

    /** Copying a string this long is worth a look at whether the caller has cancelled. */
    private static final int LONG = 1 << 16;

    /** A full batch of strings of 1 KiB. */
    private static final long MAX_BATCH_BYTES = 1 << 20;

    private final ColumnData column;

    private final Operation operation;
    /** The caller may select rows here, and then {@link #locate()} them. */
    public final KeyBatch batch;

    /** Null unless the strings are views. */
    public final @Nullable ViewGather views;

    private final long[] starts;
    private final long[] ends;

    public StringGather(ColumnData column, int maxRows, Operation operation) {
        this(column, new KeyBatch(maxRows), operation);
    }

    public StringGather(ColumnData column, KeyBatch batch, Operation operation) {
        this.column = column;
        this.operation = operation;
        views = column.entries().encoding() instanceof Views held
                        && column.entries().size() > 0
                ? new ViewGather(column.entries(), held, batch.rows.length)
                : null;
        this.batch = batch;
        starts = batch.values;
        ends = batch.packed;
    }

    /** The most bytes that one worker should copy for a batch of each of so many columns, unless one string has more. */
    public static long bytesOfBatch(int columns, Operation operation) {
        return Math.min(
                MAX_BATCH_BYTES, operation.memory.limit() / 16 / operation.workers.threads() / Math.max(1, columns));
    }

    /** The bytes of the strings of an opened column, those under nulls aside. */
    public static long bytesOf(ColumnData column) {
        KeyBatch batch = new KeyBatch(column.size());
        long bytes = 0;
        for (long row = 0; row < column.size(); row += Segments.BATCH) {
            batch.selectFrom((int) row, Segments.batch(row, column.size()));
            batch.loadBounds(column);
            batch.loadValidity(column.validity());
            for (int i = 0; i < batch.count; i++) {
                bytes += (batch.packed[i] - batch.values[i]) & -batch.presence(i);
            }
        }
        return bytes;
    }

    /** The width of the offsets for so many bytes of a column's strings. A flat column keeps its own, or is refused. */
    static int offsetWidth(long bytes, ColumnData column) {
        if (column.width() == Long.BYTES || bytes <= Integer.MAX_VALUE) {
            return column.width();
        } else if (column.isFlat()) {
            throw new OffsetOverflow(bytes);
        }
        return Long.BYTES;
    }

    /**
     * Finds the strings at a batch of native row ids, and returns their bytes.
     *
     * @param present a bit for each that is not null, unless all are
     */
    long locate(MemorySegment ids, long first, int count, long @Nullable [] present) {
        batch.select(ids, first, column.size() > 0 ? count : 0);
        return locate(count, present);
    }

    /** As {@link #locate()}, but a null is empty. Returns the bytes of all strings. */
    public long locatePresent() {
        batch.loadValidity(column.validity());
        return locate(batch.count, column.validity() == null ? null : batch.present);
    }

    private long locate(int count, long @Nullable [] present) {
        locate();
        if (present != null) {
            Bitmap.fillNulls(present, starts, count, 0);
            Bitmap.fillNulls(present, ends, count, 0);
        }
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += ends[i] - starts[i];
        }
        return bytes;
    }

    /** Finds the strings at the rows of {@link #batch}. A null gets any. */
    public void locate() {
        if (views == null) {
            batch.loadBounds(column);
        } else {
            views.locate(column.dictionaryOrNull() == null ? batch : batch.atEntries(column));
        }
    }

    /** As {@link ViewGather#copyInBulk}, with the bounds left in the {@link #batch}. It returns null unless the located strings are views. */
    public @Nullable MemorySegment copyInBulk(GrowableBuffer room, long maxBytes) {
        MemorySegment copy = views == null ? null : views.copyInBulk(starts, room, maxBytes);
        if (copy != null) {
            for (int i = 0, count = batch.count; i < count; i++) {
                ends[i] += starts[i];
            }
        } else if (views != null) {
            Arrays.fill(starts, 0, batch.count, 0);
        }
        return copy;
    }

    /** Whether it was made for these very objects. */
    @SuppressWarnings("ReferenceEquality")
    public boolean reads(ColumnData other, KeyBatch rows) {
        return column == other && batch == rows;
    }

    /** That of a string which has been located. */
    public long length(int index) {
        return ends[index] - starts[index];
    }

    /** Writes where each string ends if the first starts at {@code at}, to native offsets from index {@code first} on. */
    public void writeEnds(int count, long at, MemorySegment offsets, int width, long first) {
        offsets = Segments.asNative(offsets);
        for (int i = 0; i < count; i++) {
            at += ends[i] - starts[i];
            Segments.set(offsets, width, first + i, at);
        }
    }

    /**
     * Copies the located strings from {@code from} up to {@code to} end to end, from {@code at} on, and returns where they end. The rest of
     * {@code out} may be overwritten.
     */
    public long copy(int from, int to, MemorySegment out, long at) {
        if (views != null) {
            return views.copy(ends, from, to, out, at, operation);
        }
        MemorySegment data = column.entries().size() == 0
                ? MemorySegment.NULL
                : column.entries().data();
        byte[] array = data.heapBase().orElse(null) instanceof byte[] bytes ? bytes : null;
        if (data.isNative() && from == 0 && data.byteSize() > operation.caches().level2()) {
            Prefetch.strings(data, starts, ends, batch.count, STEP);
        }
        for (int i = from; i < to; i++) {
            int next = !out.isNative()
                    ? i
                    : data.isNative()
                            ? copySteps(data, i, to, out, at)
                            : array != null ? copySteps(array, data.address(), i, to, out, at) : i;
            for (; i < next; i++) {
                at += ends[i] - starts[i];
            }
            if (i < to) {
                copyExactly(data, starts[i], out, at, length(i), operation);
                at += length(i);
            }
        }
        return at;
    }

    /** Copies strings from {@code i} on, and returns the first that is long or lies too near an end. */
    private int copySteps(MemorySegment data, int i, int to, MemorySegment out, long at) {
        Inlining.standAlone();
        data = Segments.asNative(data);
        out = Segments.asNative(out);
        for (; i < to; i++) {
            long start = starts[i];
            long length = ends[i] - start;
            if (length > MEDIUM || start + length > data.byteSize() - STEP || at + length > out.byteSize() - STEP) {
                break;
            }
            long done = 0;
            do {
                out.set(Segments.LONG, at + done, NativeMemory.getLong(data, start + done));
                out.set(Segments.LONG, at + done + 8, NativeMemory.getLong(data, start + done + 8));
                out.set(Segments.LONG, at + done + 16, NativeMemory.getLong(data, start + done + 16));
                out.set(Segments.LONG, at + done + 24, NativeMemory.getLong(data, start + done + 24));
                done += STEP;
            } while (Bits.oneIfNegative(done - length) != 0); // on "<", C2 would build a nest of loops
            at += length;
        }
        return i;
    }

    /** The same from an array, which is read directly, since access to a heap segment is slow. */
    private int copySteps(byte[] data, long base, int i, int to, MemorySegment out, long at) {
        Inlining.standAlone();
        out = Segments.asNative(out);
        for (; i < to; i++) {
            long length = ends[i] - starts[i];
            if (length > MEDIUM || base + ends[i] > data.length - STEP || at + length > out.byteSize() - STEP) {
                break;
            }
            int start = (int) (base + starts[i]);
            int done = 0;
            do {
                out.set(Segments.LONG, at + done, (long) ByteArrays.WORDS.get(data, start + done));
                out.set(Segments.LONG, at + done + 8, (long) ByteArrays.WORDS.get(data, start + done + 8));
                out.set(Segments.LONG, at + done + 16, (long) ByteArrays.WORDS.get(data, start + done + 16));
                out.set(Segments.LONG, at + done + 24, (long) ByteArrays.WORDS.get(data, start + done + 24));
                done += STEP;
            } while (Bits.oneIfNegative(done - length) != 0);
            at += length;
        }
        return i;
    }

    static void copyExactly(
            MemorySegment data, long start, MemorySegment out, long at, long length, Operation operation) {
        if (length >= LONG) {
            operation.checkCancelled();
        }
        MemorySegment.copy(data, start, out, at, length);
    }
}
