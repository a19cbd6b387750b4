package io.lanework.hash.internal.table;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A perfect hash of the words of a small table: one multiplication finds the only slot that a word can have. */
final class FewWords {
    static final int MAX_WORDS = 32;

    /** About every other multiplier then gives the words slots of their own. */
    private static final int SLOT_BITS = 10;

    private static final int MAX_TRIES = 64;

    private final long[] words = new long[1 << SLOT_BITS];
    private final int[] ids = new int[words.length];
    private long multiplier;

    /** Takes the word of each id, other than that of null. Returns null if no multiplier was found. */
    static @Nullable FewWords of(long[] wordsById, int size, int nullId) {
        FewWords few = new FewWords();
        SplittableRandom random = new SplittableRandom(size);
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            few.multiplier = random.nextLong() | 1;
            if (few.place(wordsById, size, nullId)) {
                return few;
            }
        }
        return null;
    }

    private boolean place(long[] wordsById, int size, int nullId) {
        Arrays.fill(ids, -1);
        for (int id = 0; id < size; id++) {
            int slot = (int) Bits.top(wordsById[id] * multiplier, SLOT_BITS);
            if (id != nullId) {
                if (ids[slot] >= 0) {
                    return false;
                }
                words[slot] = wordsById[id];
                ids[slot] = id;
            }
        }
        return true;
    }

    /** Returns whether all words of a batch are present. Only then are the ids right. */
    boolean findAll(MemorySegment batch, int width, long first, int count, int[] found) {
        batch = Segments.asNative(batch);
        long differences = 0;
        int all = 0;
        for (int i = 0; i < count; i++) {
            long word = width == Long.BYTES
                    ? batch.get(Segments.LONG, (first + i) * Long.BYTES)
                    : batch.get(Segments.INT, (first + i) * Integer.BYTES);
            int slot = (int) Bits.top(word * multiplier, SLOT_BITS);
            differences |= words[slot] ^ word;
            found[i] = ids[slot];
            all |= found[i];
        }
        return differences == 0 && all >= 0;
    }
}
