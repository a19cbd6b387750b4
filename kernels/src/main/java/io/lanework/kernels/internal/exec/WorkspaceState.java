package io.lanework.kernels.internal.exec;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.memory.BlockPool;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Workspace}: a pool of memory, an executor and settings. Kernels reach it through an {@link Operation}. */
public final class WorkspaceState implements Workspace {
    public static final WorkspaceState TEMPORARY =
            new WorkspaceState(null, new Settings(Runnable::run, 1, null, null, false));

    /** What a workspace was built with. Null {@code caches} stand for the host's. */
    public record Settings(
            Executor executor,
            int threads,
            @Nullable CacheSizes caches,
            @Nullable Path spillDirectory,
            boolean overflowsToFiles) {}

    /** Null where memory is temporary. */
    public final @Nullable BlockPool pool;

    final Settings settings;

    /** Null except in a view. */
    final @Nullable BooleanSupplier cancelled;

    /** In a view, the operation that all others are nested in. */
    final @Nullable Operation parent;

    /** In an adapter's view, where collected results go. */
    public final @Nullable SegmentAllocator results;

    public WorkspaceState(@Nullable BlockPool pool, Settings settings) {
        this(pool, settings, null, null, null);
    }

    private WorkspaceState(
            @Nullable BlockPool pool,
            Settings settings,
            @Nullable BooleanSupplier cancelled,
            @Nullable Operation parent,
            @Nullable SegmentAllocator results) {
        this.pool = pool;
        this.settings = settings;
        this.cancelled = cancelled;
        this.parent = parent;
        this.results = results;
    }

    @Override
    public Workspace cancelledWhen(BooleanSupplier also) {
        Objects.requireNonNull(also, "cancelled");
        BooleanSupplier before = cancelled;
        BooleanSupplier either = before == null ? also : () -> before.getAsBoolean() || also.getAsBoolean();
        return new WorkspaceState(pool, settings, either, parent, results);
    }

    /** Returns a view whose operations write no file. */
    public Workspace withoutSpilling() {
        return with(new Settings(settings.executor, settings.threads, settings.caches, null, false));
    }

    /** Returns a view whose operations never lack memory: a block that would take much of what is left is a mapped file. */
    public Workspace overflowingToFiles() {
        return with(new Settings(settings.executor, settings.threads, settings.caches, settings.spillDirectory, true));
    }

    /** Returns a view whose operators write their results into native memory of the host's, which they never free. */
    public Workspace collectingInto(SegmentAllocator allocator) {
        return new WorkspaceState(pool, settings, cancelled, parent, allocator);
    }

    public boolean maySpill() {
        return settings.spillDirectory != null;
    }

    public boolean overflowsToFiles() {
        return settings.overflowsToFiles;
    }

    WorkspaceState onOneThread() {
        return with(new Settings(Runnable::run, 1, settings.caches, settings.spillDirectory, overflowsToFiles()));
    }

    private WorkspaceState with(Settings others) {
        return new WorkspaceState(pool, others, cancelled, parent, results);
    }

    Workspace within(Operation operation) {
        return new WorkspaceState(pool, settings, cancelled, operation, null);
    }

    /** As {@link Workers#checkAccessible}. */
    public void checkAccessible(String name, MemorySegment segment) {
        Arguments.readable(name, segment);
        if (threads() > 1 && !Workers.isShared(segment)) {
            throw new WrongThreadException(name + " is confined to one thread, but the workspace has " + threads()
                    + "; allocate it from Arena.ofShared(), or use a workspace with one thread");
        }
    }

    /** The state of a workspace that a call may begin on. */
    public static WorkspaceState open(Workspace workspace) {
        WorkspaceState state = (WorkspaceState) Objects.requireNonNull(workspace, "workspace");
        if (state.pool != null) {
            state.pool.checkOpen();
        }
        return state;
    }

    /** For a call so short that it begins no {@link Operation}. */
    public void checkCancelled() {
        if (parent != null) {
            parent.checkCancelled();
        }
        Cancellation.check(Thread.currentThread(), false, cancelled);
    }

    boolean hasLimit() {
        return pool != null && pool.budget != null;
    }

    public boolean isTemporary() {
        return pool == null;
    }

    @Override
    public int threads() {
        return settings.threads;
    }

    @Override
    public long currentBytes() {
        return pool == null ? 0 : pool.held();
    }

    @Override
    public long peakBytes() {
        return pool == null ? 0 : pool.peak();
    }

    CacheSizes caches() {
        return settings.caches != null ? settings.caches : CacheSizes.ofHost();
    }

    @Override
    public void trim() {
        if (pool != null) {
            pool.trim();
        }
    }

    @Override
    public long spill(long bytes) {
        Arguments.inRange("bytes", bytes, 0, Long.MAX_VALUE);
        if (pool == null) {
            return 0;
        }
        long freed = pool.trim();
        pool.spill(bytes - freed, this::checkCancelled);
        return freed + pool.trim();
    }

    @Override
    public void close() {
        if (cancelled == null && pool != null) {
            pool.close();
        }
    }

    @Override
    public String toString() {
        String limit = pool == null || pool.limit() == Long.MAX_VALUE ? "none" : Long.toString(pool.limit());
        return "Workspace[threads=" + threads() + ", currentBytes=" + currentBytes() + ", peakBytes=" + peakBytes()
                + ", memoryLimit=" + limit + "]";
    }
}
