package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An accumulator that has to keep values, and not just a summary of them. Its state is one binary column, in which a
 * group's row holds that group's values end to end.
 */
abstract class ListAccumulator extends Accumulator {
    ListAccumulator(Slots slots) {
        super(0, slots);
    }

    /** Takes in a list of the state, which lies in {@code data} from one byte up to another. */
    abstract void addList(int group, MemorySegment data, long from, long to);

    /** Puts the values in the order of their groups. */
    abstract ColumnData lists(Operation step);

    @Override
    void merge(List<ColumnData> states, GroupedRows rows) {
        ColumnData lists = states.getFirst();
        for (int i = 0; i < rows.batch.count; i++) {
            int row = rows.batch.rows[i];
            addList(rows.groups[i], lists.data(), lists.start(row), lists.start(row + 1));
        }
    }

    @Override
    final List<ColumnData> state(Operation step) {
        return List.of(lists(step));
    }

    @Override
    public final int stateColumns() {
        return 1;
    }
}
