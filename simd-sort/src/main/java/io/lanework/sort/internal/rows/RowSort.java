package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.sort.internal.KeySort;
import io.lanework.sort.internal.MergeSort;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * A stable sort of rows by any columns. It packs the leading bits of each row's key above the row id, sorts those words
 * as plain longs, and then sorts each group of ties by the bits that follow. It needs one word a row.
 */
public final class RowSort {
    /** Tasks differ in how many ties they hold, so each worker gets several. */
    private static final int TASKS_PER_WORKER = 8;

    /** A task without ties does not look for cancelling. */
    private static final int LARGEST_TASK = 1 << 20;

    /** Words from {@code from} up to {@code to} that are sorted by the digit at {@code level} and {@code depth}. */
    private record TieGroup(int from, int to, int level, int depth, int skipped) {}

    private final int rows;
    private final int rowBits;

    private final List<KeyDigit> digits;
    private final Operation operation;

    /**
     * Takes one or more columns of the same size, which is not 0.
     *
     * @param sortsMostRows whether it pays to read all rows once, for fewer digits
     */
    public RowSort(List<SortColumn> columns, boolean sortsMostRows, Operation operation) {
        this.operation = operation;
        rows = columns.getFirst().column().size();
        rowBits = DigitRows.rowBitsFor(rows);
        digits = KeyDigit.of(columns, Long.SIZE - 1 - rowBits, sortsMostRows, operation);
    }

    /** Writes as many of the first row ids as {@code out} holds. */
    public static void writeRows(List<SortColumn> columns, MemorySegment out, Operation operation) {
        int count = (int) (out.byteSize() / Integer.BYTES);
        int rows = columns.getFirst().column().size();
        boolean selects = TopK.pays(count, rows);
        operation.memory.reserve(selects ? TopK.bytes(count, rows, operation) : (long) rows * Long.BYTES);
        RowSort sort = new RowSort(columns, !selects || count > rows / 16, operation);
        DigitRows words = selects ? new TopK(columns, sort, count, operation).find() : sort.sortAll(false);
        sort.forEachBatch(count, (batch, first, size) -> {
            words.select(batch, first, size);
            MemorySegment.copy(batch.rows, 0, out, Segments.INT, first * Integer.BYTES, size);
        });
    }

    /** Puts keys and payloads into the order of their rows. After a failure, both are as they were. */
    public void rearrange(
            MemorySegment keys, int keyWidth, MemorySegment payloads, int payloadWidth, boolean byMerging) {
        DigitRows words = sortAll(byMerging);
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

    DigitRows newWords(long count) {
        return new DigitRows(operation.memory.allocate(count * Long.BYTES), rowBits);
    }

    TieSort newWorker(DigitRows words) {
        return new TieSort(digits, words, rows, operation);
    }

    private DigitRows sortAll(boolean byMerging) {
        DigitRows words = newWords(rows);
        PivotString prefix = new PivotString();
        if (digits.getFirst() instanceof StringDigit strings) {
            KeyBatch sample = new KeyBatch(StringDigit.SAMPLED_ROWS);
            Arrays.setAll(sample.rows, i -> (int) ((long) i * rows / sample.rows.length));
            sample.select(sample.rows, sample.rows.length);
            strings.findPrefix(sample, 0, prefix);
        }
        forEachBatch(rows, (batch, first, size) -> {
            batch.selectFrom((int) first, size);
            digits.getFirst().read(batch, 0, prefix);
            words.put(batch, first);
        });
        int workers = operation.workers.countFor(rows);
        if (byMerging) {
            MemorySegment spare = operation.memory.allocate(words.memory().byteSize());
            new MergeSort(Long.BYTES, false, operation).sort(words.memory(), rows, spare, workers);
            operation.memory.release(spare);
        } else {
            KeySort.sortSigned(SortableKeys.of(words.memory(), Long.BYTES), workers, operation);
        }
        sortTies(words, new TieGroup(0, rows, 0, 0, prefix.length()));
        return words;
    }

    /** Sorts the rows of the first {@code count} words, on all workers. */
    void sort(DigitRows words, int count) {
        sortTies(words, sortByDigit(words, 0, count, 0, 0, true));
    }

    private void sortTies(DigitRows words, TieGroup all) {
        Deque<TieGroup> shared = new ArrayDeque<>(List.of(all));
        while (!shared.isEmpty()) {
            shareTies(words, all.to, shared.remove(), shared);
        }
    }

    /** Cuts a group into tasks between its ties. Ties that are too many for one worker are sorted by all, and queued. */
    private void shareTies(DigitRows words, int count, TieGroup group, Deque<TieGroup> shared) {
        int workers = operation.workers.countFor(count);
        int share = Math.min(LARGEST_TASK, workers == 1 ? count : Math.ceilDiv(count, TASKS_PER_WORKER * workers));
        List<TieGroup> tasks = new ArrayList<>();
        for (int from = group.from, to; from < group.to; from = to) {
            int cut = (int) Math.min((long) from + share, group.to);
            long digit = words.digit(cut - 1);
            int tiesFrom = words.after(digit - 1, from, cut);
            to = words.after(digit, cut, group.to);
            boolean tooMany = to - tiesFrom > share;
            tasks.add(new TieGroup(from, tooMany ? tiesFrom : to, group.level, group.depth, group.skipped));
            int step = digits.get(group.level).step(digit);
            int level = step == 0 ? group.level + 1 : group.level;
            if (tooMany && level < digits.size()) {
                int depth = TieSort.depthAfter(group.depth, group.skipped, step);
                shared.add(sortByDigit(words, tiesFrom, to, level, depth, step != KeyDigit.AGAIN));
            }
        }
        operation.workers.parallel(workers, tasks.size(), () -> {
            TieSort tieSort = newWorker(words);
            return task ->
                    tieSort.sortTies(tasks.get(task).from, tasks.get(task).to, group.level, group.depth, group.skipped);
        });
    }

    private TieGroup sortByDigit(DigitRows words, int from, int to, int level, int depth, boolean maySkip) {
        int workers = operation.workers.countFor(to - from);
        PivotString prefix = newWorker(words).prefixOf(from, to, level, depth, maySkip);
        operation.workers.forEachChunk(
                to - from,
                workers,
                (_, first, end) -> newWorker(words).fill(from + first, from + end, level, depth, prefix));
        new Quicksort<>(SortableKeys.of(words.memory(), Long.BYTES), operation).sort(from, to, workers);
        return new TieGroup(from, to, level, depth, prefix.length());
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
