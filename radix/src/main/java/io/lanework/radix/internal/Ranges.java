package io.lanework.radix.internal;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.work.Operation;
import java.util.Arrays;

/**
 * The digit is the number of splitters that are at most the key.
 *
 * <p>A binary search of all splitters would take ten steps a key. So the span of the splitters is cut into equal cells,
 * a table gives the splitters below each cell, and only those inside the fullest cell set the number of steps: one, for
 * evenly spread keys.
 */
public final class Ranges implements Digits {
    public static final int MOST_SPLITTERS = Character.MAX_VALUE;

    /** 16 KiB of table, half of L1. */
    private static final int MOST_CELL_BITS = 13;

    private final int splitterCount;
    private final long least;
    private final long greatest;
    private final int shift;
    private final char[] belowCell;
    private final int firstStep;

    /** Padded with the largest long, so that no step runs off the end. */
    private final long[] splitters;

    /** Takes up to {@link #MOST_SPLITTERS} splitters in ascending order. They must fit in the type of the keys. */
    public Ranges(long[] ascending) {
        splitterCount = ascending.length;
        least = splitterCount == 0 ? 0 : ascending[0];
        greatest = splitterCount == 0 ? 0 : ascending[splitterCount - 1];
        int cellBits = Math.min(MOST_CELL_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(splitterCount) + 4);
        shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - cellBits);
        belowCell = new char[1 << cellBits];
        int fullest = 0;
        for (int cell = 0, next = 0; cell < belowCell.length; cell++) {
            belowCell[cell] = (char) next;
            while (next < splitterCount && ascending[next] - least >>> shift == cell) {
                next++;
            }
            fullest = Math.max(fullest, next - belowCell[cell]);
        }
        firstStep = Integer.highestOneBit(fullest);
        splitters = Arrays.copyOf(ascending, splitterCount + 2 * firstStep);
        Arrays.fill(splitters, splitterCount, splitters.length, Long.MAX_VALUE);
    }

    @Override
    public int partitions() {
        return splitterCount + 1;
    }

    @Override
    public void checkKeys(ColumnData keys, Operation operation) {
        keys.checkIntegers("keys", "splitters apply to no other");
        if (keys.type() == ColumnType.INT && (least < Integer.MIN_VALUE || greatest > Integer.MAX_VALUE)) {
            throw new IllegalArgumentException("the splitters run from " + least + " to " + greatest
                    + ", but the keys are ints; give splitters that fit in an int");
        }
    }

    @Override
    public void extract(Batch batch, int keyWidth, int[] digits) {
        int count = batch.size;
        DigitKernel kernel = DigitKernel.of(keyWidth).pick(count);
        kernel.cells(batch.keys, batch.firstKey, count, least, greatest, shift, digits);
        for (int i = 0; i < count; i++) {
            digits[i] = belowCell[digits[i] & belowCell.length - 1];
        }
        for (int step = firstStep; step > 0; step >>= 1) {
            kernel.search(batch.keys, batch.firstKey, count, splitters, step, digits);
        }
        for (int i = 0; i < count; i++) {
            digits[i] = Math.min(digits[i], splitterCount); // the largest long also passes the padding
        }
    }

    @Override
    public String toString() {
        return splitterCount + " splitters";
    }
}
