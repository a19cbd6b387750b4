package io.lanework.joins.internal.inequality;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Counts the partners under two independent bounds without visiting them. The rows are sorted once by each, and those that pass a bound
 * are a prefix of its order. A wavelet matrix of each row's position in the second order, listed in the first, tells how many rows
 * two prefixes share.
 *
 * <p>The matrix has a level for each bit of a position, highest first. A level holds that bit of each row, and then passes the rows on to the next
 * with the zeros before the ones.
 */
final class PartnerCounts {
    /** Two orders, three arrays of ints and the levels. */
    static final int BYTES_PER_ROW = 72;

    private static final int ROWS_PER_WORD = Integer.SIZE;

    private final SortedGroups byFirst;
    private final SortedGroups bySecond;
    private final SampledCodes firstCodes;
    private final SampledCodes secondCodes;

    /** For each level, words with the bits of 32 rows in their low half, and the number of ones before those in the high half. */
    private final MemorySegment[] levels;

    private final int[] zeros;

    PartnerCounts(NumberedRows build, Bound first, Bound second) {
        Operation operation = build.operation();
        byFirst = SortedGroups.of(build, first);
        bySecond = SortedGroups.of(build, second);
        firstCodes = new SampledCodes(byFirst, operation);
        secondCodes = new SampledCodes(bySecond, operation);
        int size = byFirst.size();
        levels = new MemorySegment[Bitmap.bitsFor(size)];
        zeros = new int[levels.length];
        try (Operation step = operation.nested()) {
            MemorySegment spare = Ints.allocate(build.span(), step);
            MemorySegment positions = positionsInSecond(build.rows().from(), spare, step);
            for (int bit = levels.length - 1; bit >= 0; bit--) {
                levels[bit] = operation.memory.allocate((size / ROWS_PER_WORD + 1L) * Long.BYTES);
                zeros[bit] = size - fillLevel(bit, positions, step);
                MemorySegment parted = spare;
                part(bit, positions, parted, step);
                spare = positions;
                positions = parted;
            }
        }
    }

    private MemorySegment positionsInSecond(int firstRow, MemorySegment ofRow, Operation operation) {
        int size = byFirst.size();
        int workers = operation.workers.countFor(size);
        MemorySegment positions = Ints.allocate(size, operation);
        operation.workers.shareBatches(size, workers, (first, count) -> {
            for (int position = (int) first; position < first + count; position++) {
                Ints.set(ofRow, bySecond.row(position) - firstRow, position);
            }
        });
        operation.workers.shareBatches(size, workers, (first, count) -> {
            for (int position = (int) first; position < first + count; position++) {
                Ints.set(positions, position, Ints.get(ofRow, byFirst.row(position) - firstRow));
            }
        });
        return positions;
    }

    /** Returns the number of ones. */
    private int fillLevel(int bit, MemorySegment positions, Operation operation) {
        long[] ones = {0};
        operation.workers.forEachBatch(0, byFirst.size() / ROWS_PER_WORD + 1L, (first, count) -> {
            for (long word = first; word < first + count; word++) {
                long bits = 0;
                for (int i = 0, rows = (int) Math.min(ROWS_PER_WORD, byFirst.size() - word * ROWS_PER_WORD);
                        i < rows;
                        i++) {
                    bits |= (long) ((Ints.get(positions, word * ROWS_PER_WORD + i) >>> bit) & 1) << i;
                }
                NativeMemory.setLong(Segments.asNative(levels[bit]), 8L * word, (ones[0] << Integer.SIZE) | bits);
                ones[0] += Long.bitCount(bits);
            }
        });
        return (int) ones[0];
    }

    private void part(int bit, MemorySegment positions, MemorySegment parted, Operation operation) {
        operation.workers.shareBatches(byFirst.size(), operation.workers.countFor(byFirst.size()), (first, count) -> {
            for (int index = (int) first; index < first + count; index++) {
                int position = Ints.get(positions, index);
                Ints.set(parted, follow(bit, index, -((position >>> bit) & 1)), position);
            }
        });
    }

    /** Returns where an index leads on the next level: among the ones if the mask is -1, and among the zeros if it is 0. */
    private int follow(int bit, int index, int mask) {
        long word = NativeMemory.getLong(Segments.asNative(levels[bit]), 8L * (index / ROWS_PER_WORD));
        int ones = (int) (word >>> Integer.SIZE) + Integer.bitCount((int) word & ((1 << index) - 1));
        return ((zeros[bit] + ones) & mask) | ((index - ones) & ~mask);
    }

    /** Its hits are ranges that are as long as each row has partners, and lead to no rows. */
    Finder newFinder(int maxRows) {
        Searches searches = new Searches(maxRows);
        int[] from = new int[maxRows];
        int[] to = new int[maxRows];
        return (batch, hits) -> {
            searches.locate(batch, byFirst);
            int size = searches.size;
            searches.searchAll(firstCodes, batch.values(0));
            System.arraycopy(searches.positions, 0, to, 0, size);
            searches.searchAll(secondCodes, batch.values(1));

            // The rows of all earlier groups lie in both prefixes.
            System.arraycopy(searches.starts, 0, hits.values, 0, size);
            Arrays.fill(from, 0, size, 0);
            Arrays.fill(hits.ends(), 0, size, 0);
            for (int bit = levels.length - 1; bit >= 0; bit--) {
                countBelow(bit, searches.positions, from, to, size, hits.ends());
            }
            hits.foundRanges(size, null);
        };
    }

    /** The rows from {@code from} up to {@code to} agree with a limit in the higher bits. Those with a zero where it has a one are below it. */
    private void countBelow(int bit, int[] limits, int[] from, int[] to, int size, int[] counts) {
        for (int i = 0; i < size; i++) {
            int mask = -((limits[i] >>> bit) & 1);
            int before = to[i] - from[i];
            from[i] = follow(bit, from[i], mask);
            to[i] = follow(bit, to[i], mask);
            counts[i] += (before - (to[i] - from[i])) & mask;
        }
    }
}
