package io.lanework.radix.internal;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.key.TupleBatch;
import java.util.Arrays;

/**
 * The partition function for ranges: a key's partition is the number of splitters that are at most the key.
 *
 * <p>A binary search of all splitters would take ten steps a key. So the span of the splitters is cut into equal cells,
 * and a table gives the splitters below each. That is the digit, unless the cell holds a splitter itself. Only then is
 * the key searched for, in as many steps as the fullest cell needs.
 */
public final class RangeFunction implements PartitionFunction {
    /** Marks a cell that holds a splitter. */
    static final int UNSURE = 1 << 15;

    public static final int MAX_SPLITTERS = UNSURE - 1;

    /** 16 KiB of table, half of L1. */
    private static final int MAX_CELL_BITS = 13;

    /** From here on, a search is so long that it pays to take each step for all keys of a batch, which then overlap. */
    private static final int LONG_FIRST_STEP = 8;

    private final int splitterCount;
    private final long least;
    private final long greatest;
    private final int shift;
    private final char[] belowCell;
    private final int firstStep;

    /** The bits of the distance between any two neighbouring splitters, if that is one power of two; otherwise -1. */
    private final int strideBits;

    /** Padded with the largest long, so that no step runs off the end. */
    private final long[] splitters;

    /** Takes up to {@link #MAX_SPLITTERS} splitters in ascending order. They must fit in the type of the keys. */
    public RangeFunction(long[] ascending) {
        splitterCount = ascending.length;
        least = splitterCount == 0 ? 0 : ascending[0];
        greatest = splitterCount == 0 ? 0 : ascending[splitterCount - 1];
        strideBits = strideBits(ascending);
        shift = shiftFor(ascending);
        belowCell = new char[1 << cellBits(splitterCount)];
        int fullest = 0;
        for (int cell = 0, next = 0; cell < belowCell.length; cell++) {
            while (cell > 0 && next < splitterCount && ascending[next] - least == ((long) cell << shift)) {
                next++; // at the very start of the cell, and so below all its keys
            }
            int below = next;
            while (next < splitterCount && ((ascending[next] - least) >>> shift) == cell) {
                next++;
            }
            belowCell[cell] = (char) (next > below ? below | UNSURE : below);
            fullest = Math.max(fullest, next - below);
        }
        firstStep = Integer.highestOneBit(fullest);
        splitters = Arrays.copyOf(ascending, splitterCount + 2 * firstStep);
        Arrays.fill(splitters, splitterCount, splitters.length, Long.MAX_VALUE);
    }

    private static int strideBits(long[] ascending) {
        long stride = ascending.length < 2 ? 0 : ascending[1] - ascending[0];
        boolean isEven = Long.bitCount(stride) == 1 && stride > 0;
        for (int i = 2; i < ascending.length; i++) {
            isEven &= ascending[i] - ascending[i - 1] == stride;
        }
        return isEven ? Long.numberOfTrailingZeros(stride) : -1;
    }

    private static int cellBits(int splitterCount) {
        return Math.min(MAX_CELL_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(splitterCount) + 6);
    }

    private static int shiftFor(long[] ascending) {
        long span = ascending.length == 0 ? 0 : ascending[ascending.length - 1] - ascending[0];
        return Math.max(0, Bitmap.bitsFor(span) - cellBits(ascending.length));
    }

    /**
     * Returns splitters near the given ones that need hardly any search. Those that have a cell to themselves, or share it with
     * one other, move to its start. The first and the last stay, and with them the cells.
     */
    public static long[] nearby(long[] ascending) {
        int shift = shiftFor(ascending);
        long[] moved = ascending.clone();
        for (int from = 0, to; from < moved.length; from = to) {
            long cell = (ascending[from] - ascending[0]) >>> shift;
            for (to = from + 1; to < moved.length && ((ascending[to] - ascending[0]) >>> shift) == cell; ) {
                to++;
            }
            if (to - from <= 2) {
                Arrays.fill(
                        moved, from, Math.max(from, Math.min(to, moved.length - 1)), ascending[0] + (cell << shift));
            }
        }
        return moved;
    }

    @Override
    public int partitions() {
        return splitterCount + 1;
    }

    @Override
    public void checkKeys(ColumnData keys, Operation operation) {

        keys.checkIntegers("keys", "splitters apply to no other");
        if (keys.type() != ColumnType.LONG && (least < Integer.MIN_VALUE || greatest > Integer.MAX_VALUE)) {
            throw new IllegalArgumentException("the splitters run from " + least + " to " + greatest
                    + ", but the keys have type " + keys.type() + "; give splitters that fit in an int");
        }
    }

    @Override
    public void extract(TupleBatch batch, int keyWidth, int[] digits) {
        int count = batch.size;
        DigitKernel kernel = DigitKernel.of(keyWidth).pick(count);
        long stride = 1L << strideBits;
        // Evenly spaced splitters need no table, if the key's type also spans a stride before the first.
        if (strideBits >= 0 && least >= (keyWidth == Integer.BYTES ? Integer.MIN_VALUE : Long.MIN_VALUE) + stride) {
            kernel.cells(batch.keys, batch.firstKey, count, least - stride, greatest, strideBits, digits);
            return;
        }
        kernel.cells(batch.keys, batch.firstKey, count, least, greatest, shift, digits);
        for (int i = 0; i < count; i++) {
            digits[i] = belowCell[digits[i] & (belowCell.length - 1)];
        }
        if (firstStep < LONG_FIRST_STEP) {
            kernel.searchUnsure(batch.keys, batch.firstKey, count, this, digits);
            return;
        }
        for (int step = firstStep; step > 0; step >>= 1) {
            kernel.stepAll(batch.keys, batch.firstKey, count, this, step, digits);
        }
    }

    /** Returns a key's digit, given its cell's entry in the table. */
    int search(long key, int digit) {
        for (int step = firstStep; step > 0; step >>= 1) {
            digit = step(key, digit, step);
        }
        return digit;
    }

    /** One step of a binary search. C2 would turn a comparison into a branch, which random keys mispredict. */
    int step(long key, int digit, int step) {
        int below = digit & ~UNSURE;
        long splitter = splitters[below + step - 1];
        long difference = key - splitter;
        long less = Bits.maskIfNegative(
                difference ^ ((key ^ splitter) & (difference ^ key))); // its sign, had it not overflowed
        return Math.min(below + (step & ~(int) less), splitterCount); // the largest long also passes the padding
    }

    @Override
    public String toString() {
        return splitterCount + " splitters";
    }
}
