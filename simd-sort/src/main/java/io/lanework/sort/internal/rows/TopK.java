package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Finds the first {@code count} rows of an order in one pass. As in Floyd and Rivest's selection, a sample gives a threshold that a
 * few more than enough rows pass, in whatever order they arrive. Each worker collects those; when it has twice enough, it keeps the
 * better half and tightens its threshold. One sort of all that are left ends it.
 */
final class TopK {
    private static final int MIN_ROWS = 2 * Segments.BATCH;

    /** In standard deviations of a rank in the sample. About one call in a thousand then needs a second pass. */
    private static final int MARGIN = 3;

    /** A larger sample costs more than the rows that it rules out. */
    private static final int MAX_DRAWS = 1 << 15;

    /** The most rows that are skipped between two checks for cancelling. */
    private static final int MAX_SKIP = 16 * Segments.BATCH;

    /** After a shorter skip, candidates lie so close together that a whole batch is compared. */
    private static final int LONG_SKIP = 16;

    private static final int NO_THRESHOLD = -1;

    private record Move(int from, int to, int length) {}

    private final RowOrder order;
    private final RowSort sort;
    private final int rows;
    private final int count;
    private final int workers;
    private final Operation operation;

    TopK(RowOrder order, RowSort sort, int count, Operation operation) {
        this.order = order;
        this.sort = sort;
        this.count = count;
        this.operation = operation;
        rows = order.rows();
        workers = operation.workers.countFor(rows);
    }

    /** Whether this beats sorting all rows. */
    static boolean pays(int count, RowOrder order) {
        return order.count() >= MIN_ROWS && count <= order.count() / 4;
    }

    static long bytes(int count, int rows, Operation operation) {
        return Long.BYTES * Math.min(rows, operation.workers.countFor(rows) * capacity(count));
    }

    /** A batch may arrive just before there are twice enough. */
    private static long capacity(int count) {
        return 2L * count + Segments.BATCH;
    }

    /** Returns words that start with the first rows. */
    DigitRows find() {
        DigitRows words = sort.newWords(bytes(count, rows, operation) / Long.BYTES);
        int found = collect(words, sampleThreshold(words));
        sort.sort(words, found >= count ? found : collect(words, NO_THRESHOLD));
        return words;
    }

    private int sampleThreshold(DigitRows words) {
        int draws = (int) Math.min(Math.min(order.count() / 16, MAX_DRAWS), capacity(count));
        SplittableRandom random = new SplittableRandom(rows);
        int size = 0;
        for (long i = 0; i < draws; i++) {
            long end = (i + 1) * rows / draws;
            long row = nextTakingPart(random.nextLong(i * rows / draws, end), end);
            if (row < end) {
                words.memory().setAtIndex(Segments.LONG, size++, row);
            }
        }
        double expected = (double) count * size / order.count();
        int rank = Math.min(count - 1, (int) (expected + MARGIN * Math.sqrt(expected)) + 2);
        if (rank >= size) {
            return NO_THRESHOLD;
        }
        sort.sort(words, size);
        return words.row(rank);
    }

    /** Returns the first row from {@code row} on that the restriction lets take part, or {@code end}. */
    private long nextTakingPart(long row, long end) {
        Bitmap restriction = order.restriction();
        for (; restriction != null && row < end; row += Long.SIZE) {
            long word = restriction.word(row, (int) Math.min(Long.SIZE, end - row));
            if (word != 0) {
                return row + Long.numberOfTrailingZeros(word);
            }
        }
        return Math.min(row, end);
    }

    /** Gathers the candidates of all workers at the start of the words, and returns their number. */
    private int collect(DigitRows words, int thresholdRow) {
        int[] sizes = new int[workers];
        operation.workers.forEachChunk(
                rows, workers, (part, from, to) -> sizes[part] = collect(from, to, words, start(part), thresholdRow));
        int found = Arrays.stream(sizes).sum();
        fillGaps(words.memory(), sizes, found);
        return found;
    }

    /** The order of the candidates does not matter. Those that lie past {@code found} fill the gaps before it, so no move waits for another. */
    private void fillGaps(MemorySegment words, int[] sizes, int found) {
        List<Move> moves = new ArrayList<>();
        int gapOwner = 0;
        int gap = sizes[0];
        for (int part = 1; part < workers; part++) {
            for (int from = Math.max(found, start(part)), end = start(part) + sizes[part]; from < end; ) {
                while (gap == start(gapOwner + 1)) {
                    gap += sizes[++gapOwner];
                }
                int length = Math.min(end - from, start(gapOwner + 1) - gap);
                moves.add(new Move(from, gap, length));
                from += length;
                gap += length;
            }
        }
        operation.workers.parallel(operation.workers.countFor(found / Long.BYTES), moves.size(), () -> task -> {
            Move move = moves.get(task);
            Segments.copy(words, move.from, words, move.to, move.length, Long.BYTES);
        });
    }

    /** A worker has room for its capacity, or else for all of its rows. */
    private int start(int part) {
        return (int)
                (workers * capacity(count) < rows ? part * capacity(count) : Workers.chunkStart(rows, workers, part));
    }

    private int collect(long from, long to, DigitRows words, int start, int thresholdRow) {
        TieSort tieSort = null; // most workers never need its arrays

        Threshold threshold = new Threshold(order, operation);
        if (thresholdRow != NO_THRESHOLD) {
            threshold.moveTo(thresholdRow);
        }
        int end = start;
        for (long first = from; first < to; ) {
            operation.checkCancelled();
            if (end - start >= 2 * count) {
                tieSort = tieSort == null ? sort.newWorker(words, operation) : tieSort;
                tieSort.sort(start, end);
                end = start + count;
                threshold.moveTo(words.row(end - 1));
            }
            int skipped = threshold.countSkipped(first, (int) Math.min(MAX_SKIP, to - first));
            first += skipped;
            if (first < to) {
                int size = skipped < LONG_SKIP ? Segments.batch(first, to) : 1;
                end = threshold.listPassing((int) first, size, words.memory(), end);
                first += size;
            }
        }
        return end - start;
    }
}
