package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's verdict on which operand of an {@code ifElse} or a {@code coalesce} gives each row its value. */
final class Choice {
    private static final int WORDS = Lanes.ROWS / Long.SIZE;

    private final List<Operand> operands;
    private final @Nullable List<Bitmap> trueRows;
    private final long[] isTrue = new long[WORDS];

    /** For each operand, a bit for each row that takes its value. A null result takes none. */
    private final long[][] taken;

    /** Without a condition, the first operand that is not null is chosen. */
    Choice(List<Operand> operands, @Nullable ColumnData condition) {
        this.operands = operands;
        trueRows = condition == null ? null : condition.trueRows();
        taken = new long[operands.size()][WORDS];
    }

    /** Decides up to {@link Lanes#ROWS} rows, and sets a bit in {@code present} for each that gets a value. */
    void decide(int firstRow, int count, long[] present) {
        if (trueRows != null) {
            Bitmap.readAll(trueRows, firstRow, count, isTrue);
        }
        Arrays.fill(present, 0);
        for (int operand = 0; operand < taken.length; operand++) {
            long[] words = taken[operand];
            operands.get(operand).readValidity(firstRow, count, words);
            for (int i = 0; i < WORDS; i++) {
                long open = trueRows == null ? ~present[i] : operand == 0 ? isTrue[i] : ~isTrue[i];
                words[i] &= open & Bitmap.lowBits(Math.clamp(count - i * Long.SIZE, 0, Long.SIZE));
                present[i] |= words[i];
            }
        }
    }

    /** The number of rows that take an operand's value. */
    private int countFrom(int operand) {
        int count = 0;
        for (long word : taken[operand]) {
            count += Long.bitCount(word);
        }
        return count;
    }

    /** Lists the rows that take an operand's value, and returns their number. */
    int list(int operand, int[] places) {
        return Bitmap.list(taken[operand], Lanes.ROWS, places);
    }

    /** Puts the rows together. The operand that gives the most is copied whole, and the others over it row by row. */
    void merge(List<OperandReader> readers, int firstRow, int count, int longsPerValue, long[] out) {
        int most = 0;
        for (int operand = 1; operand < taken.length; operand++) {
            most = countFrom(operand) > countFrom(most) ? operand : most;
        }
        System.arraycopy(readers.get(most).read(firstRow, count).longs(), 0, out, 0, count * longsPerValue);
        for (int operand = 0; operand < taken.length; operand++) {
            if (operand != most && countFrom(operand) > 0) {
                copy(taken[operand], readers.get(operand).read(firstRow, count).longs(), longsPerValue, out);
            }
        }
    }

    private static void copy(long[] rows, long[] from, int longsPerValue, long[] to) {
        for (int i = 0; i < WORDS; i++) {
            for (long word = rows[i]; word != 0; word &= word - 1) {
                int index = i * Long.SIZE + Long.numberOfTrailingZeros(word);
                if (longsPerValue == 1) {
                    to[index] = from[index];
                } else {
                    to[2 * index] = from[2 * index];
                    to[2 * index + 1] = from[2 * index + 1];
                }
            }
        }
    }
}
