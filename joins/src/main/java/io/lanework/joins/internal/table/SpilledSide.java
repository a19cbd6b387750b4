package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.match.HashedKeys;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnFile;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.select.BatchTake;
import io.lanework.kernels.internal.select.ColumnBuffer;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The batches of one side of a {@link SpilledTable}, on their way to files. They gather in a chunk, whose rows are written in the
 * order of the radix join's partitions. So each round of that join later reads a few long pieces of the files.
 */
final class SpilledSide implements AutoCloseable {
    private static final long MAX_CHUNK_BYTES = 1 << 26;

    /** A chunk's buffers may be twice its size, and ordering it takes as much again. */
    private static final int CHUNKS_IN_LIMIT = 16;

    private static final int ROWS_PER_PIECE = 256;

    private final JoinSpec shape;
    private final JoinSide side;
    private final Operation operation;
    private final Operation chunkMemory;
    private final SideColumns chunk;
    private final List<ColumnFile> files;
    private long rows;
    private boolean broken;

    SpilledSide(JoinSpec shape, JoinSide side, Operation operation) {
        this.shape = shape;
        this.side = side;
        this.operation = operation;
        chunkMemory = operation.nested();
        chunk = new SideColumns(shape, side, chunkMemory);
        files = chunk.types.stream()
                .map(type -> new ColumnFile(type, operation))
                .toList();
    }

    int rows() {
        return (int) rows;
    }

    /** Writes rows that are in memory already, which takes none. */
    void addAsTheyLie(SideColumns columns) {
        write(() -> {
            List<ColumnData> views = columns.views();
            for (int i = 0; i < files.size(); i++) {
                ColumnFile file = files.get(i);
                ColumnData column = views.get(i);
                operation.workers.forEachBatch(
                        0, column.size(), (first, count) -> file.append(column.slice((int) first, count)));
            }
            rows += columns.rows();
        });
    }

    /** A batch that is refused for its columns changes nothing. */
    void add(BatchData batch) {
        chunk.open(batch);
        int size = batch.size();
        Arguments.inRange(
                "the number of " + JoinSpec.name(side) + " rows of a spilled table", rows + size, 0, Integer.MAX_VALUE);
        for (ColumnData column : batch.data()) {
            for (int row = 0; column.type() == ColumnType.BINARY && row < size; row++) {
                column.length(row);
            }
        }
        long chunkBytes = Math.min(MAX_CHUNK_BYTES, operation.memory.limit() / CHUNKS_IN_LIMIT);
        write(() -> operation.workers.forEachBatch(0, size, (first, count) -> {
            chunk.add(batch.slice((int) first, count));
            rows += count;
            if (chunk.usedBytes() + (long) chunk.rows() * (Long.BYTES + Integer.BYTES) >= chunkBytes) {
                flush();
            }
        }));
    }

    /** Ends the adding, and returns all rows. */
    List<ColumnData> map() {
        List<ColumnData> columns = new ArrayList<>();
        write(() -> {
            flush();
            chunkMemory.close();
            files.forEach(file -> columns.add(file.map()));
        });
        close();
        return columns;
    }

    /** A failure may leave the files with some of the rows, so nothing can follow it. */
    private void write(Runnable steps) {
        if (broken) {
            throw new IllegalStateException(
                    "an earlier call failed while the table was spilling; close it and start over");
        }
        broken = true;
        steps.run();
        broken = false;
    }

    private void flush() {
        try (Operation step = operation.nested()) {
            MemorySegment order = partitionOrder(step);
            List<ColumnData> views = chunk.views();
            for (int i = 0; i < files.size(); i++) {
                append(views.get(i), order, files.get(i));
            }
        }
        chunk.clear(true);
    }

    private MemorySegment partitionOrder(Operation step) {
        JoinSpec spec = chunk.alone(shape, step);
        TupleSource keys = new HashedKeys(NormalizedKey.ofTypes(spec.keys()).ofEveryRow(side, spec), 0);
        int bits = Math.max(1, Bitmap.bitsFor(chunk.rows() / ROWS_PER_PIECE));
        Tuples ordered = Tuples.allocate(chunk.rows(), keys.keyWidth(), Integer.BYTES, step);
        Partitioning.byBits(keys.keyWidth() * Byte.SIZE - bits, bits, 1, Scatter.PLAIN)
                .run(keys, ordered, step);
        return ordered.payloads();
    }

    private void append(ColumnData column, MemorySegment order, ColumnFile file) {
        try (Operation step = operation.nested()) {
            BatchTake take =
                    new BatchTake(column, null, new ColumnBuffer(column, Segments.BATCH, step), Segments.BATCH, step);
            step.workers.forEachBatch(0, column.size(), (first, count) -> {
                MemorySegment ids = order.asSlice(first * Integer.BYTES);
                file.append(take.take(ids, ids, count, null, Long.MAX_VALUE));
            });
        }
    }

    @Override
    public void close() {
        chunkMemory.close();
        files.forEach(ColumnFile::close);
    }
}
