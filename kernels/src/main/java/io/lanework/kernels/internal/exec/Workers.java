package io.lanework.kernels.internal.exec;

import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.Block;
import java.lang.foreign.MemorySegment;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation's threads, and the loops that share rows among them. Each loop notices cancelling between two batches. */
public final class Workers {
    /** Fewer rows than this do not repay waking a thread. */
    private static final int ROWS_PER_WORKER = 1 << 14;

    /** With less, the workers' small buffers would leave too little of a limit for their tables and runs. */
    private static final int BYTES_PER_WORKER = 1 << 20;

    private static final int BYTES_PER_COPY = 1 << 22;

    /** Never started. No confined segment is accessible by it. */
    private static final Thread STRANGER = new Thread(null, null, "lanework-never-started", 0, false);

    static {
        STRANGER.setContextClassLoader(null);
    }

    /** The work on one batch of rows. */
    public interface BatchTask {
        void run(long first, int count);
    }

    /** The work on one chunk: the consecutive rows that fall to one worker. */
    public interface ChunkTask {
        void run(int part, long from, long to);
    }

    private final WorkspaceState workspace;
    final Cancellation cancellation;

    /** That of the caller's columns, some of which a callback may close or refill. */
    private @Nullable Lifetime inputs;

    Workers(WorkspaceState workspace, @Nullable Workers parent) {
        this.workspace = workspace;
        cancellation = parent == null ? new Cancellation() : parent.cancellation;
        inputs = parent == null ? null : parent.inputs;
    }

    /** Makes the workers stop once an input's time is over. It comes before they start. */
    public void watch(@Nullable Lifetime input) {
        inputs = Lifetime.both(inputs, input);
    }

    public boolean isWatching() {
        return inputs != null;
    }

    public int threads() {
        return workspace.threads();
    }

    /** The number of workers that {@code rows} rows keep busy, and that a limit has room for. Small caches lower the bar, as they do all others. */
    public int countFor(long rows) {
        return threads() == 1
                ? 1
                : Math.clamp(rows / Math.min(ROWS_PER_WORKER, workspace.caches().level2() / 64), 1, affordable());
    }

    /** The threads that may work at once under the limit. */
    public int affordable() {
        return workspace.pool == null ? threads() : Math.clamp(workspace.pool.limit() / BYTES_PER_WORKER, 1, threads());
    }

    /** Checks that all workers can reach a segment. The size does not matter, so that small tests show the fault. */
    public void checkAccessible(String name, MemorySegment segment) {
        workspace.checkAccessible(name, segment);
    }

    public static boolean isShared(MemorySegment segment) {
        return segment.isAccessibleBy(STRANGER);
    }

    void checkCancelled() {
        cancellation.check(workspace.cancelled);
        if (inputs != null) {
            inputs.check();
        }
    }

    /**
     * Runs tasks 0 to {@code tasks - 1} on up to {@code workers} threads, and returns when all are done or one has failed. Tasks
     * start in order.
     *
     * @param newWorker called once on each thread that gets a task, for what runs that thread's tasks
     */
    public void parallel(int workers, int tasks, Supplier<IntConsumer> newWorker) {
        new TaskGroup(this, Math.min(workers, tasks), tasks, newWorker).runWith(workspace.settings.executor());
    }

    /** Cuts {@code rows} rows into {@code parts} even chunks, and runs each on a worker of its own. */
    public void forEachChunk(long rows, int parts, ChunkTask task) {
        if (parts == 1) {
            checkCancelled();
            task.run(0, 0, rows);
        } else {
            parallel(
                    parts,
                    parts,
                    () -> part -> task.run(part, chunkStart(rows, parts, part), chunkStart(rows, parts, part + 1)));
        }
    }

    /** Where chunk {@code part} starts: on a multiple of 64, so that no two share a word of a bitmap. */
    public static long chunkStart(long rows, int parts, int part) {
        return part == parts ? rows : (rows / parts * part) & -Long.SIZE;
    }

    /** Shares {@code rows} rows among the workers, and hands each its own in ascending batches. */
    public void shareBatches(long rows, int workers, BatchTask task) {
        forEachChunk(rows, workers, (part, from, to) -> forEachBatch(from, to, task));
    }

    /** Hands the rows from {@code from} up to {@code to} to this thread in batches. */
    public void forEachBatch(long from, long to, BatchTask task) {
        for (long row = from; row < to; row += Segments.BATCH) {
            checkCancelled();
            task.run(row, Segments.batch(row, to));
        }
    }

    /** Sets every byte of a segment, and returns it. */
    public MemorySegment fill(MemorySegment memory, byte value, int workers) {
        shareBatches(Math.ceilDiv(memory.byteSize(), Block.ALIGNMENT), workers, (firstLine, lines) -> {
            long from = firstLine * Block.ALIGNMENT;
            memory.asSlice(from, Math.min((long) lines * Block.ALIGNMENT, memory.byteSize() - from))
                    .fill(value);
        });
        return memory;
    }

    /** Copies one segment to the start of another on this thread, and returns the other. */
    public MemorySegment copy(MemorySegment from, MemorySegment to) {
        copy(from, to, 0);
        return to;
    }

    public void copy(MemorySegment from, MemorySegment to, long byteOffset) {
        for (long done = 0; done < from.byteSize(); done += BYTES_PER_COPY) {
            checkCancelled();
            Segments.copy(from, done, to, byteOffset + done, Math.min(BYTES_PER_COPY, from.byteSize() - done), 1);
        }
    }
}
