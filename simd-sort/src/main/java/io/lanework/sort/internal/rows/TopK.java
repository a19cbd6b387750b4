package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.KeyBatch;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Finds the first {@code count} rows of an order in one pass. Each worker collects candidates; when it has twice enough, it sorts
 * them, keeps the better half, and from then on turns away rows whose first digit is worse than all of those.
 */
record TopK(List<KeyDigit> digits, int rows, int count, Operation operation) {
    /** Whether this beats sorting all of a worker's rows, even if each is a candidate. */
    static boolean pays(int count, int rowsPerWorker) {
        return capacity(count) <= rowsPerWorker / 2;
    }

    /** A batch may arrive just before there are twice enough. */
    private static long capacity(int count) {
        return 2L * count + Segments.BATCH;
    }

    /** Returns words that start with the first rows. */
    DigitRows find(int workers) {
        int rowBits = DigitRows.rowBitsFor(rows);
        DigitRows finalists = new DigitRows(operation.memory.allocate((long) workers * count * Long.BYTES), rowBits);
        operation.workers.forEachChunk(rows, workers, (part, from, to) -> {
            DigitRows candidates = new DigitRows(operation.memory.allocate(capacity(count) * Long.BYTES), rowBits);
            collect(from, to, candidates);
            Segments.copy(candidates.memory(), 0, finalists.memory(), (long) part * count, count, Long.BYTES);
        });
        if (workers > 1) {
            new TieSort(digits, finalists, rows, operation).sort(0, workers * count, 0, 0);
        }
        return finalists;
    }

    private void collect(long from, long to, DigitRows candidates) {
        TieSort tieSort = new TieSort(digits, candidates, rows, operation);
        KeyBatch batch = tieSort.batch;
        KeyDigit leading = digits.getFirst();
        long worst = Long.MAX_VALUE;
        int size = 0;
        for (long first = from; first < to; first += Segments.BATCH) {
            operation.checkCancelled();
            batch.selectFrom((int) first, Segments.batch(first, to));
            leading.read(batch, 0);
            size = keep(batch, worst, candidates.memory(), size);
            if (size >= 2 * count) {
                tieSort.sort(0, size, 0, 0);
                size = count;
                candidates.select(batch, count - 1, 1);
                leading.read(batch, 0);
                // A later row that ties on the whole key comes after those that are here.
                boolean isWholeKey = digits.size() == 1 && leading.step(batch.packed[0]) == 0;
                worst = batch.packed[0] - (isWholeKey ? 1 : 0);
            }
        }
        tieSort.sort(0, size, 0, 0);
    }

    private static int keep(KeyBatch batch, long worst, MemorySegment candidates, int size) {
        long[] digits = batch.packed;
        int count = batch.count;
        long allWorse = -1;
        for (int i = 0; i < count; i++) {
            allWorse &= worst - digits[i];
        }
        MemorySegment pinned = Segments.asNative(candidates);
        for (int i = 0; allWorse >= 0 && i < count; i++) {
            pinned.setAtIndex(Segments.LONG, size, batch.rows[i]);
            size += digits[i] <= worst ? 1 : 0;
        }
        return size;
    }
}
