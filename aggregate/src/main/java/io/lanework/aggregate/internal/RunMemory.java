package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.select.Concatenation;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.List;

/** Memory that is handed out in order and freed at once. It comes in growing blocks, each scratch memory or else a spill file, so that half of a limit stays free for the tables. */
final class RunMemory implements SegmentAllocator, AutoCloseable {
    private static final long MIN_BLOCK = 1 << 15;
    private static final long MAX_BLOCK = 1 << 25;

    private final Operation owner;
    private MemorySegment rest = MemorySegment.NULL;
    private long bytes;

    RunMemory(Operation operation) {
        owner = operation.nested();
    }

    @Override
    public synchronized MemorySegment allocate(long byteSize, long alignment) {
        long words = (byteSize + Long.BYTES - 1) & -Long.BYTES;
        if (words > rest.byteSize()) {
            long block = Math.max(words, Math.clamp(Long.highestOneBit(bytes / 2), MIN_BLOCK, MAX_BLOCK));
            boolean isShort = owner.spill().isAllowed() && owner.memory.available() < owner.memory.limit() / 2;
            rest = isShort ? owner.spill().allocateInFile(block) : owner.spill().allocate(block);
        }
        MemorySegment memory = rest.asSlice(0, byteSize);
        rest = rest.asSlice(words);
        bytes += words;
        return memory;
    }

    synchronized long bytes() {
        return bytes;
    }

    /** Copies the columns of a table. */
    List<ColumnData> copy(List<ColumnData> columns, Operation step) {
        return columns.stream()
                .map(column -> Concatenation.of(List.of(column), this::allocate, step))
                .toList();
    }

    @Override
    public void close() {
        owner.close();
    }
}
