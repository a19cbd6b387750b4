package io.lanework.kernels.internal.select;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/** Takes the values of several columns from their {@link RowLayout}: it fetches a few rows, and then hands each column its part of them. */
final class RowTake {
    /** One worker's writer of one column. */
    private interface Writer {
        /** Writes the rows of a batch from {@code row} on. They also lie in {@code ids}, from index {@code first} on. */
        void write(KeyBatch batch, RowIds ids, long first, long row);
    }

    private final RowLayout layout;
    private final Supplier<RowIds> newRowIds;
    private final int count;
    private final int workers;
    private final LongFunction<MemorySegment> memory;
    private final Operation operation;

    /** For each column, what makes the writer of a worker's chunk. */
    private final List<IntFunction<Writer>> outputs = new ArrayList<>();

    RowTake(
            RowLayout layout,
            Supplier<RowIds> newRowIds,
            int count,
            LongFunction<MemorySegment> memory,
            Operation operation) {
        this.layout = layout;
        this.newRowIds = newRowIds;
        this.count = count;
        this.memory = memory;
        this.operation = operation;
        workers = operation.workers.countFor(count);
    }

    /** Adds a column that the layout holds, and returns what gives its values once {@link #run} has returned. */
    Supplier<ColumnData> add(ColumnData column) {
        InlineStrings strings = layout.strings(column);
        if (strings != null) {
            StagedStrings staged = new StagedStrings(strings);
            outputs.add(staged::writer);
            return staged::finish;
        }
        MemorySegment values = memory.apply(ColumnData.bytesFor(column.type(), count));
        Gather gather = Objects.requireNonNull(layout.gather(column));
        outputs.add(_ -> {
            Gather into = column.isNarrow()
                    ? new NarrowGather(column, gather, Segments.BATCH, operation)
                    : Take.toAnyMemory(gather, values, column.width(), operation);
            return (batch, ids, first, row) -> into.gather(ids.memory, first, batch.count, values, row);
        });
        return () -> ColumnData.of(column.type(), count, values);
    }

    void run() {
        operation.workers.forEachChunk(count, workers, (part, from, to) -> {
            RowIds ids = newRowIds.get();
            KeyBatch batch = new KeyBatch(count);
            Writer[] writers =
                    outputs.stream().map(output -> output.apply(part)).toArray(Writer[]::new);
            for (long row = from; row < to; row += batch.count) {
                operation.checkCancelled();
                int size = (int) Math.min(layout.rowsAtOnce(), to - row);
                long first = ids.read(row, size);
                batch.select(ids.memory, first, size);
                layout.prefetch(batch.rows, size);
                for (Writer writer : writers) {
                    writer.write(batch, ids, first, row);
                }
            }
        });
    }

    /**
     * A column of strings, whose size is known only at the end. Each worker first writes its own to scratch memory, since copying them
     * once more costs less than a pass that fetches their lengths.
     */
    private final class StagedStrings {
        private final InlineStrings strings;
        private final MemorySegment data;

        /** For each row, where its string ends among its worker's, as the low half of that long. */
        private final MemorySegment ends;

        private final long[] bytesOfPart = new long[workers];

        StagedStrings(InlineStrings strings) {
            this.strings = strings;
            data = operation.spill().allocate((long) count * strings.slotBytes());
            ends = operation.spill().allocate((long) count * Integer.BYTES);
        }

        private MemorySegment dataOf(int part) {
            return data.asSlice(Workers.chunkStart(count, workers, part) * strings.slotBytes());
        }

        Writer writer(int part) {
            MemorySegment slots = layout.slots(strings);
            MemorySegment own = dataOf(part);
            return (batch, ids, _, row) -> {
                bytesOfPart[part] = strings.read(slots, layout.rowBytes(), batch, ids.found, own, bytesOfPart[part]);
                batch.store(batch.values, ends, Integer.BYTES, row);
            };
        }

        ColumnData finish() {
            long bytes = Arrays.stream(bytesOfPart).sum();
            int width = StringGather.offsetWidth(bytes, strings.column());
            MemorySegment offsets = memory.apply((count + 1L) * width);
            MemorySegment all = memory.apply(bytes);
            offsets.asSlice(0, width).fill((byte) 0);
            operation.workers.forEachChunk(count, workers, (part, from, to) -> {
                long start = Arrays.stream(bytesOfPart, 0, part).sum();
                operation.workers.copy(dataOf(part).asSlice(0, bytesOfPart[part]), all, start);
                writeOffsets(from, to, start, offsets, width);
            });
            return ColumnData.ofBinary(offsets, width, all);
        }

        private void writeOffsets(long from, long to, long start, MemorySegment offsets, int width) {
            KeyBatch batch = new KeyBatch(count);
            long[] values = batch.values;
            for (long row = from, before = 0; row < to; row += Segments.BATCH) {
                batch.selectFrom((int) row, Segments.batch(row, to));
                batch.load(ends, Integer.BYTES, Integer.BYTES);
                for (int i = 0; i < batch.count; i++) {
                    values[i] = start + before + (int) (values[i] - before); // a batch has far fewer than 2^31 bytes
                }
                before = values[batch.count - 1] - start;
                batch.store(values, offsets, width, row + 1);
            }
        }
    }
}
