package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** Counts rows. */
final class Count extends Summing {
    private static final long[] ONES =
            LongStream.generate(() -> 1).limit(Segments.BATCH).toArray();

    Count(Operation owner) {
        super(Long.BYTES, owner);
    }

    @Override
    void add(ColumnData column, GroupedRows rows) {
        if (!addToFewGroups(ONES, rows)) {
            GroupLoops.count(rows.groups, rows.batch.count, slots, mask);
        }
    }

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        long[] counts = rows.load(states.getFirst());
        for (int i = 0; i < rows.batch.count; i++) {
            add(rows.groups[i], counts[i]);
        }
    }

    @Override
    void add(int group, long rows) {
        MemorySegment counts = Segments.asNative(slots);
        counts.setAtIndex(Segments.LONG, group, counts.getAtIndex(Segments.LONG, group) + rows);
    }

    @Override
    boolean canBeNull() {
        return false;
    }

    @Override
    List<ColumnData> values(int count, Operation step) {
        return List.of(ColumnData.of(ColumnType.LONG, count, slots));
    }
}
