package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Int128;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The minimum or the maximum of 128-bit integers. A slot holds the value with some bits inverted, so that zeros stand for the worst one. */
final class ExtremeInt128 extends Accumulator {
    private final int better;
    private final Int128 worst;

    ExtremeInt128(boolean isMax, Operation owner) {
        super(2 * Long.BYTES, 0, owner);
        better = isMax ? 1 : -1;
        worst = isMax ? new Int128(0, Long.MIN_VALUE) : new Int128(-1, Long.MAX_VALUE);
    }

    private Int128 invert(Int128 value) {
        return new Int128(value.low() ^ worst.low(), value.high() ^ worst.high());
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        for (int i = 0; i < rows.batch.count; i++) {
            Int128 value = Int128.read(column.values(), rows.batch.rows[i]);
            if (Integer.signum(value.compareTo(invert(Int128.read(slots, rows.groups[i])))) == better) {
                invert(value).write(slots, rows.groups[i]);
            }
        }
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        MemorySegment out = step.memory.allocate(ColumnData.bytesFor(ColumnType.INT128, count));
        for (int group = 0; group < count; group++) {
            invert(Int128.read(slots, group)).write(out, group);
        }
        return List.of(ColumnData.of(ColumnType.INT128, out));
    }
}
