package io.lanework.radix.internal.rows;

import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.PartitionFunction;
import io.lanework.radix.internal.Partitioning;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Some rows, and their ids in the order of their partitions.
 *
 * @param offsets partition {@code p} has the ids from {@code offsets[p]} up to {@code offsets[p + 1]}
 */
@SuppressWarnings("ArrayRecordComponent")
public record PartitionOrder(BatchData rows, MemorySegment ids, int[] offsets, Operation step) {
    /** Orders by some bits of an int or a long for each row. It lasts as long as the step. */
    public static PartitionOrder of(
            BatchData rows, MemorySegment words, int width, int shift, int bits, Operation step) {
        Tuples ordered = Tuples.allocate(rows.size(), width, Integer.BYTES, step);
        int[] offsets = Partitioning.inPasses(new PartitionFunction.RadixBits(shift, bits), 1, Scatter.PLAIN)
                .run(TupleSource.numbered(words, width), ordered, step);
        return new PartitionOrder(rows, ordered.payloads(), offsets, step);
    }

    public int size(int partition) {
        return offsets[partition + 1] - offsets[partition];
    }

    /** Copies the rows of the partitions from {@code first} up to {@code end}. */
    public BatchData take(int first, int end, SegmentAllocator allocator) {
        MemorySegment some = ids.asSlice(
                (long) offsets[first] * Integer.BYTES, (long) (offsets[end] - offsets[first]) * Integer.BYTES);
        return BatchData.of(Selections.take(rows, some, allocator, step.asWorkspace()));
    }
}
