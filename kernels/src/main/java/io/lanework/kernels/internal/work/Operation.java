package io.lanework.kernels.internal.work;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.HandOverPolicy;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** One public call's use of a workspace. All scratch memory, threads and cancelling go through it. */
public final class Operation implements AutoCloseable {
    /** Fewer rows than this do not repay waking a thread. */
    private static final int ROWS_PER_WORKER = 1 << 14;

    private static final int BYTES_PER_COPY = 1 << 22;

    /** Never started. No confined segment is accessible by it. */
    private static final Thread STRANGER = new Thread(null, null, "lanework-never-started", 0, false);

    static {
        STRANGER.setContextClassLoader(null);
    }

    private final WorkspaceState resources;
    private final ScratchMemory scratch;
    private final Call call;

    /** What an operation shares with those nested in it. */
    private static final class Call {
        final MemoryMeter meter = new MemoryMeter();
        volatile Thread caller = Thread.currentThread();
        volatile boolean failed;
    }

    private Operation(WorkspaceState resources, Call call) {
        this.resources = resources;
        this.call = call;
        scratch = new ScratchMemory(resources.pool, call.meter);
    }

    public static Operation begin(Workspace workspace) {
        WorkspaceState resources = (WorkspaceState) Objects.requireNonNull(workspace, "workspace");
        if (resources.pool != null) {
            resources.pool.checkOpen();
        }
        return new Operation(resources, resources.parent == null ? new Call() : resources.parent.call);
    }

    /** Begins a step of this operation. It is cancelled and metered with it, but its memory is free once it is closed. */
    public Operation nested() {
        return new Operation(resources, call);
    }

    /** Returns a workspace whose operations are {@linkplain #nested nested} in this one. */
    public Workspace asWorkspace() {
        return resources.within(this);
    }

    /** Makes this thread the caller of an operation that outlives one call, and forgets an earlier call's failure. */
    public void resume() {
        call.caller = Thread.currentThread();
        call.failed = false;
    }

    /** Returns native memory with arbitrary contents that starts on a cache line, and lasts until {@link #close}. */
    public MemorySegment allocate(long bytes) {
        return scratch.allocate(bytes);
    }

    /** As {@link #allocate}, but a block that would take much of the memory left lies in a file, if there can be one. */
    public MemorySegment allocateOrSpill(long bytes) {
        if (!canSpill() || bytes <= available() / 8) {
            return allocate(bytes);
        }
        try (SpillFile file = newSpillFile()) {
            file.reserve(bytes);
            return file.map();
        }
    }

    public boolean canSpill() {
        return resources.settings.spillDirectory() != null;
    }

    public SpillFile newSpillFile() {
        return new SpillFile(Objects.requireNonNull(resources.settings.spillDirectory()), this);
    }

    void own(Block block) {
        scratch.own(block);
    }

    /** Sets every byte of a segment, and notices cancelling meanwhile. */
    public MemorySegment fill(MemorySegment memory, byte value, int workers) {
        long lines = Math.ceilDiv(memory.byteSize(), Block.ALIGNMENT);
        shareBatches(lines, workers, (first, count) -> {
            long from = first * Block.ALIGNMENT;
            memory.asSlice(from, Math.min((long) count * Block.ALIGNMENT, memory.byteSize() - from))
                    .fill(value);
        });
        return memory;
    }

    /** Copies one segment to the start of another, and notices cancelling meanwhile. Returns the other. */
    public MemorySegment copy(MemorySegment from, MemorySegment to) {
        for (long done = 0; done < from.byteSize(); done += BYTES_PER_COPY) {
            checkCancelled();
            MemorySegment.copy(from, done, to, done, Math.min(BYTES_PER_COPY, from.byteSize() - done));
        }
        return to;
    }

    public void release(MemorySegment memory) {
        scratch.release(memory);
    }

    /** Returns a native segment itself, or else a native copy, for kernels that read at random. */
    public MemorySegment nativeInput(MemorySegment segment) {
        return segment.isNative() ? segment : copy(segment, allocateOrSpill(segment.byteSize()));
    }

