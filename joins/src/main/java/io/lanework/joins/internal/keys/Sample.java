package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Words of rows drawn from all over a source.
 *
 * @param words in ascending order; the rows that the source leaves out have none
 * @param drawn the number of rows drawn
 */
@SuppressWarnings("ArrayRecordComponent")
public record Sample(long[] words, int drawn) {
    private static final int HOT = 8;

    /** Draws one row from each of up to {@code count} even stretches. The same seed draws the same rows. */
    public static Sample of(Source source, int count, long seed, Operation operation) {
        Source.Reader reader = source.open(operation);
        SplittableRandom random = new SplittableRandom(seed);
        int drawn = Math.min(count, source.rows());
        long[] words = new long[drawn];
        int found = 0;
        for (long i = 0; i < drawn; i++) {
            Batch batch =
                    reader.keys((int) random.nextLong(i * source.rows() / drawn, (i + 1) * source.rows() / drawn), 1);
            if (batch.size > 0) {
                words[found++] = Segments.get(batch.keys, source.keyWidth(), batch.firstKey);
            }
        }
        Arrays.sort(words, 0, found);
        return new Sample(Arrays.copyOf(words, found), drawn);
    }

    /** Whether some word was drawn more often than a few duplicates of it would explain. */
    public boolean hasHotWord() {
        for (int i = HOT; i < words.length; i++) {
            if (words[i - HOT] == words[i]) {
                return true;
            }
        }
        return false;
    }

    /** Counts the pairs of a word of this sample and an equal one of the other. */
    public long pairsWith(Sample other) {
        long pairs = 0;
        int from = 0;
        int to = 0;
        for (long word : words) {
            while (from < other.words.length && other.words[from] < word) {
                from++;
            }
            while (to < other.words.length && other.words[to] <= word) {
                to++;
            }
            pairs += to - from;
        }
        return pairs;
    }
}
