package io.lanework.sort;

import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.sort.internal.KeySort;
import io.lanework.sort.internal.rows.RowOrder;
import io.lanework.sort.internal.rows.RowSort;
import io.lanework.sort.internal.rows.SortColumn;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * Sorts of keys in place, and of row ids by the values of columns.
 *
 * <p>Every sort here is stable wherever that can be seen: payloads and row ids of equal keys keep their order, in either
 * direction. No input takes quadratic time, and keys that are sorted, reversed or all equal take linear time in {@code
 * sort}. Sorts in place order floats as {@link java.util.Arrays#sort(double[])} does, with {@code -0.0} before {@code
 * 0.0} and NaNs last, and change no key's bits. After a failure they leave the same entries in some order.
 */
public final class Sorts {
    private Sorts() {}

    /** Sorts ints in ascending order. */
    public static void sort(int[] keys) {
        sort(Entries.of(keys));
    }

    /** Sorts longs in ascending order. */
    public static void sort(long[] keys) {
        sort(Entries.of(keys));
    }

    /** Sorts floats in ascending order. */
    public static void sort(float[] keys) {
        sort(Entries.of(keys));
    }

    /** Sorts doubles in ascending order. */
    public static void sort(double[] keys) {
        sort(Entries.of(keys));
    }

    /** Sorts a segment of ints in ascending order. */
    public static void sortInts(MemorySegment keys) {
        sort(Entries.ofInts(keys));
    }

    /** Sorts a segment of longs in ascending order. */
    public static void sortLongs(MemorySegment keys) {
        sort(Entries.ofLongs(keys));
    }

    /** Sorts a segment of floats in ascending order. */
    public static void sortFloats(MemorySegment keys) {
        sort(Entries.ofFloats(keys));
    }

    /** Sorts a segment of doubles in ascending order. */
    public static void sortDoubles(MemorySegment keys) {
        sort(Entries.ofDoubles(keys));
    }

    /** Sorts entries by ascending key, on the calling thread. */
    public static void sort(Entries entries) {
        sort(entries, SortOrder.ASCENDING, Workspace.temporary());
    }

    /**
     * Sorts entries by key, with the fastest method, on the workspace's threads.
     *
     * <p>Bare keys may be any number. They are sorted where they lie, by a quicksort that borrows up to the size of L2 for
     * each worker, if that is free. Keys that form a few sorted runs are merged through one copy instead, unless the
     * workspace has a memory limit. Keys on the heap that are not the elements of their array also pass through a copy.
     * Until the vector kernels take over, pieces of up to 2<sup>20</sup> keys may be copied to the heap, if it has room.
     * Keys with payloads must be fewer than 2<sup>31</sup>, and take up to 16 bytes of scratch memory each.
     */
    public static void sort(Entries entries, SortOrder order, Workspace workspace) {
        sort(entries, order, false, workspace);
    }

    /**
     * Sorts as {@link #sort(Entries, SortOrder, Workspace)} does, by a merge sort in three levels: networks in
     * registers, bitonic merges in cache, and a multiway merge in memory. Its time hardly depends on the keys. Bare keys
     * take one copy as scratch memory, or two if they are on the heap.
     */
    public static void mergeSort(Entries entries, SortOrder order, Workspace workspace) {
        sort(entries, order, true, workspace);
    }

    private static void sort(Entries entries, SortOrder order, boolean byMerging, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            Entries.open(entries, operation);
            int width = entries.keyWidth();
            KeyEncoding code = SortOrder.code(order, entries.type);
            if (entries.size() < 2) {
                return;
            }
            if (entries.payloadWidth > 0) {
                Arguments.rows("keys", entries.keys, width);
                operation.memory.reserve(2L * Long.BYTES * entries.size());
                SortColumn criterion = order.zerosApart().on(ColumnData.of(entries.type, entries.keys));
                new RowSort(RowOrder.of(List.of(criterion)), true, operation)
                        .rearrange(entries.keys, width, entries.payloads, entries.payloadWidth, byMerging);
            } else if (byMerging) {
                new KeySort(width, code, operation).mergeSort(entries.keys);
            } else {
                new KeySort(width, code, operation).sort(entries.keys);
            }
        }
    }

    /** {@return the row ids of {@code column} in ascending order of their values, with nulls last} */
    public static int[] argsort(Column column) {
        return argsort(OrderBy.of(column));
    }

    /** {@return all row ids, in the given order} */
    public static int[] argsort(OrderBy orderBy) {
        return topK(orderBy, Integer.MAX_VALUE);
    }

    /**
     * Writes all row ids, as ints, in the given order. It runs on the workspace's threads, and takes 8 bytes of scratch
     * memory a row; 16 where it finds a few sorted runs to merge and the workspace has no memory limit.
     *
     * @return the number of row ids written, which is less than the size of an order that is {@linkplain OrderBy#restrict restricted}
     */
    public static int argsort(OrderBy orderBy, MemorySegment rows, Workspace workspace) {
        return topK(orderBy, Integer.MAX_VALUE, rows, workspace);
    }

    /** {@return the first {@code k} row ids of {@link #argsort(OrderBy)}, or all if there are fewer} */
    public static int[] topK(OrderBy orderBy, int k) {
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            RowOrder order = Objects.requireNonNull(orderBy, "orderBy").open(operation);
            int[] rows = new int[countOfTop(order, k)];
            writeRows(order, MemorySegment.ofArray(rows), operation);
            return rows;
        }
    }

    /**
     * Writes the first {@code k} row ids in the given order, as ints, or all if there are fewer. Its scratch memory
     * grows with {@code k} and the threads, and not with the rows.
     *
     * @return the number of row ids written
     */
    public static int topK(OrderBy orderBy, int k, MemorySegment rows, Workspace workspace) {
        Objects.requireNonNull(orderBy, "orderBy");
        try (Operation operation = Operation.begin(workspace)) {
            RowOrder order = orderBy.open(operation);
            int count = countOfTop(order, k);
            MemorySegment out = Arguments.output("rows", rows, Integer.BYTES, count);
            operation.workers.checkAccessible("rows", out);
            orderBy.checkApart(out);
            writeRows(order, out, operation);
            return count;
        }
    }

    private static void writeRows(RowOrder order, MemorySegment out, Operation operation) {
        int count = (int) (out.byteSize() / Integer.BYTES);
        if (count > 0) {
            operation.memory.reserve(RowSort.bytesFor(order, count, operation));
            RowSort.writeRows(order.ranked(count, operation), out, operation);
        }
    }

    private static int countOfTop(RowOrder order, int k) {
        return (int) Math.min(Arguments.inRange("k", k, 0, Long.MAX_VALUE), order.count());
    }
}
