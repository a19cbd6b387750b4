package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The minimum or the maximum of 128-bit integers. Some bits are stored inverted, so that zeros stand for the worst value. */
final class ExtremeInt128 extends Extreme {
    private final int better;
    private final Int128 worst;
    private final long[] lows = new long[Segments.BATCH];

    ExtremeInt128(boolean isMax, Slots slots) {
        super(2, slots);
        better = isMax ? 1 : -1;
        worst = isMax ? new Int128(0, Long.MIN_VALUE) : new Int128(-1, Long.MAX_VALUE);
    }

    private Int128 best(int group) {
        return new Int128(get(group, 0) ^ worst.low(), get(group, 1) ^ worst.high());
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        System.arraycopy(rows.load(inputs.getFirst()), 0, lows, 0, rows.batch.count);
        long[] highs = rows.loadHighHalves(inputs.getFirst());
        for (int i = 0; i < rows.batch.count; i++) {
            if (Integer.signum(new Int128(lows[i], highs[i]).compareTo(best(rows.groups[i]))) == better) {
                set(rows.groups[i], 0, lows[i] ^ worst.low());
                set(rows.groups[i], 1, highs[i] ^ worst.high());
            }
        }
    }

    @Override
    ColumnData values(Operation step) {
        MemorySegment out = step.memory.allocate(ColumnData.bytesFor(ColumnType.INT128, groups));
        for (int group = 0; group < groups; group++) {
            best(group).write(out, group);
        }
        return ColumnData.of(ColumnType.INT128, out);
    }
}
