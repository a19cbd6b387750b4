package io.lanework.spark.internal;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.memory.Block;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Accounts for the native blocks of an operator's workspace with Spark. Its requests make the task's other consumers spill.
 *
 * <p>A block that Spark does not grant is given all the same. The operator must look at {@link #isOverdrawn}, and shed memory at the next
 * point where it can.
 */
public final class TaskMemory extends MemoryConsumer implements Allocator, AutoCloseable {
    private final Map<Long, Block> blocks = new HashMap<>();
    private final Workspace workspace;
    private long blockBytes;
    private long grantedBytes;

    /** The running task closes it when it ends. */
    public static TaskMemory of(TaskContext context, Workspace.Builder settings) {
        TaskMemory memory = new TaskMemory(context, settings);
        context.addTaskCompletionListener((TaskCompletionListener) _ -> memory.close());
        return memory;
    }

    private TaskMemory(TaskContext context, Workspace.Builder settings) {
        super(context.taskMemoryManager(), context.taskMemoryManager().getTungstenMemoryMode());
        workspace = settings.allocator(this).build();
    }

    /** Takes its blocks from here. */
    public Workspace workspace() {
        return workspace;
    }

    /** The size of the pages that Spark's own operators take. */
    public long sparkPageBytes() {
        return taskMemoryManager.pageSizeBytes();
    }

    public synchronized boolean isOverdrawn() {
        return grantedBytes < blockBytes;
    }

    /** Whether Spark would grant so much more now. */
    public boolean hasRoomFor(long bytes) {
        long granted = bytes == 0 ? 0 : acquireMemory(bytes);
        freeMemory(granted);
        return granted == bytes;
    }

    @Override
    public MemorySegment allocate(long bytes) {
        long granted = acquireMemory(bytes);
        try {
            return own(Block.allocate(bytes, Arena.ofShared()), granted);
        } catch (RuntimeException | Error e) {
            freeMemory(granted);
            throw e;
        }
    }

    private synchronized MemorySegment own(Block block, long granted) {
        blocks.put(block.memory().address(), block);
        blockBytes += block.cost();
        grantedBytes += granted;
        return block.memory();
    }

    @Override
    public void release(MemorySegment block) {
        freeMemory(disown(block));
    }

    /** Returns the grant that is no longer needed. */
    private synchronized long disown(MemorySegment block) {
        Objects.requireNonNull(blocks.remove(block.address())).free();
        blockBytes -= block.byteSize();
        long surplus = Math.max(0, grantedBytes - blockBytes);
        grantedBytes -= surplus;
        return surplus;
    }

    /** Another consumer of the task lacks memory, or this one does. A table that is being probed cannot go to disk, but one that is being built can. */
    @Override
    public long spill(long bytes, MemoryConsumer trigger) {
        long before = getUsed();
        workspace.spill(bytes);
        return before - getUsed();
    }

    @Override
    public void close() {
        workspace.close();
    }
}
