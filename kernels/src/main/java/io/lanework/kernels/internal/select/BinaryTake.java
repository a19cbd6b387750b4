package io.lanework.kernels.internal.select;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.Window;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers byte strings in two passes: one adds up their lengths, and one copies them. Null rows get no bytes. */
final class BinaryTake {
    /** A string up to this long is copied as whole words, with no branch on its length. */
    private static final int SHORT = 32;

    /** Copying a string this long is worth a look at whether the caller has cancelled. */
    private static final int LONG = 1 << 16;

    private final ColumnData column;
    private final MemorySegment rows;
    private final @Nullable Bits validity;
    private final Operation operation;
    private final int count;
    private final int width;

    /** Takes checked row ids, and the validity of the result. */
    BinaryTake(ColumnData column, MemorySegment rows, @Nullable Bits validity, Operation operation) {
        this.column = column;
        this.rows = rows;
        this.validity = validity;
        this.operation = operation;
        count = (int) (rows.byteSize() / Integer.BYTES);
        width = column.width();
    }

    Column run(Outputs outputs) {
        int workers = operation.workersFor(count);
        long[] bytesBefore = new long[workers + 1];
        operation.forEachStretch(
                count, workers, (part, from, to) -> bytesBefore[part + 1] = new Worker(from, to).sum());
        for (int part = 0; part < workers; part++) {
            bytesBefore[part + 1] += bytesBefore[part];
        }
        long bytes = bytesBefore[workers];
        if (width == Integer.BYTES && bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("the selected rows hold " + bytes + " bytes, but int offsets reach "
                    + Integer.MAX_VALUE + "; select fewer at once, or use Column.ofLargeBinary");
        }
        MemorySegment offsets = outputs.allocate((count + 1L) * width);
        MemorySegment data = outputs.allocate(bytes);
        offsets.asSlice(0, width).fill((byte) 0);
        operation.forEachStretch(
                count,
                workers,
                (part, from, to) -> new Worker(from, to)
                        .copy(offsets.asSlice(width), data, bytesBefore[part], bytesBefore[part + 1]));
        return ColumnData.ofBinary(offsets, width, data);
    }

    /** One pass over one stretch of the row ids. */
    private final class Worker {
        private final long from;
        private final long to;
        private final Window ids = new Window(rows, Integer.BYTES, operation);
        private final Gather startGather = Gather.from(column.values(), width);
        private final Gather endGather = Gather.from(column.values().asSlice(width), width);
        private final long[] present = new long[Segments.BATCH / Long.SIZE];

        // For the strings of one batch.
        private final MemorySegment starts;
        private final MemorySegment ends;
        private final int[] lengths;

        Worker(long from, long to) {
            this.from = from;
            this.to = to;
            lengths = new int[Segments.batch(from, to)];
            starts = operation.allocate((long) lengths.length * width);
            ends = operation.allocate(starts.byteSize());
            Arrays.fill(present, -1);
        }

        long sum() {
            long bytes = 0;
            for (long row = from; row < to; row += Segments.BATCH) {
                bytes += locate(row, Segments.batch(row, to));
            }
            return bytes;
        }

        /** Fills {@code data} from {@code at} up to {@code end}, and writes where each string ends. */
        void copy(MemorySegment endOffsets, MemorySegment data, long at, long end) {
            Window out = new Window(endOffsets, width, operation);
            for (long row = from; row < to; row += Segments.BATCH) {
                int size = Segments.batch(row, to);
                locate(row, size);
                writeEnds(size, at, out.memory(), out.indexOf(row));
                out.flush(row, size);
                if (column.data().isNative() && data.isNative()) {
                    at = copyNative(size, column.data(), data, at, end);
                } else {
                    for (int i = 0; i < size; i++) {
                        at += copyExactly(i, data, at);
                    }
                }
            }
        }

        /** Finds the strings of a batch, checks their offsets, and returns their total length. */
        private long locate(long row, int size) {
            operation.checkCancelled();
            if (column.size() == 0) {
                return 0;
            }
            long first = ids.read(row, size);
            startGather.gather(ids.memory(), first, size, starts, 0);
            endGather.gather(ids.memory(), first, size, ends, 0);
            if (validity != null) {
                validity.read(row, size, present);
            }
            long limit = column.data().byteSize();
            long bytes = 0;
            for (int i = 0; i < size; i++) {
                long start = Segments.getNative(starts, width, i);
                long end = Segments.getNative(ends, width, i);
                long kept = -(present[i >>> 6] >>> i & 1);
                if (((start | end | end - start | limit - end | Integer.MAX_VALUE - (end - start)) & kept) < 0) {
                    column.checkedLength(ids.memory().getAtIndex(Segments.INT, first + i), start, end); // throws
                }
                lengths[i] = (int) (end - start & kept);
                bytes += lengths[i];
            }
            return bytes;
        }

        private void writeEnds(int size, long at, MemorySegment offsets, long first) {
            offsets = Segments.pin(offsets);
            for (int i = 0; i < size; i++) {
                at += lengths[i];
                if (width == Integer.BYTES) {
                    offsets.set(Segments.INT, (first + i) * Integer.BYTES, (int) at);
                } else {
                    offsets.set(Segments.LONG, (first + i) * Long.BYTES, at);
                }
            }
        }

        private long copyNative(int size, MemorySegment source, MemorySegment data, long at, long end) {
            source = Segments.pin(source);
            data = Segments.pin(data);
            long lastStart = source.byteSize() - SHORT;
            for (int i = 0; i < size; i++) {
                long start = Segments.getNative(starts, width, i);
                if ((SHORT - lengths[i] | start | lastStart - start | end - SHORT - at) >= 0) {
                    for (int word = 0; word < SHORT; word += Long.BYTES) {
                        data.set(Segments.LONG, at + word, source.get(Segments.LONG, start + word));
                    }
                    at += lengths[i];
                } else {
                    at += copyExactly(i, data, at);
                }
            }
            return at;
        }

        private int copyExactly(int i, MemorySegment data, long at) {
            if (lengths[i] >= LONG) {
                operation.checkCancelled();
            }
            if (lengths[i] > 0) { // the start of a null row may be anything
                MemorySegment.copy(column.data(), Segments.getNative(starts, width, i), data, at, lengths[i]);
            }
            return lengths[i];
        }
    }
}
