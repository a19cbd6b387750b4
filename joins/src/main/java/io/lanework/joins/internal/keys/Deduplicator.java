package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.scheme.LinearTable;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.Compaction;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Drops duplicate keys as they arrive, for a join that asks only whether a key is there. It remembers as many as the
 * cache holds, and then starts afresh; the duplicates that slip through do no harm.
 */
public final class Deduplicator {
    /** With fewer duplicates, looking for them costs more than dropping them saves. */
    public static final double WORTHWHILE = 0.2;

    private final TupleSource.Reader reader;
    private final int width;
    private final int capacity;
    private final MemorySegment memory;
    private final LinearTable table;
    private final int[] values;
    private final long[] isNew = new long[Segments.BATCH / Long.SIZE];
    private int held;
    private int seen;

    private Deduplicator(TupleSource source, int capacity, Operation operation) {
        this.capacity = capacity;
        reader = source.open(operation);
        width = source.keyWidth();
        values = new int[Segments.batch(0, source.rows())];
        memory = operation.memory.allocate(LinearTable.bytesFor(capacity + values.length, width));
        table = new LinearTable(width, operation);
        table.use(memory);
        LinearTable.clear(memory);
    }

    /** Returns the share of duplicates among the first rows: at most a sixteenth of all, so that looking stays cheap. */
    public static double shareInFirstRows(TupleSource source, Operation operation) {
        int rows = Math.min(source.rows(), Math.max(Segments.BATCH, Math.min(source.rows() / 16, capacity(operation))));
        Deduplicator duplicates = new Deduplicator(source, rows, operation);
        operation.workers.forEachBatch(
                0, rows, (first, count) -> duplicates.insert(duplicates.reader.keys((int) first, count)));
        operation.memory.release(duplicates.memory);
        return 1 - (duplicates.held + 1.0) / (duplicates.seen + 1.0);
    }

    /** Returns the keys with few duplicates left, and with row ids that mean nothing. */
    public static TupleSource drop(TupleSource source, Operation operation) {
        int width = source.keyWidth();
        int workers = operation.workers.countFor(source.rows());
        MemorySegment keys = operation.spill().allocate((long) source.rows() * width);
        long[] ends = new long[workers];
        operation.workers.forEachChunk(source.rows(), workers, (part, from, to) -> {
            Deduplicator duplicates =
                    new Deduplicator(source, (int) Math.min(to - from, capacity(operation)), operation);
            ends[part] = duplicates.keepNew(from, to, keys, operation);
            operation.memory.release(duplicates.memory);
        });
        long count = 0;
        for (int part = 0; part < workers; part++) {
            long from = Workers.chunkStart(source.rows(), workers, part);
            operation.workers.copy(
                    keys.asSlice(from * width, (ends[part] - from) * width), keys.asSlice(count * width));
            count += ends[part] - from;
        }
        return TupleSource.numbered(keys.asSlice(0, count * width), width);
    }

    /** The keys whose table takes about twice L2, or less if memory is short. */
    private static int capacity(Operation operation) {
        return (int)
                (Math.min(operation.caches().level2(), operation.memory.available() / 16 / operation.workers.threads())
                        / 16);
    }

    private long keepNew(long from, long to, MemorySegment out, Operation operation) {
        long at = from;
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            if (held > capacity) {
                LinearTable.clear(memory);
                held = 0;
            }
            TupleBatch batch = reader.keys((int) row, Segments.batch(row, to));
            int firstNumber = seen;
            if (insert(batch) > 0) {
                Arrays.fill(isNew, 0);
                for (int i = 0; i < batch.size; i++) {
                    isNew[i / Long.SIZE] |= (values[i] == firstNumber + i ? 1L : 0L) << i;
                }
                at = Compaction.of(width)
                        .pick(batch.size)
                        .keep(batch.keys, batch.firstKey, batch.size, isNew, out, at, to);
            }
        }
        return at;
    }

    /** Numbers the keys as they come. One that keeps its number is new. */
    private int insert(TupleBatch batch) {
        for (int i = 0; i < batch.size; i++) {
            values[i] = seen + i;
        }
        seen += batch.size;
        int added = table.insert(batch.keys, batch.firstKey, batch.size, values);
        held += added;
        return added;
    }
}
