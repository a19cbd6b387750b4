package io.lanework.radix;

import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.RadixSort;
import java.lang.foreign.MemorySegment;

/**
 * Stable radix sorts of integer and boolean keys into signed ascending order.
 *
 * <p>The input stays as it is. Keys have no nulls; payloads have none either, and a fixed width of up to 8 bytes. Booleans are written as a bitmap from bit 0 on. Time is linear in the
 * rows, and falls as the span from the least key to the greatest narrows. Scratch memory is at most one copy of the
 * output, another for output on the heap, 8 bytes a row for a column of booleans, bytes or shorts, and for each worker the buffers of {@link Scatter#WRITE_COMBINING}.
 */
public final class RadixSorts {
    private RadixSorts() {}

    /** Writes the keys in order. */
    public static void sort(Column keys, MemorySegment outKeys) {
        sort(keys, outKeys, Workspace.temporary());
    }

    /** Writes the keys in order, on the workspace's threads. */
    public static void sort(Column keys, MemorySegment outKeys, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            run(Transfer.ofKeys(keys, outKeys, operation), operation);
        }
    }

    /** Writes the keys in order, and the payloads in the order of their keys. */
    public static void sort(Column keys, Column payloads, MemorySegment outKeys, MemorySegment outPayloads) {
        sort(keys, payloads, outKeys, outPayloads, Workspace.temporary());
    }

    /** Writes the keys in order, and the payloads in the order of their keys, on the workspace's threads. */
    public static void sort(
            Column keys, Column payloads, MemorySegment outKeys, MemorySegment outPayloads, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            run(Transfer.withPayloads(keys, payloads, outKeys, outPayloads, operation), operation);
        }
    }

    /** Writes the keys in order, and the int row id that each came from. */
    public static void sortWithRows(Column keys, MemorySegment outKeys, MemorySegment outRows) {
        sortWithRows(keys, outKeys, outRows, Workspace.temporary());
    }

    /** Writes the keys in order, and the int row id that each came from, on the workspace's threads. */
    public static void sortWithRows(Column keys, MemorySegment outKeys, MemorySegment outRows, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            run(Transfer.withRows(keys, outKeys, outRows, operation), operation);
        }
    }

    private static void run(Transfer transfer, Operation operation) {

        transfer.keys().checkIntegers("keys", "sort floats with Sorts, in lanework-simd-sort");
        var _ = transfer.run(1, operation, (source, out) -> {
            new RadixSort(operation).sort(source, out);
            return out;
        });
    }
}
