package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.KeyBatch;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.sort.internal.KeySort;
import io.lanework.sort.internal.MergeSort;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A stable sort of rows by any columns. It packs the leading bits of each row's key above the row id, sorts those words
 * as plain longs, and then sorts each group of ties by the bits that follow. It needs one word a row.
 */
public final class RowSort {
    /** Tasks differ in how many ties they hold, so each worker gets several. */
    private static final int TASKS_PER_WORKER = 8;

    /** Words from {@code from} up to {@code to} that are sorted by the digit at {@code level} and {@code depth}. */
    private record TieGroup(int from, int to, int level, int depth) {}

    private final int rows;
    private final int rowBits;
    private final int workers;
    private final List<KeyDigit> digits;
    private final Operation operation;

    /** Takes one or more columns of the same size, which is not 0. */
    public RowSort(List<SortColumn> columns, Operation operation) {
        this.operation = operation;
        rows = columns.getFirst().column().size();
        rowBits = DigitRows.rowBitsFor(rows);
        workers = operation.workers.countFor(rows);
        digits = KeyDigit.of(columns, Long.SIZE - 1 - rowBits, workers, operation);
    }

    /** Writes as many of the first row ids as {@code out} holds. */
    public void writeRows(MemorySegment out) {
        int count = (int) (out.byteSize() / Integer.BYTES);
        DigitRows words =
                TopK.pays(count, rows / workers) ? new TopK(digits, rows, count, operation).find(workers) : sort(false);
        forEachBatch(count, (batch, first, size) -> {
            words.select(batch, first, size);
            MemorySegment.copy(batch.rows, 0, out, Segments.INT, first * Integer.BYTES, size);
        });
    }

    /** Puts keys and payloads into the order of their rows. After a failure, both are as they were. */
    public void rearrange(
            MemorySegment keys, int keyWidth, MemorySegment payloads, int payloadWidth, boolean byMerging) {
        DigitRows words = sort(byMerging);
        MemorySegment sortedKeys = operation.memory.allocate(keys.byteSize());
        forEachBatch(rows, (batch, first, size) -> {
            words.select(batch, first, size);
            batch.load(keys, keyWidth, keyWidth);
            batch.store(batch.values, sortedKeys, keyWidth, first);
            batch.load(payloads, payloadWidth, payloadWidth);
            batch.store(batch.values, words.memory(), Long.BYTES, first);
        });
        keys.copyFrom(sortedKeys);
        KeyBatch batch = new KeyBatch(rows);
        for (long first = 0; first < rows; first += Segments.BATCH) {
            batch.selectFrom((int) first, Segments.batch(first, rows));
            batch.load(words.memory(), Long.BYTES, Long.BYTES);
            batch.store(batch.values, payloads, payloadWidth, first);
        }
    }

    private DigitRows sort(boolean byMerging) {
        DigitRows words = new DigitRows(operation.memory.allocate((long) rows * Long.BYTES), rowBits);
        forEachBatch(rows, (batch, first, size) -> {
            batch.selectFrom((int) first, size);
            digits.getFirst().read(batch, 0);
            words.put(batch, first);
        });
        if (byMerging) {
            MemorySegment spare = operation.memory.allocate(words.memory().byteSize());
            new MergeSort(Long.BYTES, operation).sort(words.memory(), rows, spare, workers);
            operation.memory.release(spare);
        } else {
            KeySort.sortSigned(SortableKeys.of(words.memory(), Long.BYTES), workers, operation);
        }
        Deque<TieGroup> shared = new ArrayDeque<>(List.of(new TieGroup(0, rows, 0, 0)));
        while (!shared.isEmpty()) {
            shareTies(words, shared.remove(), shared);
        }
        return words;
    }

    /** Cuts a group into tasks between its ties. Ties that are too many for one worker are sorted by all, and queued. */
    private void shareTies(DigitRows words, TieGroup group, Deque<TieGroup> shared) {
        int share = workers == 1 ? rows : Math.ceilDiv(rows, TASKS_PER_WORKER * workers);
        List<TieGroup> tasks = new ArrayList<>();
        for (int from = group.from, to; from < group.to; from = to) {
            int cut = (int) Math.min((long) from + share, group.to);
            long digit = words.digit(cut - 1);
            int tiesFrom = words.after(digit - 1, from, cut);
            to = words.after(digit, cut, group.to);
            boolean tooMany = to - tiesFrom > share;
            tasks.add(new TieGroup(from, tooMany ? tiesFrom : to, group.level, group.depth));
            int step = digits.get(group.level).step(digit);
            if (tooMany && (step > 0 || group.level + 1 < digits.size())) {
                TieGroup ties = step > 0
                        ? new TieGroup(tiesFrom, to, group.level, group.depth + step)
                        : new TieGroup(tiesFrom, to, group.level + 1, 0);
                sortByAll(words, ties);
                shared.add(ties);
            }
        }
        operation.workers.parallel(workers, tasks.size(), () -> {
            TieSort tieSort = new TieSort(digits, words, rows, operation);
            return task -> tieSort.sortTies(tasks.get(task).from, tasks.get(task).to, group.level, group.depth);
        });
    }

    private void sortByAll(DigitRows words, TieGroup group) {
        int helpers = operation.workers.countFor(group.to - group.from);
        operation.workers.forEachChunk(
                group.to - group.from,
                helpers,
                (part, from, to) -> new TieSort(digits, words, group.to - group.from, operation)
                        .fill(group.from + from, group.from + to, group.level, group.depth));
        new Quicksort<>(SortableKeys.of(words.memory(), Long.BYTES), operation).sort(group.from, group.to, helpers);
    }

    private interface BatchStep {
        void run(KeyBatch batch, long first, int size);
    }

    private void forEachBatch(int count, BatchStep step) {
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (part, from, to) -> {
            KeyBatch batch = new KeyBatch(count);
            operation.workers.forEachBatch(from, to, (first, size) -> step.run(batch, first, size));
        });
    }
}
