package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Words of rows drawn from all over a source.
 *
 * @param words in ascending order; the rows that the source leaves out have none
 * @param drawn the number of rows drawn
 * @param ascends whether the words ascended in the order of their rows
 */
@SuppressWarnings("ArrayRecordComponent")
public record Sample(long[] words, int drawn, boolean ascends) {
    private static final int HOT = 8;

    /** Draws one row from each of up to {@code count} even stretches. The same seed draws the same rows. */
    public static Sample of(Source source, int count, long seed, Operation operation) {
        return of(source.open(operation), source.keyWidth(), 0, source.rows(), count, seed);
    }

    /** Draws from {@code rows} rows that start at {@code first}. */
    public static Sample of(Source.Reader reader, int width, int first, int rows, int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int drawn = Math.min(count, rows);
        long[] words = new long[drawn];
        int found = 0;
        boolean ascends = true;
        for (long i = 0; i < drawn; i++) {
            Batch batch = reader.keys(first + (int) random.nextLong(i * rows / drawn, (i + 1) * rows / drawn), 1);
            if (batch.size > 0) {
                words[found] = Segments.get(batch.keys, width, batch.firstKey);
                ascends = ascends && (found == 0 || words[found - 1] <= words[found]);
                found++;
            }
        }
        Arrays.sort(words, 0, found);
        return new Sample(Arrays.copyOf(words, found), drawn, ascends);
    }

    /** The share of the words that the most frequent one has. */
    public double largestShare() {
        return counts().max().orElse(0) / (double) Math.max(1, words.length);
    }

    /** The share of the words that were drawn more than once: about that of the rows whose word is hot. */
    public double repeatedShare() {
        return counts().filter(count -> count > 1).sum() / (double) Math.max(1, words.length);
    }

    /** Chao's estimate of the distinct words in the whole source. It errs low under skew. */
    public long distinct() {
        long once = counts().filter(count -> count == 1).count();
        long twice = counts().filter(count -> count == 2).count();
        return counts().count() + once * (once - 1) / (2 * (twice + 1));
    }

    /** How often each distinct word was drawn. */
    private IntStream counts() {
        int[] counts = new int[words.length];
        int distinct = 0;
        for (int i = 0; i < words.length; i++) {
            distinct += i == 0 || words[i] != words[i - 1] ? 1 : 0;
            counts[distinct - 1]++;
        }
        return Arrays.stream(counts, 0, distinct);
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
