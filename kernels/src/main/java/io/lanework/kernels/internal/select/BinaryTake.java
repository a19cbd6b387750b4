package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers byte strings in two passes: one adds up their lengths, and one copies them. Null rows get no bytes. */
final class BinaryTake {
    private final ColumnData column;
    private final Supplier<RowIds> newRowIds;
    private final @Nullable Bitmap validity;
    private final Operation operation;
    private @Nullable ShortStringTake shortStrings;

    /** Takes the validity of the result. */
    BinaryTake(ColumnData column, Supplier<RowIds> newRowIds, @Nullable Bitmap validity, Operation operation) {
        this.column = column;
        this.newRowIds = newRowIds;
        this.validity = validity;
        this.operation = operation;
    }

    ColumnData run(int count, LongFunction<MemorySegment> memory) {
        shortStrings = ShortStringTake.of(column, count, operation);
        int workers = operation.workers.countFor(count);
        long[] bytesBefore = new long[workers + 1];
        operation.workers.forEachChunk(
                count, workers, (part, from, to) -> bytesBefore[part + 1] = new Worker(from, to).sum());
        for (int part = 0; part < workers; part++) {
            bytesBefore[part + 1] += bytesBefore[part];
        }
        long bytes = bytesBefore[workers];
        int width = StringGather.offsetWidth(bytes, column);
        MemorySegment offsets = memory.apply((count + 1L) * width);
        MemorySegment data = memory.apply(bytes);
        offsets.asSlice(0, width).fill((byte) 0);
        operation.workers.forEachChunk(count, workers, (part, from, to) -> {
            MemorySegment upToMyEnd = data.asSlice(0, bytesBefore[part + 1]);
            new Worker(from, to).copy(offsets.asSlice(width), width, upToMyEnd, bytesBefore[part]);
        });
        return ColumnData.ofBinary(offsets, width, data);
    }

    /** One pass over one chunk of the row ids. */
    private final class Worker {
        private final long from;
        private final long to;
        private final RowIds ids = newRowIds.get();
        private final StringGather strings;
        private final long[] present = new long[Segments.BATCH / Long.SIZE];

        /** The bits of the rows that are present, unless all of the batch are. */
        private long @Nullable [] presentOrAll;

        Worker(long from, long to) {
            this.from = from;
            this.to = to;
            strings = new StringGather(column, Segments.batch(from, to), operation);
        }

        long sum() {
            long bytes = 0;
            for (long row = from; row < to; row += Segments.BATCH) {
                int count = Segments.batch(row, to);
                long first = read(row, count);
                long ofBatch = shortStrings == null
                        ? ShortStringTake.DECLINED
                        : shortStrings.sum(ids.memory, first, count, presentOrAll);
                bytes += ofBatch == ShortStringTake.DECLINED
                        ? strings.locate(ids.memory, first, count, presentOrAll)
                        : ofBatch;
            }
            return bytes;
        }

        /** Fills {@code data} from {@code at} on, and writes where each string ends. */
        void copy(MemorySegment endOffsets, int width, MemorySegment data, long at) {
            NativeWindow out = new NativeWindow(endOffsets, width, operation);
            for (long row = from; row < to; row += Segments.BATCH) {
                int count = Segments.batch(row, to);
                long first = read(row, count);
                long end = shortStrings == null || width != Integer.BYTES || !data.isNative()
                        ? ShortStringTake.DECLINED
                        : shortStrings.copy(
                                ids.memory, first, count, presentOrAll, out.memory(), out.indexOf(row), data, at);
                if (end == ShortStringTake.DECLINED) {
                    strings.locate(ids.memory, first, count, presentOrAll);
                    strings.writeEnds(count, at, out.memory(), width, out.indexOf(row));
                    end = strings.copy(0, count, data, at);
                }
                out.flush(row, count);
                at = end;
            }
        }

        /** Reads the ids and the nulls of a batch, and returns the index of its first id. */
        private long read(long row, int count) {
            operation.checkCancelled();
            presentOrAll = validity != null && validity.read(row, count, present) < count ? present : null;
            return ids.read(row, count);
        }
    }
}
