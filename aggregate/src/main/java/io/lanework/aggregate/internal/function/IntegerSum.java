package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.SumOverflow;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sums integers exactly. A group has a number whose digits are signed longs, the least first: where one wraps, the next
 * counts that. It has one digit more than the values, so no order of the rows can overflow it.
 */
final class IntegerSum extends Sum {
    /** A batch of values of fewer bits cannot overflow a long. */
    private static final int SAFE_BITS = 52;

    private static final long[] ZEROS = new long[Segments.BATCH];

    private final int digits;

    /** The last digit, which hardly any row touches. */
    private final Slots lastDigits;

    private final long[] sums = new long[FewGroups.AT_ONCE + 1];

    /** Every group's first digit can change by so much without wrapping. While it lasts, no addition is checked. */
    private long headroom = Long.MAX_VALUE;

    IntegerSum(ColumnType type, Slots slots) {
        super(type == ColumnType.INT128 ? 2 : 1, slots);
        digits = type == ColumnType.INT128 ? 3 : 2;
        lastDigits = new Slots(slots.owner);
        lastDigits.reserve(1);
    }

    @Override
    boolean takesGaps() {
        return true;
    }

    @Override
    public void growTo(int count, boolean mayLackValues) {
        lastDigits.growTo(count);
        super.growTo(count, mayLackValues);
    }

    @Override
    public void clear() {
        super.clear();
        lastDigits.clear();
        headroom = Long.MAX_VALUE;
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        if (rows.lieInPlace(inputs.getFirst()) && addInPlace(inputs.getFirst(), rows)) {
            return;
        }
        long[] values = rows.load(inputs.getFirst());
        addToFirstDigits(values, rows);
        if (digits > 2) {
            for (int i = 0; i < rows.batch.count; i++) {
                values[i] >>>= Long.SIZE - 1; // the low half is unsigned
            }
            addChecked(values, rows, 1);
            addChecked(rows.loadHighHalves(inputs.getFirst()), rows, 1);
        }
    }

    /** Adds the values without a copy or a check, and returns whether it has. It takes them back if they prove too large. */
    private boolean addInPlace(ColumnData column, GroupedRows rows) {
        int count = rows.batch.count;
        boolean isOneGroup = rows.onlyGroup != GroupedRows.NO_GROUP && rows.liveCount == count;
        if (headroom < 0
                || (!isOneGroup && (groups <= FewGroups.MAX_GROUPS || rows.onlyGroup != GroupedRows.NO_GROUP))) {
            return false;
        }
        long first = rows.batch.rows[0];
        long bits = isOneGroup
                ? addAll(column.values(), column.width(), first, count, rows.onlyGroup)
                : addEach(column.values(), column.width(), first, count, rows.groups);
        spendHeadroom(bits >= 0 ? bits : magnitude(rows.load(column), count), count);
        if (headroom < 0) {
            long[] values = rows.load(column);
            for (int i = 0; i < count; i++) {
                set(rows.groups[i], 0, get(rows.groups[i], 0) - values[i]);
            }
        }
        return headroom >= 0;
    }

    /** Returns the bitwise or of the values, as {@link #addAll} does. */
    private long addEach(MemorySegment values, int width, long first, int count, int[] groupOfRow) {
        long origin = slots.origin(firstWord);
        return width == Long.BYTES
                ? GroupLoops.addLongs(values, first, groupOfRow, count, slots.memory, origin, slots.rowBytes)
                : GroupLoops.addInts(values, first, groupOfRow, count, slots.memory, origin, slots.rowBytes);
    }

    private long addAll(MemorySegment values, int width, long first, int count, int group) {
        values = Segments.asNative(values);
        long sum = 0;
        long bits = 0;
        for (int i = 0; i < count; i++) {
            long value = width == Long.BYTES
                    ? NativeMemory.getLong(values, 8 * (first + i))
                    : NativeMemory.getInt(values, 4 * (first + i));
            sum += value;
            bits |= value;
        }
        set(group, 0, get(group, 0) + sum);
        return bits;
    }