    /** Returns a native segment itself, or else a stand-in to write to and then {@link #deliver}. */
    public MemorySegment nativeOutput(MemorySegment segment) {
        return segment.isNative() ? segment : allocate(segment.byteSize());
    }

    public void deliver(MemorySegment standIn, MemorySegment segment) {
        if (!segment.isNative()) {
            segment.copyFrom(standIn);
        }
    }

    /** Checks that all workers can reach a segment. The size does not matter, so that small tests show the fault. */
    public void checkAccessible(String name, MemorySegment segment) {
        Arguments.readable(name, segment);
        if (threads() > 1 && !isShared(segment)) {
            throw new WrongThreadException(name + " is confined to one thread, but the workspace has " + threads()
                    + "; allocate it from Arena.ofShared(), or use a workspace with one thread");
        }
    }

    static boolean isShared(MemorySegment segment) {
        return segment.isAccessibleBy(STRANGER);
    }

    public int threads() {
        return resources.threads();
    }

    /** The number of workers that {@code rows} rows keep busy. Small caches lower the bar, as they do all others. */
    public int workersFor(long rows) {
        return threads() == 1 ? 1 : Math.clamp(rows / Math.min(ROWS_PER_WORKER, caches().level2() / 64), 1, threads());
    }

    public long memoryLimit() {
        return resources.memoryLimit();
    }

    /** The bytes that can still be allocated, unless another operation takes them first. */
    public long available() {
        return resources.pool == null ? Long.MAX_VALUE : resources.pool.available();
    }

    public MemoryMeter meter() {
        return call.meter;
    }

    public CacheSizes caches() {
        CacheSizes given = resources.settings.caches();
        return given == null ? CacheSizes.ofHost() : given;
    }

    /** Throws if the caller has cancelled, or another worker has failed. Cheap enough for every batch. */
    public void checkCancelled() {
        if (call.caller.isInterrupted()) {
            throw new CancellationException("the calling thread was interrupted");
        }
        if (call.failed || (resources.cancelled != null && resources.cancelled.getAsBoolean())) {
            throw new CancellationException("the operation was cancelled");
        }
    }

    /**
     * Runs tasks 0 to {@code tasks - 1} on up to {@code workers} threads, and returns when all are done or one has
     * failed. Tasks start in order.
     *
     * @param newWorker called once on each thread that gets a task, for what runs that thread's tasks
     */
    public void parallel(int workers, int tasks, Supplier<IntConsumer> newWorker) {
        new TaskGroup(this, tasks, newWorker).run(resources.settings.executor(), Math.min(workers, tasks) - 1);
    }

    /** Cuts {@code rows} rows into {@code parts} even chunks, and runs each on a worker of its own. */
    public void forEachChunk(long rows, int parts, ChunkTask chunk) {
        parallel(
                parts,
                parts,
                () -> part -> chunk.run(part, chunkStart(rows, parts, part), chunkStart(rows, parts, part + 1)));
    }

    /** Shares {@code rows} rows among the workers, and hands each its own in ascending batches. */
    public void shareBatches(long rows, int workers, BatchTask step) {
        if (workers == 1) {
            forEachBatch(0, rows, step);
        } else {
            forEachChunk(rows, workers, (part, from, to) -> forEachBatch(from, to, step));
        }
    }

    /** Hands the rows from {@code from} up to {@code to} to this thread in batches, and notices cancelling between. */
    public void forEachBatch(long from, long to, BatchTask step) {
        for (long row = from; row < to; row += Segments.BATCH) {
            checkCancelled();
            step.run(row, Segments.batch(row, to));
        }
    }

    /** The work on one batch of rows. */
    public interface BatchTask {
        void run(long first, int count);
    }

    /** The work on one of several chunks of rows. */
    public interface ChunkTask {
        void run(int part, long from, long to);
    }

    /** Where chunk {@code part} starts: on a multiple of 64, so that no two share a word of a bitmap. */
    public static long chunkStart(long rows, int parts, int part) {
        return part == parts ? rows : rows / parts * part & -Long.SIZE;
    }

    void fail() {
        call.failed = true;
    }

    @Override
    public void close() {
        HandOverPolicy.endBatch();
        scratch.releaseAll();
    }
}
