package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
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

    /** A counting sort of values by their groups: {@link #count} each, call {@link #allocate}, and {@link #place} each. */
    final class Lists {
        /**
         * The bytes of a group are counted two places after its own. Summed up, the place before that tells where its
         * next value goes, and in the end where the list after it starts.
         */
        private final MemorySegment offsets;

        private final Operation step;
        private MemorySegment data = MemorySegment.NULL;

        Lists(Operation step) {
            this.step = step;
            offsets = step.memory.allocate((groups + 2L) * Long.BYTES).fill((byte) 0);
        }

        void count(int group, long bytes) {
            advance(group + 2L, bytes);
        }

        /** Returns the memory of all lists. */
        MemorySegment allocate() {
            long total = 0;
            for (int group = 0; group < groups; group++) {
                total += advance(group + 2L, total);
            }
            data = step.spill().allocate(total);
            return data;
        }

        /** Returns where a value goes. */
        long place(int group, long bytes) {
            return advance(group + 1L, bytes);
        }

        private long advance(long index, long bytes) {
            MemorySegment longs = Segments.asNative(offsets);
            long before = longs.getAtIndex(Segments.LONG, index);
            longs.setAtIndex(Segments.LONG, index, before + bytes);
            return before;
        }

        ColumnData column() {
            return ColumnData.ofBinary(offsets.asSlice(0, (groups + 1L) * Long.BYTES), Long.BYTES, data);
        }
    }
}
