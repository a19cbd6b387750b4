package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The minimum or the maximum of values of up to 8 bytes. Both keep the greatest of signed longs, whose bits a minimum
 * inverts. It is stored with its sign bit flipped, so that zero stands for the worst.
 */
final class ExtremeNumber extends Extreme {
    private final ColumnType type;
    private final @Nullable FloatFormat floats;
    private final long flip;

    ExtremeNumber(ColumnType type, boolean isMax, Slots slots) {
        super(1, slots);
        this.type = type;
        floats = FloatFormat.of(type);
        flip = isMax ? 0 : -1;
    }

    @Override
    boolean takesGaps() {
        return true;
    }

    @Override
    void add(List<ColumnData> inputs, GroupedRows rows) {
        long[] values = rows.load(inputs.getFirst());
        int count = rows.batch.count;
        if (floats != null) {
            floats.toOrdered(values, count, true);
        }
        for (int i = 0, end = flip == 0 ? 0 : count; i < end; i++) {
            values[i] ^= flip;
        }
        if (rows.onlyGroup == GroupedRows.NO_GROUP) {
            GroupLoops.max(values, rows.groups, count, slots.memory, slots.origin(firstWord), slots.rowBytes);
        } else {
            rows.fillGaps(values, Long.MIN_VALUE);
            long best = Math.max(get(rows.onlyGroup, 0) ^ Long.MIN_VALUE, new MinMax().widen(values, count).max);
            set(rows.onlyGroup, 0, best ^ Long.MIN_VALUE);
        }
    }

    @Override
    ColumnData values(Operation step) {
        MemorySegment out = step.memory.allocate(ColumnData.bytesFor(type, groups));
        KeyBatch batch = new KeyBatch(groups);
        long magnitude = floats == null ? 0 : floats.magnitude();
        step.workers.forEachBatch(0, groups, (first, size) -> {
            batch.selectFrom((int) first, size);
            for (int i = 0; i < size; i++) {
                long ordered = get((int) first + i, 0) ^ Long.MIN_VALUE ^ flip;
                batch.values[i] = ordered ^ (Bits.maskIfNegative(ordered) & magnitude);
            }
            batch.store(type, out, first);
        });
        return ColumnData.of(type, groups, out);
    }
}
