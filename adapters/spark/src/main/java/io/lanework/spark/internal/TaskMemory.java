package io.lanework.spark.internal;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.memory.Block;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for the native blocks of an operator's workspace with Spark. Its requests make the task's other consumers spill.
 *
 * <p>A block that Spark does not grant is given all the same. The operator must look at {@link #isOverdrawn}, and shed memory at the next
 * point where it can.
 */
public final class TaskMemory extends MemoryConsumer implements Allocator, AutoCloseable {
    /** A spilling operator reads and writes through buffers of about this size for each column. */
    private static final long BYTES_PER_COLUMN = 128 << 10;

    /** An operator copies each batch, so one takes at most this fraction of the limit. */
    private static final int BATCHES_IN_LIMIT = 64;

    private final Map<Long, Block> blocks = new HashMap<>();
    private final Workspace workspace;
    private long limit = Long.MAX_VALUE;
    private long blockBytes;
    private long grantedBytes;

    /** The running task closes it when it ends. */
    public static TaskMemory of(TaskContext context, Workspace.Builder settings) {
        TaskMemory memory = new TaskMemory(context, settings);
        context.addTaskCompletionListener((TaskCompletionListener) _ -> memory.close());
        return memory;
    }

    /** Memory for an operator that spills to Spark's local directories. Its limit is what the task's other operators have left of the budget. */
    public static TaskMemory spilling(TaskContext context, long memoryPerTask, int columns) {
        long left = memoryPerTask - context.taskMemoryManager().getMemoryConsumptionForThisTask();
        long limit = Math.max(left, Settings.MIN_MEMORY + BYTES_PER_COLUMN * columns);
        File[] directories = SparkEnv.get().blockManager().diskBlockManager().localDirs();
        Path directory = directories[(int) (context.taskAttemptId() % directories.length)].toPath();
        TaskMemory memory = of(context, Workspace.builder().memoryLimit(limit).spillDirectory(directory));
        memory.limit = limit;
        return memory;
    }

    /** Runs a call that is cancelled when the running task is killed, and then ends the task as Spark expects. */
    public static <T extends @Nullable Object> T killable(Supplier<T> call) {
        try {
            return call.get();
        } catch (CancellationException e) {
            TaskContext.get().killTaskIfInterrupted();
            throw e;
        }
    }

    private TaskMemory(TaskContext context, Workspace.Builder settings) {
        super(context.taskMemoryManager(), context.taskMemoryManager().getTungstenMemoryMode());
        workspace = settings.allocator(this).build();
    }

    /** Takes its blocks from here. */
    public Workspace workspace() {
        return workspace;
    }

    /** The most that one batch should take. */
    public long batchBytes() {
        return limit / BATCHES_IN_LIMIT;
    }

    public synchronized boolean isOverdrawn() {
        return grantedBytes < blockBytes;
    }

    /** Gives back what Spark has not granted, as far as the workspace can. */
    public void shedOverdraft() {
        if (isOverdrawn()) {
            workspace.trim();
        }
        if (isOverdrawn()) {
            workspace.spill(Long.MAX_VALUE);
        }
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
