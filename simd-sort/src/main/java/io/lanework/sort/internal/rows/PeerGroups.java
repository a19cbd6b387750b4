package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** The groups of sorted rows that tie in some columns, which SQL calls peers. A <em>position</em> counts in the sorted order. */
public final class PeerGroups {
    /** A batch is read with the row before it, and fills whole words of the bitmap. */
    private static final int ROWS_AT_ONCE = Segments.BATCH - Long.SIZE;

    /** The work on one batch of positions. */
    public interface BatchTask {
        /** For each position, {@code groupStarts} has that of the first row of its group. */
        void run(long first, int count, int[] groupStarts);
    }

    private final int count;
    private final Operation operation;

    /** A bit for each position, which is set where a group starts. */
    private final MemorySegment starts;

    /** @param sorted the row ids in their order, as ints */
    public PeerGroups(List<SortColumn> columns, MemorySegment sorted, Operation operation) {
        this.operation = operation;
        count = (int) (sorted.byteSize() / Integer.BYTES);
        starts = operation.memory.allocate(Math.ceilDiv(count, Long.SIZE) * (long) Long.BYTES);
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (_, from, to) -> {
            SortBatch batch = new SortBatch(count, operation);
            long[] differences = new long[Segments.BATCH];
            for (long first = from; first < to; first += ROWS_AT_ONCE) {
                operation.checkCancelled();
                int size = (int) Math.min(ROWS_AT_ONCE, to - first);
                int before = first > 0 ? 1 : 0;
                batch.keys.select(sorted, first - before, before + size);
                Arrays.fill(differences, 1, before + size, 0);
                differences[0] = 1;
                for (SortColumn by : columns) {
                    addDifferences(by, batch, differences);
                }
                mark(differences, before, first, size);
            }
        });
    }

    /** Sets some bit for each row that differs from the one before it. */
    private static void addDifferences(SortColumn by, SortBatch batch, long[] differences) {
        KeyBatch keys = batch.keys;
        long[] values = keys.values;
        if (by.column().type() == ColumnType.BINARY) {
            batch.locate(by.column());
            for (int i = 1; i < keys.count; i++) {
                int length = batch.length(i);
                boolean isEqual = batch.isNull(i) == batch.isNull(i - 1)
                        && length == batch.length(i - 1)
                        && batch.commonBytes(i - 1, i, 0, length) == length;
                differences[i] |= isEqual ? 0 : 1;
            }
            return;
        }
        for (KeyField field : KeyField.whole(by)) {
            field.read(keys);
            for (int i = 1; i < keys.count; i++) {
                differences[i] |= values[i] ^ values[i - 1];
            }
        }
    }

    private void mark(long[] differences, int index, long first, int size) {
        for (int done = 0; done < size; done += Long.SIZE) {
            long word = 0;
            for (int i = 0, end = Math.min(Long.SIZE, size - done); i < end; i++) {
                long difference = differences[index + done + i];
                word |= ((difference | -difference) >>> 63) << i;
            }
            starts.setAtIndex(Segments.LONG, (first + done) / Long.SIZE, word);
        }
    }

    /** Hands all positions to {@code task}, on all workers. Each batch starts at a multiple of 64. */
    public void forEachBatch(BatchTask task) {
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (_, from, to) -> {
            int[] groupStarts = new int[Segments.batch(from, to)];
            int start = lastStartBefore(from);
            for (long first = from; first < to; first += Segments.BATCH) {
                operation.checkCancelled();
                start = listStarts((int) first, Segments.batch(first, to), start, groupStarts);
                task.run(first, Segments.batch(first, to), groupStarts);
            }
        });
    }

    /** Takes a multiple of 64. */
    private int lastStartBefore(long position) {
        for (long end = position; end > 0; end -= Long.SIZE) {
            long word = starts.getAtIndex(Segments.LONG, end / Long.SIZE - 1);
            if (word != 0) {
                return (int) end - 1 - Long.numberOfLeadingZeros(word);
            }
        }
        return 0;
    }

    /** Takes the start of the group that is under way, and returns that of the last. */
    private int listStarts(int first, int size, int start, int[] groupStarts) {
        MemorySegment words = Segments.asNative(starts);
        for (int i = 0; i < size; i++) {
            int isStart = (int) (NativeMemory.getLong(words, 8L * ((first + i) >>> 6)) >>> i) & 1;
            start += (first + i - start) & -isStart;
            groupStarts[i] = start;
        }
        return start;
    }
}
