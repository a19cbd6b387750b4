package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.HashedFormat;
import io.lanework.hash.internal.scheme.LinearTable;
import io.lanework.joins.internal.match.HashIndex.Duplicates;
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

    private Deduplicator() {}

    /** Returns the share of duplicates among the first rows: at most a sixteenth of all, so that looking stays cheap. */
    public static double shareInFirstRows(TupleSource source, Operation operation) {
        int rows = Math.min(source.rows(), Math.max(Segments.BATCH, Math.min(source.rows() / 16, capacity(operation))));
        try (Operation step = operation.nested()) {
            HashIndex first = HashIndex.of(
                    source.slice(0, rows),
                    HashedFormat.LINEAR.of(source.keyWidth()),
                    true,
                    0,
                    rows,
                    Duplicates.GROUPED,
                    step);
            return 1 - (first.distinctKeys() + 1.0) / (first.rows() + 1.0);
        }
    }

    /** Returns the keys with few duplicates left, and with row ids that mean nothing. */
    public static TupleSource drop(TupleSource source, Operation operation) {
        int width = source.keyWidth();
        int workers = operation.workers.countFor(source.rows());
        MemorySegment keys = operation.spill().allocate((long) source.rows() * width);
        long[] ends = new long[workers];
        operation.workers.forEachChunk(source.rows(), workers, (part, from, to) -> {
            try (Operation step = operation.nested()) {
                ends[part] = keepNew(source, from, to, keys, step);
            }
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

    /** Offers each key with its row. One that keeps that is new. Returns where the new ones end in {@code out}. */
    private static long keepNew(TupleSource source, long from, long to, MemorySegment out, Operation step) {
        int width = source.keyWidth();
        int capacity = (int) Math.min(to - from, capacity(step));
        int[] values = new int[Segments.batch(from, to)];
        long[] isNew = new long[Segments.BATCH / Long.SIZE];
        MemorySegment memory = step.memory.allocate(LinearTable.bytesFor(capacity + values.length, width));
        LinearTable table = new LinearTable(width, step);
        table.use(memory);
        TupleSource.Reader reader = source.open(step);
        long end = from;
        for (long row = from, clearedAt = Long.MIN_VALUE; row < to; row += Segments.BATCH) {
            step.checkCancelled();
            if (end - capacity > clearedAt) {
                LinearTable.clear(memory);
                clearedAt = end;
            }
            TupleBatch batch = reader.keys((int) row, Segments.batch(row, to));
            for (int i = 0; i < batch.size; i++) {
                values[i] = (int) row + i;
            }
            if (table.insert(batch.keys, batch.firstKey, batch.size, values) > 0) {
                Arrays.fill(isNew, 0);
                for (int i = 0; i < batch.size; i++) {
                    isNew[i / Long.SIZE] |= (values[i] == (int) row + i ? 1L : 0L) << i;
                }
                end = Compaction.of(width)
                        .pick(batch.size)
                        .keep(batch.keys, batch.firstKey, batch.size, isNew, out, end, to);
            }
        }
        return end;
    }
}
