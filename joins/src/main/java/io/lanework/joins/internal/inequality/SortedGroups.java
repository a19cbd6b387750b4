package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a side, grouped by key and within each group sorted by the code of one bound. Rows with equal codes ascend, or descend if the codes
 * are complemented, so the last one that passes a limit is the partner in an as-of join.
 *
 * @param starts for each id, the position of its first row; and twice the end, since absent keys have an empty group
 */
record SortedGroups(MemorySegment starts, MemorySegment codes, MemorySegment rows, int size) {
    /** A code and a row, and the most that sorting them takes. */
    static final int BYTES_PER_ROW = 36;

    private static final int TASKS_PER_WORKER = 8;

    /** Moves the rows to their groups by a stable counting sort, and sorts each group that is not in order. Without a bound, none is sorted. */
    static SortedGroups of(NumberedRows side, @Nullable Bound bound) {
        SortedGroups groups = CountingSort.of(side, bound);
        if (bound != null) {
            GroupSort.sortAll(groups, side.operation());
        }
        return groups;
    }

    /** There is one to read even if there are none. */
    static MemorySegment allocateCodes(int count, Operation operation) {
        return operation.memory.allocate((count + 1L) * Long.BYTES);
    }

    static MemorySegment allocateRows(int count, Operation operation) {
        return Ints.allocate((long) count + RowPairs.OVERRUN, operation);
    }

    int start(int id) {
        return Ints.get(starts, id);
    }

    long code(int position) {
        return NativeMemory.getLong(Segments.asNative(codes), (long) position * Long.BYTES);
    }

    int row(int position) {
        return Ints.get(rows, position);
    }

    void set(int position, long code, int row) {
        NativeMemory.setLong(Segments.asNative(codes), (long) position * Long.BYTES, code);
        Ints.set(rows, position, row);
    }

    /** One worker's work on a group. */
    interface GroupTask {
        void run(int from, int to);
    }

    /** Shares the groups that have rows among the workers, in tasks of about equally many rows. */
    void forEachGroup(Operation operation, Supplier<GroupTask> newWorker) {
        int workers = operation.workers.countFor(size);
        int tasks = workers == 1 ? 1 : TASKS_PER_WORKER * workers;
        operation.workers.parallel(workers, tasks, () -> {
            GroupTask worker = newWorker.get();
            return task -> operation.workers.forEachBatch(
                    firstGroupFrom((long) size * task / tasks),
                    firstGroupFrom((long) size * (task + 1) / tasks),
                    (first, count) -> {
                        for (int id = (int) first; id < first + count; id++) {
                            if (start(id + 1) > start(id)) {
                                worker.run(start(id), start(id + 1));
                            }
                        }
                    });
        });
    }

    /** The id of the first group that starts at a position or later. */
    int firstGroupFrom(long position) {
        int low = 0;
        for (int high = (int) (starts.byteSize() / Integer.BYTES) - 2; low < high; ) {
            int middle = (low + high) >>> 1;
            if (start(middle) < position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