    private void spendHeadroom(long magnitude, int count) {
        headroom = magnitude >>> SAFE_BITS == 0 && headroom >= 0 ? headroom - (magnitude + 1) * count : -1;
    }

    private void addToFirstDigits(long[] values, GroupedRows rows) {
        int count = rows.batch.count;
        boolean isOneGroup = rows.onlyGroup != GroupedRows.NO_GROUP;
        if (isOneGroup) {
            rows.fillGaps(values, 0);
        }
        long magnitude = magnitude(values, count);
        spendHeadroom(magnitude, count);
        if (magnitude >>> SAFE_BITS == 0 && isOneGroup) {
            addChecked(rows.onlyGroup, 0, total(values, count));
        } else if (headroom >= 0) {
            FewGroups.addTo(this, values, rows, sums);
        } else {
            addChecked(values, rows, 0);
        }
    }

    /** At least each value, and its complement. */
    private static long magnitude(long[] values, int count) {
        Inlining.standAlone();
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= values[i] ^ Bits.maskIfNegative(values[i]);
        }
        return bits;
    }

    private static long total(long[] values, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum;
    }

    /** Higher digits mostly get only zeros, and then are not touched. */
    private void addChecked(long[] values, GroupedRows rows, int place) {
        int count = rows.batch.count;
        for (int i = 0, end = Arrays.equals(values, 0, count, ZEROS, 0, count) ? 0 : count; i < end; i++) {
            addChecked(rows.groups[i], place, values[i]);
        }
    }

    private void addChecked(int group, int place, long value) {
        if (place == digits - 1) {
            lastDigits.set(group, 0, lastDigits.get(group, 0) + value);
            return;
        }
        long before = get(group, place);
        long sum = before + value;
        set(group, place, sum);
        if (((before ^ sum) & (value ^ sum)) < 0) {
            addChecked(group, place + 1, Long.signum(value));
        }
    }

    private long digit(int group, int place) {
        return place == digits - 1 ? lastDigits.get(group, 0) : get(group, place);
    }

    @Override
    public int stateColumns() {
        return digits;
    }

    @Override
    List<ColumnData> state(Operation step) {
        return Stream.concat(super.state(step).stream(), Stream.of(lastDigits.column(0, step)))
                .toList();
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        addToFirstDigits(rows.load(states.getFirst()), rows);
        for (int place = 1; place < digits; place++) {
            addChecked(rows.load(states.get(place)), rows, place);
        }
    }

    @Override
    ColumnData totals(boolean isWide, AggregateFunction.Output output) {
        return totals(isWide, false, output);
    }

    /** @param saturates whether a sum beyond 128 bits gives the nearest that fits, and no error */
    ColumnData totals(boolean isWide, boolean saturates, AggregateFunction.Output output) {
        ColumnType type = isWide || digits > 2 ? ColumnType.INT128 : ColumnType.LONG;
        MemorySegment out = Segments.asNative(output.step().memory.allocate(ColumnData.bytesFor(type, groups)));
        for (int group = 0; group < groups; group++) {
            if (type == ColumnType.LONG && digit(group, 1) == 0) {
                out.setAtIndex(Segments.LONG, group, digit(group, 0));
            } else if (type == ColumnType.LONG) {
                throw new SumOverflow(output.column(), low128(group).toBigInteger(), "a long", "use wideSum");
            } else if (excess(group) == 0) {
                low128(group).write(out, group);
            } else if (saturates) {
                long sign = Bits.maskIfNegative(excess(group));
                new Int128(~sign, sign ^ Long.MAX_VALUE).write(out, group);
            } else {
                BigInteger sum = BigInteger.valueOf(excess(group))
                        .shiftLeft(128)
                        .add(low128(group).toBigInteger());
                throw new SumOverflow(
                        output.column(), sum, "128 bits", "take the average, or sum the values as doubles");
            }
        }
        return ColumnData.of(type, out);
    }

    @Override
    double asDouble(int group) {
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
