package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.sort.internal.KeySort;
import io.lanework.sort.internal.MergeSort;
import io.lanework.sort.internal.ParallelMerge;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A stable sort of rows by any columns. It packs the leading bits of each row's key above the row id, sorts those words
 * as plain longs, and then sorts each group of ties by the bits that follow. It needs one word a row.
 */
public final class RowSort {
    /** Tasks differ in how many ties they hold, so each worker gets several. */
    private static final int TASKS_PER_WORKER = 8;

    /** Ties that would keep fewer workers busy are one task, beside which the others go on. */
    private static final int LEAST_SHARERS = 8;

    /** A task without ties does not look for cancelling. */
    private static final int LARGEST_TASK = 1 << 20;

    /** Words from {@code from} up to {@code to} that are sorted by the digit at {@code level} and {@code depth}. */
    private record TieGroup(int from, int to, int level, int depth, int skipped) {}

    private final RowOrder order;
    private final int rows;
    private final int rowBits;

    private final List<KeyDigit> digits;
    private final Operation operation;

    /**
     * Takes an order of at least one row.
     *
     * @param sortsMostRows whether it pays to read all rows once, for fewer digits
     */
    public RowSort(RowOrder order, boolean sortsMostRows, Operation operation) {
        this.order = order;
        this.operation = operation;
        rows = order.count();
        rowBits = DigitRows.rowBitsFor(order.rows());
        digits = KeyDigit.of(
                order.columns(), Math.min(Long.SIZE - 1 - rowBits, SmallTies.MAX_DIGIT_BITS), sortsMostRows, operation);
    }

    /** The scratch memory that it takes to find the first {@code count} rows. */
    public static long bytesFor(RowOrder order, int count, Operation operation) {
        int ofRestriction = order.restriction() == null ? 0 : Integer.BYTES;
        return TopK.pays(count, order)
                ? TopK.bytes(count, order.rows(), operation)
                : (long) order.count() * (Long.BYTES + ofRestriction);
    }

    /** Writes as many of the first row ids as {@code out} holds, which are at least one. */
    public static void writeRows(RowOrder order, MemorySegment out, Operation operation) {
        int count = (int) (out.byteSize() / Integer.BYTES);
        try (Operation step = operation.nested()) {
            boolean selects = TopK.pays(count, order);
            RowSort sort = new RowSort(order, order.areMany(selects ? count : order.count()), step);
            sort.write(selects ? new TopK(order, sort, count, step).find() : sort.sortAll(sort::quicksort), out);
        }
    }

    /** As {@link #writeRows}, for rows that are sorted between each two of some bounds. The multiway merge joins their first digits. */
    public static void mergeRows(RowOrder order, long[] bounds, MemorySegment out, Operation operation) {
        try (Operation step = operation.nested()) {
            RowSort sort = new RowSort(order, true, step);
            sort.write(sort.sortAll(words -> sort.merge(words, bounds)), out);
        }
    }

    private void write(DigitRows words, MemorySegment out) {
        forEachBatch((int) (out.byteSize() / Integer.BYTES), (batch, first, size) -> {
            words.select(batch.keys, first, size);
            Segments.copy(batch.keys.rows, 0, out, Segments.INT, first * Integer.BYTES, size);
        });
    }

    /** Puts keys and payloads into the order of their rows. After a failure, each key still has its payload. */
    public void rearrange(
            MemorySegment keys, int keyWidth, MemorySegment payloads, int payloadWidth, boolean byMerging) {
        DigitRows words = sortAll(byMerging ? this::mergeSort : this::quicksort);
        MemorySegment sortedKeys = operation.memory.allocate(keys.byteSize());
        forEachBatch(rows, (some, first, size) -> {
            KeyBatch batch = some.keys;
            words.select(batch, first, size);
            batch.load(keys, keyWidth, keyWidth);
            batch.store(batch.values, sortedKeys, keyWidth, first);
            batch.load(payloads, payloadWidth, payloadWidth);
            batch.store(batch.values, words.memory(), Long.BYTES, first);
        });
        // Once a key is overwritten, all have to be, even if the call is cancelled.
        Workers.ChunkTask copyBack = (_, from, to) -> {
            Segments.copy(sortedKeys, from, keys, from, to - from, keyWidth);
            KeyBatch batch = new KeyBatch(rows);
            for (long first = from; first < to; first += Segments.BATCH) {
                batch.selectFrom((int) first, Segments.batch(first, to));
                batch.load(words.memory(), Long.BYTES, Long.BYTES);
                batch.store(batch.values, payloads, payloadWidth, first);
            }
        };
        operation.checkCancelled();
        try {
            operation.workers.forEachChunk(rows, operation.workers.countFor(rows), copyBack);
        } catch (RuntimeException | Error e) {
            copyBack.run(0, 0, rows);
            throw e;
        }
    }

