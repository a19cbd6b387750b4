package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.SumOverflow;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;

/** Sums 128-bit integers in 192 bits, which no order of the rows can overflow. The state is the low 128 bits, and the top long. */
final class Int128Sum extends Accumulator implements Sum {
    private static final int WORDS = 3;

    Int128Sum(Operation owner) {
        super(WORDS * Long.BYTES, 0, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        for (int i = 0; i < rows.batch.count; i++) {
            Int128 value = Int128.read(column.values(), rows.batch.rows[i]);
            add(rows.groups[i], value, Bits.maskIfNegative(value.high()));
        }
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        long[] tops = rows.load(states.getLast());
        for (int i = 0; i < rows.batch.count; i++) {
            add(rows.groups[i], Int128.read(states.getFirst().values(), rows.batch.rows[i]), tops[i]);
        }
    }

    private void add(int group, Int128 value, long top) {
        long carry = addWord(group, 0, value.low(), 0);
        addWord(group, 2, top, addWord(group, 1, value.high(), carry));
    }

    /** Returns the carry into the next word. */
    private long addWord(int group, int place, long value, long carry) {
        long before = word(group, place);
        long sum = before + value + carry;
        Segments.asNative(slots).setAtIndex(Segments.LONG, (long) WORDS * group + place, sum);
        return Bits.oneIfNegative((before & value) | ((before | value) & ~sum));
    }

    private long word(int group, int place) {
        return Segments.asNative(slots).getAtIndex(Segments.LONG, (long) WORDS * group + place);
    }

    @Override
    public int stateColumns() {
        return 2;
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        MemorySegment lows = step.memory.allocate(ColumnData.bytesFor(ColumnType.INT128, count));
        MemorySegment tops = step.memory.allocate(ColumnData.bytesFor(ColumnType.LONG, count));
        for (int group = 0; group < count; group++) {
            new Int128(word(group, 0), word(group, 1)).write(lows, group);
            tops.setAtIndex(Segments.LONG, group, word(group, 2));
        }
        return List.of(ColumnData.of(ColumnType.INT128, lows), ColumnData.of(ColumnType.LONG, tops));
    }

    @Override
    public ColumnData totals(int count, boolean isWide, int outputColumn, Operation step) {
        for (int group = 0; group < count; group++) {
            if (excess(group) != 0) {
                BigInteger low = new Int128(word(group, 0), word(group, 1)).toBigInteger();
                BigInteger sum =
                        BigInteger.valueOf(excess(group)).shiftLeft(128).add(low);
                throw new SumOverflow(outputColumn, sum, "128 bits", "take the average, or sum the values as doubles");
            }
        }
        return values(count, step).getFirst();
    }

    /** The multiples of 2<sup>128</sup> that a sum has beside its low 128 bits, if those count as signed. */
    private long excess(int group) {
        return word(group, 2) + Bits.oneIfNegative(word(group, 1));
    }

    @Override
    public double asDouble(int group) {
        return (double) excess(group) * 0x1p128 + new Int128(word(group, 0), word(group, 1)).toDouble();
    }
}
