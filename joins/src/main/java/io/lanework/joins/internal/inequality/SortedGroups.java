package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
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
        Operation operation = side.operation();
        boolean isReversed = bound != null && bound.isComplemented;
        long ids = side.keyCount() + 1L;
        MemorySegment starts = Ints.allocate(ids + 1, operation);
        SortedGroups groups;
        try (Operation step = operation.nested()) {
            MemorySegment[] cursors = new MemorySegment[side.workers()];
            Arrays.setAll(cursors, _ -> Ints.filled(ids, 0, step));
            side.forEachBatch(isReversed, List.of(), (batch, chunk) -> count(batch, cursors[chunk]));

            // Rows that equal nothing go past the end, where no group leads.
            int rows = toStarts(cursors, ids, starts, operation);
            int size = Ints.get(starts, ids - 1);
            Ints.set(starts, ids, size);
            groups = new SortedGroups(starts, allocateCodes(rows, operation), allocateRows(rows, operation), size);
            side.forEachBatch(
                    isReversed,
                    bound == null ? List.of() : List.of(bound),
                    (batch, chunk) -> groups.place(batch, cursors[chunk]));
        }
        if (bound != null) {
            GroupSort.sortAll(groups, operation);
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

    private static void count(CodedRows batch, MemorySegment counts) {
        for (int i = 0; i < batch.size; i++) {
            Ints.increment(counts, batch.ids[i]);
        }
    }

    /** Turns each chunk's counts into the positions where its rows go, and returns the number of all. */
    private static int toStarts(MemorySegment[] counts, long ids, MemorySegment starts, Operation operation) {
        int[] next = {0};
        operation.workers.forEachBatch(0, ids, (first, size) -> {
            int position = next[0];
            for (long id = first; id < first + size; id++) {
                Ints.set(starts, id, position);
                for (MemorySegment ofChunk : counts) {
                    int count = Ints.get(ofChunk, id);
                    Ints.set(ofChunk, id, position);
                    position += count;
                }
            }
            next[0] = position;
        });
        return next[0];
    }

    private void place(CodedRows batch, MemorySegment cursors) {
        long[] values = batch.values(0);
        for (int i = 0; i < batch.size; i++) {
            set(Ints.increment(cursors, batch.ids[i]), values[i], batch.rows[i]);
        }
    }

    int start(int id) {
        return Ints.get(starts, id);
    }

    long code(int position) {
        return Segments.asNative(codes).get(Segments.LONG, (long) position * Long.BYTES);
    }

    int row(int position) {
        return Ints.get(rows, position);
    }

    void set(int position, long code, int row) {
        Segments.asNative(codes).set(Segments.LONG, (long) position * Long.BYTES, code);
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