    DigitRows newWords(long count) {
        return new DigitRows(operation.memory.allocate(count * Long.BYTES), rowBits);
    }

    /** It lasts as long as the step. */
    TieSort newWorker(DigitRows words, Operation step) {
        return new TieSort(digits, words, rows, step);
    }

    /** @param sortWords sorts native longs, and returns where they then lie */
    private DigitRows sortAll(UnaryOperator<MemorySegment> sortWords) {
        DigitRows unsorted = newWords(rows);
        PivotString prefix = readFirstDigits(unsorted);
        DigitRows words = new DigitRows(sortWords.apply(unsorted.memory()), rowBits);
        sortTies(words, new TieGroup(0, rows, 0, 0, prefix.length()));
        return words;
    }

    /** Fills the words, and returns the prefix that they skip. */
    private PivotString readFirstDigits(DigitRows words) {
        Bitmap restriction = order.restriction();
        MemorySegment ids = operation.memory.allocate(restriction == null ? 0 : (long) rows * Integer.BYTES);
        if (restriction != null) {
            new BitmapFilter(restriction, order.rows(), operation).rows(ids);
        }
        PivotString prefix = new PivotString();
        if (digits.getFirst() instanceof StringDigit strings) {
            KeyBatch sample = new KeyBatch(StringDigit.SAMPLED_ROWS);
            for (int i = 0; i < sample.rows.length; i++) {
                int index = (int) ((long) i * rows / sample.rows.length);
                sample.rows[i] = restriction == null ? index : ids.getAtIndex(Segments.INT, index);
            }
            sample.select(sample.rows, sample.rows.length);
            strings.findPrefix(sample, 0, prefix);
        }
        forEachBatch(rows, (batch, first, size) -> {
            if (restriction == null) {
                batch.keys.selectFrom((int) first, size);
            } else {
                batch.keys.select(ids, first, size);
            }
            digits.getFirst().read(batch, 0, prefix);
            words.put(batch.keys, first);
        });
        operation.memory.release(ids);
        return prefix;
    }

    private MemorySegment quicksort(MemorySegment words) {
        KeySort.sortSigned(SortableKeys.of(words, Long.BYTES), operation.workers.countFor(rows), operation);
        return words;
    }

    private MemorySegment mergeSort(MemorySegment words) {
        MemorySegment spare = operation.memory.allocate(words.byteSize());
        new MergeSort(Long.BYTES, false, operation).sort(words, rows, spare, operation.workers.countFor(rows));
        operation.memory.release(spare);
        return words;
    }

    private MemorySegment merge(MemorySegment words, long[] bounds) {
        MemorySegment merged = operation.memory.allocate(words.byteSize());
        new ParallelMerge(Long.BYTES, new GrowableBuffer(operation), operation)
                .merge(words, bounds, merged, operation.workers.countFor(rows));
        operation.memory.release(words);
        return merged;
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
            boolean tooMany = to - tiesFrom > share
                    && operation.workers.countFor(to - tiesFrom) >= Math.min(workers, LEAST_SHARERS);
            tasks.add(new TieGroup(from, tooMany ? tiesFrom : to, group.level, group.depth, group.skipped));
            int step = digits.get(group.level).step(digit);
            int level = step == 0 ? group.level + 1 : group.level;
            if (tooMany && level < digits.size()) {
                int depth = TieSort.depthAfter(group.depth, group.skipped, step);
                shared.add(sortByDigit(words, tiesFrom, to, level, depth, step != KeyDigit.AGAIN));
            }
        }
        try (Operation step = operation.nested()) {
            step.workers.parallel(workers, tasks.size(), () -> {
                TieSort tieSort = newWorker(words, step);
                return task -> tieSort.sortTies(
                        tasks.get(task).from, tasks.get(task).to, group.level, group.depth, group.skipped);
            });
        }
    }

    private TieGroup sortByDigit(DigitRows words, int from, int to, int level, int depth, boolean maySkip) {
        int workers = operation.workers.countFor(to - from);
        PivotString prefix = newWorker(words, operation).prefixOf(from, to, level, depth, maySkip);
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(
                    to - from,
                    workers,
                    (_, first, end) -> newWorker(words, step).fill(from + first, from + end, level, depth, prefix));
        }
        new Quicksort<>(SortableKeys.of(words.memory(), Long.BYTES), operation).sort(from, to, workers);
        return new TieGroup(from, to, level, depth, prefix.length());
    }

    private interface BatchStep {
        void run(SortBatch batch, long first, int size);
    }

    private void forEachBatch(int count, BatchStep step) {
        operation.workers.forEachChunk(count, operation.workers.countFor(count), (part, from, to) -> {
            SortBatch batch = new SortBatch(count, operation);
            operation.workers.forEachBatch(from, to, (first, size) -> step.run(batch, first, size));
        });
    }
}
