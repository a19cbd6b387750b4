package io.lanework.sort.internal.table;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.Block;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/** One block for the columns of one task after another. Tasks differ in size, so blocks of their own could seldom be used again. */
final class PieceMemory {
    private final MemorySegment block;

    PieceMemory(long bytes, Operation owner) {
        block = owner.memory.allocate(bytes);
    }

    /** The bytes of a row of flat columns, judged by some that start at {@code first}. It is at least 1. */
    static long rowBytes(BatchData rows, int first) {
        int count = Segments.batch(first, rows.size());
        return rows.slice(first, count).usedBytes() / Math.max(count, 1) + 1;
    }

    /** Starts a task, whose columns take the place of the last one's. What the block has no room for lasts as long as the step. */
    LongFunction<MemorySegment> begin(Operation step) {
        long[] used = {0};
        return bytes -> {
            if (bytes > block.byteSize() - used[0]) {
                return step.spill().allocate(bytes);
            }
            MemorySegment memory = block.asSlice(used[0], bytes);
            used[0] = Math.min(block.byteSize(), (used[0] + bytes + Block.ALIGNMENT - 1) & -Block.ALIGNMENT);
            return memory;
        };
    }
}
