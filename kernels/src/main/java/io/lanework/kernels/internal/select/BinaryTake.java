package io.lanework.kernels.internal.select;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.NativeWindow;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers byte strings in two passes: one adds up their lengths, and one copies them. Null rows get no bytes. */
final class BinaryTake {
    /** A string up to this long is copied as four whole words, with no branch on its length. */
    private static final int SHORT = 32;

    /** Copying a string this long is worth a look at whether the caller has cancelled. */
    private static final int LONG = 1 << 16;

    private final ColumnData column;
    private final Supplier<RowIds> newRowIds;
    private final @Nullable Bitmap validity;
    private final Operation operation;
    private final int width;

    /** Takes the validity of the result. */
    BinaryTake(ColumnData column, Supplier<RowIds> newRowIds, @Nullable Bitmap validity, Operation operation) {
        this.column = column;
        this.newRowIds = newRowIds;
        this.validity = validity;
        this.operation = operation;
        width = column.width();
    }

    Column run(int count, Outputs outputs) {
        int workers = operation.workers.countFor(count);
        long[] bytesBefore = new long[workers + 1];
        operation.workers.forEachChunk(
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
        operation.workers.forEachChunk(count, workers, (part, from, to) -> {
            MemorySegment upToMyEnd = data.asSlice(0, bytesBefore[part + 1]);
            new Worker(from, to).copy(offsets.asSlice(width), upToMyEnd, bytesBefore[part]);
        });
        return ColumnData.ofBinary(offsets, width, data);
    }

    /** One pass over one chunk of the row ids. */
    private final class Worker {
        private final long from;
        private final long to;
        private final RowIds ids = newRowIds.get();
        private final Gather startGather = Gather.from(column.values(), width);
        private final Gather endGather = Gather.from(column.values().asSlice(width), width);
        private final MemorySegment gathered;
        private final long[] present = new long[Segments.BATCH / Long.SIZE];

        // Where the strings of one batch lie in the column's data.
        private final long[] starts;
        private final long[] ends;

        Worker(long from, long to) {
            this.from = from;
            this.to = to;
            starts = new long[Segments.batch(from, to)];
            ends = new long[starts.length];
            gathered = operation.memory.allocate((long) starts.length * width);
        }

        long sum() {
            long bytes = 0;
            for (long row = from; row < to; row += Segments.BATCH) {
                int count = Segments.batch(row, to);
                long first = locate(row, count);
                long limit = column.data().byteSize();
                for (int i = 0; i < count; i++) {
                    long length = ends[i] - starts[i];
                    if ((starts[i] | ends[i] | length | (limit - ends[i]) | (Integer.MAX_VALUE - length)) < 0) {
                        column.checkedLength(ids.memory.getAtIndex(Segments.INT, first + i), starts[i], ends[i]);
                    }
                    bytes += length;
                }
            }
            return bytes;
        }

        /** Fills {@code data} from {@code at} on, and writes where each string ends. */
        void copy(MemorySegment endOffsets, MemorySegment data, long at) {
            NativeWindow out = new NativeWindow(endOffsets, width, operation);
            boolean allNative = column.data().isNative() && data.isNative();
            for (long row = from; row < to; row += Segments.BATCH) {
                int count = Segments.batch(row, to);
                locate(row, count);
                writeEnds(count, at, out.memory(), out.indexOf(row));
                out.flush(row, count);
                for (int i = 0; i < count; i++) {
                    if (allNative) {
                        int next = copyShort(i, count, data, at);
                        for (; i < next; i++) {
                            at += ends[i] - starts[i];
                        }
                    }
                    if (i < count) {
                        at += copyExactly(i, data, at);
                    }
                }
            }
        }

        /** Finds the strings of a batch, and returns the index of its first row id. */
        private long locate(long row, int count) {
            operation.checkCancelled();
            long first = ids.read(row, count);
            if (column.size() > 0) {
                read(startGather, first, count, starts);
                read(endGather, first, count, ends);
            }
            if (validity != null && validity.read(row, count, present) < count) {
                Bitmap.fillNulls(present, starts, count, 0);
                Bitmap.fillNulls(present, ends, count, 0);
            }
            return first;
        }

        private void read(Gather gather, long first, int count, long[] offsets) {
            gather.gather(ids.memory, first, count, gathered, 0);
            MemorySegment pinned = Segments.asNative(gathered);
            if (width == Long.BYTES) {
                MemorySegment.copy(pinned, Segments.LONG, 0, offsets, 0, count);
                return;
            }
            for (int i = 0; i < count; i++) {
                offsets[i] = pinned.get(Segments.INT, (long) i * Integer.BYTES);
            }
        }

        private void writeEnds(int count, long at, MemorySegment offsets, long first) {
            offsets = Segments.asNative(offsets);
            for (int i = 0; i < count; i++) {
                at += ends[i] - starts[i];
                Segments.set(offsets, width, first + i, at);
            }
        }

        /** Copies strings from {@code i} on, and returns the first that is long or lies too near an end. */
        private int copyShort(int i, int count, MemorySegment data, long at) {
            MemorySegment source = Segments.asNative(column.data());
            data = Segments.asNative(data);
            for (; i < count; i++) {
                long start = starts[i];
                long length = ends[i] - start;
                if (length > SHORT || start > source.byteSize() - SHORT || at > data.byteSize() - SHORT) {
                    break;
                }
                data.set(Segments.LONG, at, source.get(Segments.LONG, start));
                data.set(Segments.LONG, at + 8, source.get(Segments.LONG, start + 8));
                data.set(Segments.LONG, at + 16, source.get(Segments.LONG, start + 16));
                data.set(Segments.LONG, at + 24, source.get(Segments.LONG, start + 24));
                at += length;
            }
            return i;
        }

        private long copyExactly(int i, MemorySegment data, long at) {
            long length = ends[i] - starts[i];
            if (length >= LONG) {
                operation.checkCancelled();
            }
            MemorySegment.copy(column.data(), starts[i], data, at, length);
            return length;
        }
    }
}
