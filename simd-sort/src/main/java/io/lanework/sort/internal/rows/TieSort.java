package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.internal.Quicksort;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's sort of {@link DigitRows}: by one digit of their keys, and then each group of ties by the next. Small groups go to {@link SmallTies}. */
final class TieSort {

    private final SortBatch batch;
    private final PivotString prefix = new PivotString();

    private final KeyDigit[] digits;
    private final DigitRows words;
    private final Quicksort<MemorySegment> quicksort;
    private final Operation operation;
    private @Nullable SmallTies smallTies;

    TieSort(List<KeyDigit> digits, DigitRows words, int rows, Operation operation) {
        this.digits = digits.toArray(KeyDigit[]::new);
        this.words = words;
        this.operation = operation;
        batch = new SortBatch(rows, operation);
        quicksort = new Quicksort<>(SortableKeys.of(words.memory(), Long.BYTES), operation);
    }

    /** Puts the given digit of its row into each word. */
    void fill(long from, long to, int level, int depth, PivotString skipped) {
        for (long first = from; first < to; first += Segments.BATCH) {
            operation.checkCancelled();
            words.select(batch.keys, first, Segments.batch(first, to));
            digits[level].read(batch, depth, skipped);
            words.put(batch.keys, first);
        }
    }

    /** Returns what the given digit of some words should skip, which is good until the next call. */
    PivotString prefixOf(int from, int to, int level, int depth, boolean maySkip) {
        if (maySkip && digits[level] instanceof StringDigit strings) {
            words.sample(batch.keys, from, to);
            strings.findPrefix(batch.keys, depth, prefix);
        } else {
            prefix.shortenTo(0);
        }
        return prefix;
    }

    /** Sorts all rows of some words. */
    void sort(int from, int to) {
        sortTies(from, to, 0, 0, sortByDigit(from, to, 0, 0, true));
    }

    /** Returns the bytes that the digit has skipped. */
    private int sortByDigit(int from, int to, int level, int depth, boolean maySkip) {
        fill(from, to, level, depth, prefixOf(from, to, level, depth, maySkip));
        if (!words.ascend(from, to)) { // they do where whole keys tie
            quicksort.sort(from, to, 1);
        }
        return prefix.length();
    }

    /**
     * Finishes words that are sorted by the given digit. It recurses only into groups of at most half the words, and loops on a
     * larger one, so that long strings cannot overflow the stack. Rows that lacked a prefix skip none next, so all make progress.
     */
    void sortTies(int from, int to, int level, int depth, int skipped) {
        while (level + 1 < digits.length || digits[level] instanceof StringDigit) {
            int largeFrom = 0;
            int largeTo = 0;
            for (int start = words.firstTie(from, to), end; start < to; start = words.firstTie(end, to)) {
                long digit = words.digit(start);
                if (to - start <= SmallTies.WINDOW || words.digit(start + SmallTies.WINDOW) != digit) {
                    end = sortWindow(start, to, level, depth, skipped);
                    continue;
                }
                end = words.after(digit, start + 2, to);
                int step = digits[level].step(digit);
                if (step == 0 && level + 1 == digits.length) {
                    continue;
                }
                if (end - start > (to - from) / 2) {
                    largeFrom = start;
                    largeTo = end;
                } else {
                    int nextLevel = step == 0 ? level + 1 : level;
                    int nextDepth = depthAfter(depth, skipped, step);
                    int nextSkipped = sortByDigit(start, end, nextLevel, nextDepth, step != KeyDigit.AGAIN);
                    sortTies(start, end, nextLevel, nextDepth, nextSkipped);
                }
            }
            if (largeTo == 0) {
                return;
            }
            int step = digits[level].step(words.digit(largeFrom));
            level += step == 0 ? 1 : 0;
            depth = depthAfter(depth, skipped, step);
            from = largeFrom;
            to = largeTo;
            skipped = sortByDigit(from, to, level, depth, step != KeyDigit.AGAIN);
        }
    }

    /** Sorts as many whole groups as fit in a window, which are at least one, and returns where they end. */
    private int sortWindow(int from, int to, int level, int depth, int skipped) {
        int end = to - from <= SmallTies.WINDOW
                ? to
                : words.after(words.digit(from + SmallTies.WINDOW) - 1, from, from + SmallTies.WINDOW);
        smallTies = smallTies == null ? new SmallTies(digits, words, batch, quicksort, operation) : smallTies;
        smallTies.sort(from, end, level, depth, skipped);
        return end;
    }

    static int depthAfter(int depth, int skipped, int step) {
        return step == 0 ? 0 : step == KeyDigit.AGAIN ? depth : depth + skipped + step;
    }
}
