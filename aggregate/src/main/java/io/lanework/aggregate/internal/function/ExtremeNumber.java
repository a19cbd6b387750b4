package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The minimum or the maximum of values of up to 8 bytes. Both keep the least of signed longs, whose bits a maximum inverts. */
final class ExtremeNumber extends Accumulator {
    private final ColumnType type;
    private final @Nullable FloatFormat floats;
    private final long flip;

    ExtremeNumber(ColumnType type, boolean isMax, Operation owner) {
        super(Long.BYTES, Long.MAX_VALUE, owner);
        this.type = type;
        floats = FloatFormat.of(type);
        flip = isMax ? -1 : 0;
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        long[] values = rows.load(column);
        if (floats != null) {
            floats.toOrdered(values, rows.batch.count, true);
        }
        for (int i = 0; i < rows.batch.count; i++) {
            values[i] ^= flip;
        }
        GroupLoops.min(values, rows.groups, rows.batch.count, slots, mask);
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        MemorySegment out = step.memory.allocate(ColumnData.bytesFor(type, count));
        KeyBatch batch = new KeyBatch(count);
        long magnitude = floats == null ? 0 : floats.magnitude();
        step.workers.forEachBatch(0, count, (first, size) -> {
            batch.selectFrom((int) first, size);
            batch.load(slots, Long.BYTES, Long.BYTES);
            for (int i = 0; i < size; i++) {
                long ordered = batch.values[i] ^ flip;
                batch.values[i] = ordered ^ (Bits.maskIfNegative(ordered) & magnitude);
            }
            batch.store(type, out, first);
        });
        return List.of(ColumnData.of(type, count, out));
    }
}
