package io.lanework.spark.internal;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.unsafe.memory.MemoryBlock;

/**
 * Accounts for a join's memory with Spark: pages for its rows, and native blocks for its table. Like Spark's own hash table it
 * cannot spill, but its requests make the task's other consumers do so.
 */
final class TaskMemory extends MemoryConsumer implements Allocator, AutoCloseable {
    /** Larger than a batch's scratch, so a block of this size is for a table that grows. */
    private static final long TABLE_BLOCK_BYTES = 1 << 20;

    private final Map<Long, Arena> blocks = new HashMap<>();
    private final Workspace workspace;

    TaskMemory(TaskContext context) {
        // Pages are as large as they are asked for.
        super(context.taskMemoryManager(), 1, context.taskMemoryManager().getTungstenMemoryMode());
        workspace = Workspace.builder().allocator(this).build();
    }

    /** Takes its blocks from here. */
    Workspace workspace() {
        return workspace;
    }

    /** The size of the pages that Spark's own operators take. */
    long sparkPageBytes() {
        return taskMemoryManager.pageSizeBytes();
    }

    MemoryBlock page(long bytes) {
        return allocatePage(bytes);
    }

    void free(MemoryBlock page) {
        freePage(page);
    }

    @Override
    public MemorySegment allocate(long bytes) {
        if (bytes >= TABLE_BLOCK_BYTES) {
            workspace.trim(); // the blocks that the table has outgrown go first
        }
        long granted = acquireMemory(bytes);
        try {
            if (granted < bytes) {
                throw new MemoryLimitException("the join needs " + bytes + " more bytes, but Spark granted this task "
                        + granted + "; raise spark.sql.shuffle.partitions or the executors' memory");
            }
            Arena arena = Arena.ofShared();
            MemorySegment block = arena.allocate(bytes);
            blocks.put(block.address(), arena);
            return block;
        } catch (RuntimeException | Error e) {
            freeMemory(granted);
            throw e;
        }
    }

    @Override
    public void release(MemorySegment block) {
        Objects.requireNonNull(blocks.remove(block.address())).close();
        freeMemory(block.byteSize());
    }

    @Override
    public long spill(long bytes, MemoryConsumer trigger) {
        return 0;
    }

    @Override
    public void close() {
        workspace.close();
    }
}
