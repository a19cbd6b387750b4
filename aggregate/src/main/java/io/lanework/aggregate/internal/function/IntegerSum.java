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
import java.util.stream.IntStream;

/**
 * Sums integers exactly. A slot is a number whose digits are signed longs, the least first: where one wraps, the next
 * counts that. It has one digit more than the values, so no order of the rows can overflow it.
 */
final class IntegerSum extends Summing implements Sum {
    /** For values of up to 8 bytes. */
    static final int SLOT_BYTES = 2 * Long.BYTES;

    private final int digits;

    IntegerSum(ColumnType type, Operation owner) {
        super(SLOT_BYTES + (type == ColumnType.INT128 ? Long.BYTES : 0), owner);
        digits = type == ColumnType.INT128 ? 3 : 2;
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] values = rows.load(column);
        int count = rows.batch.count;
        if (column.type() == ColumnType.INT128) {
            for (int i = 0; i < count; i++) {
                add(rows.groups[i], 0, values[i]);
                add(rows.groups[i], 1, Bits.oneIfNegative(values[i])); // the low half is unsigned
            }
            addAll(rows, 1, rows.loadHighHalves(column));
        } else if (!addToFewGroups(values, rows)) {
            for (int i = 0; (i = GroupLoops.sum(values, i, rows.groups, count, slots, mask)) < count; i++) {
                add(rows.groups[i] & mask, values[i]);
            }
        }
    }

    @Override
    void add(int group, long value) {
        add(group, 0, value);
    }

    private void addAll(GroupedRows rows, int place, long[] values) {
        for (int i = 0; i < rows.batch.count; i++) {
            add(rows.groups[i], place, values[i]);
        }
    }

    private void add(int group, int place, long value) {
        long before = digit(group, place);
        long sum = before + value;
        Segments.asNative(slots).setAtIndex(Segments.LONG, (long) digits * group + place, sum);
        if (((before ^ sum) & (value ^ sum)) < 0) {
            add(group, place + 1, Long.signum(value));
        }
    }

    private long digit(int group, int place) {
        return Segments.asNative(slots).getAtIndex(Segments.LONG, (long) digits * group + place);
    }

    @Override
    public int stateColumns() {
        return digits;
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        for (int place = 0; place < digits; place++) {
            addAll(rows, place, rows.load(states.get(place)));
        }
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        return IntStream.range(0, digits)
                .mapToObj(place -> Sum.column(ColumnType.LONG, count, group -> digit(group, place), step))
                .toList();
    }

    @Override
    public ColumnData totals(int count, boolean isWide, int outputColumn, Operation step) {
        ColumnType type = isWide || digits > 2 ? ColumnType.INT128 : ColumnType.LONG;
        MemorySegment out = Segments.asNative(step.memory.allocate(ColumnData.bytesFor(type, count)));
        for (int group = 0; group < count; group++) {
            if (type == ColumnType.LONG && digit(group, 1) == 0) {
                out.setAtIndex(Segments.LONG, group, digit(group, 0));
            } else if (type == ColumnType.LONG) {
                throw new SumOverflow(outputColumn, low128(group).toBigInteger(), "a long", "use wideSum");
            } else if (excess(group) == 0) {
                low128(group).write(out, group);
            } else {
                BigInteger sum = BigInteger.valueOf(excess(group))
                        .shiftLeft(128)
                        .add(low128(group).toBigInteger());
                throw new SumOverflow(outputColumn, sum, "128 bits", "take the average, or sum the values as doubles");
            }
        }
        return ColumnData.of(type, out);
    }

    @Override
    public double asDouble(int group) {
        return (double) excess(group) * 0x1p128 + low128(group).toDouble();
    }

    private Int128 low128(int group) {
        return new Int128(digit(group, 0), digit(group, 1) + Bits.maskIfNegative(digit(group, 0)));
    }

    /** The multiples of 2<sup>128</sup> that a sum has beside its {@link #low128}. */
    private long excess(int group) {
        boolean borrows = digit(group, 0) < 0 && digit(group, 1) == Long.MIN_VALUE;
        return digits > 2 ? digit(group, 2) - (borrows ? 1 : 0) : 0;
    }
}
