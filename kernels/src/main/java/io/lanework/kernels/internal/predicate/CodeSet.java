package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;

/** Tests which codes of a batch are in a set, such as that of a dictionary's entries that have passed a test. This is the scalar twin. */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class CodeSet {
    public static final KernelDispatch<CodeSet> DISPATCH = new KernelDispatch<>(
            "code set", new CodeSet(), () -> new VectorCodeSet(), CodeSet::warmUp, CpuFeature.INT_SHUFFLES);

    /** The ints of the widest vector. */
    private static final int PADDING = 16;

    CodeSet() {}

    /** Passes the rows of a dictionary column whose entries are true in a flat boolean column. */
    static RowTest.Source test(ColumnData column, ColumnData passes) {
        int words = Math.ceilDiv(passes.size(), Integer.SIZE);
        int[] set = new int[Math.ceilDiv(words, PADDING) * PADDING];
        MemorySegment.ofArray(set).copyFrom(passes.values());
        int from = 0;
        while (from < words && set[from] == 0) {
            from++;
        }
        while (words > from && set[words - 1] == 0) {
            words--;
        }
        int firstWord = from;
        int endWord = words;
        RowTest.Source byLookup = _ -> {
            KeyBatch batch = new KeyBatch(column.size());
            return (firstRow, picks, count, bits) -> {
                batch.select(firstRow, picks, count);
                DISPATCH.pick(count).find(batch.atEntries(column).rows, count, set, firstWord, endWord, bits);
            };
        };
        int low = from == words ? 0 : from * Integer.SIZE + Integer.numberOfTrailingZeros(set[from]);
        int high = from == words ? 0 : words * Integer.SIZE - 1 - Integer.numberOfLeadingZeros(set[words - 1]);
        return passes.bits().count(0, passes.size()) == high - low + 1
                ? operation -> new CodeRange(column, low, high, byLookup, operation)
                : byLookup;
    }

    /**
     * Sets the bit of each code that is in the set.
     *
     * @param set a bit for every code, in whole vectors. Only the words from {@code firstWord} up to {@code endWord} have any set.
     */
    public void find(int[] codes, int count, int[] set, int firstWord, int endWord, long[] bits) {
        findFrom(0, codes, count, set, bits);
    }

    static void findFrom(int from, int[] codes, int count, int[] set, long[] bits) {
        for (int start = from; start < count; start += Long.SIZE) {
            long word = 0;
            for (int i = start, end = Math.min(count, start + Long.SIZE); i < end; i++) {
                word |= ((set[codes[i] >>> 5] >>> codes[i]) & 1L) << i;
            }
            bits[start >>> 6] = word;
        }
    }

    private static void warmUp(CodeSet kernel, WarmUpData data, int count) {
        kernel.find(
                data.ints(1),
                2 * count,
                data.randomInts(),
                count % 3,
                count % 4 == 0 ? Segments.BATCH : count % 40,
                data.longs(1));
    }
}
