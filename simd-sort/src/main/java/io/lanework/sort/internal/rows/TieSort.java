package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.KeyBatch;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One worker's sort of {@link DigitRows}: by one digit of their keys, and then each group of ties by the next. */
final class TieSort {
    /** The words searched for a tie between two checks for cancelling. */
    private static final int SEARCH_LENGTH = 1 << 20;

    final KeyBatch batch;

    private final KeyDigit[] digits;
    private final DigitRows words;
    private final Quicksort<MemorySegment> quicksort;
    private final Operation operation;

    TieSort(List<KeyDigit> digits, DigitRows words, int rows, Operation operation) {
        this.digits = digits.toArray(KeyDigit[]::new);
        this.words = words;
        this.operation = operation;
        batch = new KeyBatch(rows);
        quicksort = new Quicksort<>(SortableKeys.of(words.memory(), Long.BYTES), operation);
    }

    /** Puts the given digit of its row into each word. */
    void fill(long from, long to, int level, int depth) {
        for (long first = from; first < to; first += Segments.BATCH) {
            operation.checkCancelled();
            words.select(batch, first, Segments.batch(first, to));
            digits[level].read(batch, depth);
            words.put(batch, first);
        }
    }

    /** Sorts rows that tie before the given digit. */
    void sort(int from, int to, int level, int depth) {
        fill(from, to, level, depth);
        quicksort.sort(from, to, 1);
        sortTies(from, to, level, depth);
    }

    /**
     * Finishes words that are sorted by the given digit. It recurses only into groups of at most half the words, and
     * loops on a larger one, so that long strings cannot overflow the stack.
     */
    void sortTies(int from, int to, int level, int depth) {
        while (level + 1 < digits.length || digits[level] instanceof StringDigit) {
            int largeFrom = 0;
            int largeTo = 0;
            for (int start = nextTie(from, to), end; start < to; start = nextTie(end, to)) {
                long digit = words.digit(start);
                end = words.after(digit, start + 2, to);
                int step = digits[level].step(digit);
                if (step == 0 && level + 1 == digits.length) {
                    continue;
                }
                if (end - start > (to - from) / 2) {
                    largeFrom = start;
                    largeTo = end;
                } else {
                    sort(start, end, step == 0 ? level + 1 : level, step == 0 ? 0 : depth + step);
                }
            }
            if (largeTo == 0) {
                return;
            }
            int step = digits[level].step(words.digit(largeFrom));
            level += step == 0 ? 1 : 0;
            depth = step == 0 ? 0 : depth + step;
            if (step > 0 && largeTo - largeFrom == to - from) {
                depth += commonBytes(from, to, level, depth);
            }
            from = largeFrom;
            to = largeTo;
            fill(from, to, level, depth);
            quicksort.sort(from, to, 1);
        }
    }

    private int nextTie(int from, int to) {
        while (to - from > SEARCH_LENGTH) {
            int tie = words.firstTie(from, from + SEARCH_LENGTH);
            if (tie < from + SEARCH_LENGTH) {
                return tie;
            }
            operation.checkCancelled();
            from += SEARCH_LENGTH - 1;
        }
        return words.firstTie(from, to);
    }

    /** Strings that all tied on one digit are likely to share many more bytes. */
    private int commonBytes(int from, int to, int level, int depth) {
        words.select(batch, from, 1);
        int row = batch.rows[0];
        int common = Integer.MAX_VALUE;
        for (long first = from; first < to && common > 0; first += Segments.BATCH) {
            operation.checkCancelled();
            words.select(batch, first, Segments.batch(first, to));
            common = ((StringDigit) digits[level]).commonBytes(row, batch, depth, common);
        }
        return common;
    }
}
