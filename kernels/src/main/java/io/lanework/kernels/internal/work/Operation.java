package io.lanework.kernels.internal.work;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** One public call's use of a workspace. All scratch memory, threads and cancelling go through it. */
public final class Operation implements AutoCloseable {
    /** Fewer rows than this do not repay waking a thread. */
    private static final int ROWS_A_WORKER = 1 << 14;

    /** Never started. No confined segment is accessible by it. */
    private static final Thread STRANGER = new Thread(null, null, "lanework-never-started", 0, false);

    static {
        STRANGER.setContextClassLoader(null);
    }

    private final Resources resources;
    private final Scratch scratch;
    private final Thread caller = Thread.currentThread();
    private volatile boolean failed;

    private Operation(Resources resources) {
        this.resources = resources;
        scratch = new Scratch(resources.pool);
    }

    public static Operation begin(Workspace workspace) {
        Resources resources = (Resources) Objects.requireNonNull(workspace, "workspace");
        if (resources.pool != null) {
            resources.pool.checkOpen();
        }
        return new Operation(resources);
    }

    /** Returns native memory with arbitrary contents that starts on a cache line, and lasts until {@link #close}. */
    public MemorySegment allocate(long bytes) {
        return scratch.allocate(bytes);
    }

    public void release(MemorySegment memory) {
        scratch.release(memory);
    }

    /** Returns a native segment itself, or else a native copy, for kernels that read at random. */
    public MemorySegment nativeInput(MemorySegment segment) {
        return segment.isNative() ? segment : allocate(segment.byteSize()).copyFrom(segment);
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
    public void share(String name, MemorySegment segment) {
        Arguments.readable(name, segment);
        if (threads() > 1 && !segment.isAccessibleBy(STRANGER)) {
            throw new WrongThreadException(name + " is confined to one thread, but the workspace has " + threads()
                    + "; allocate it from Arena.ofShared(), or use a workspace with one thread");
        }
    }

    public int threads() {
        return resources.threads();
    }

    /** The number of workers that {@code rows} rows keep busy. Small caches lower the bar, as they do all others. */
    public int workersFor(long rows) {
        return threads() == 1 ? 1 : Math.clamp(rows / Math.min(ROWS_A_WORKER, caches().level2() / 64), 1, threads());
    }

    public long memoryLimit() {
        return resources.memoryLimit();
    }

    public Caches caches() {
        return resources.caches == null ? Caches.ofHost() : resources.caches;
    }

    /** Throws if the caller has cancelled, or another worker has failed. Cheap enough for every batch. */
    public void checkCancelled() {
        if (caller.isInterrupted()) {
            throw new CancellationException("the calling thread was interrupted");
        }
        if (failed || (resources.cancelled != null && resources.cancelled.getAsBoolean())) {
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
        new Crew(this, tasks, newWorker).run(resources.executor, Math.min(workers, tasks) - 1);
    }

    /** Cuts {@code rows} rows into {@code parts} even stretches, and runs each on a worker of its own. */
    public void forEachStretch(long rows, int parts, Stretch stretch) {
        parallel(parts, parts, () -> part -> stretch.run(part, cut(rows, parts, part), cut(rows, parts, part + 1)));
    }

    /** Shares {@code rows} rows among the workers, and hands each its own in ascending batches. */
    public void shareBatches(long rows, int workers, Step step) {
        if (workers == 1) {
            forEachBatch(0, rows, step);
        } else {
            forEachStretch(rows, workers, (part, from, to) -> forEachBatch(from, to, step));
        }
    }

    /** Hands the rows from {@code from} up to {@code to} to this thread in batches, and notices cancelling between. */
    public void forEachBatch(long from, long to, Step step) {
        for (long row = from; row < to; row += Segments.BATCH) {
            checkCancelled();
            step.run(row, Segments.batch(row, to));
        }
    }

    /** The work on one batch of rows. */
    public interface Step {
        void run(long first, int count);
    }

    /** The work on one of several stretches of rows. */
    public interface Stretch {
        void run(int part, long from, long to);
    }

    /** Where stretch {@code part} starts: on a multiple of 64, so that no two share a word of a bitmap. */
    public static long cut(long rows, int parts, int part) {
        return part == parts ? rows : rows / parts * part & -Long.SIZE;
    }

    void fail() {
        failed = true;
    }

    @Override
    public void close() {
        scratch.releaseAll();
    }
}
