package io.lanework.kernels.internal.work;

import io.lanework.kernels.Workspace;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a {@link Workspace} holds. Kernels reach it through an {@link Operation}. */
public final class Resources implements Workspace {
    public static final Resources TEMPORARY = new Resources(null, Runnable::run, 1, null);

    /** Null where memory is temporary. */
    final @Nullable BlockPool pool;

    final Executor executor;
    final @Nullable Caches caches;

    /** Null except in a view. */
    final @Nullable BooleanSupplier cancelled;

    private final int threads;

    public Resources(@Nullable BlockPool pool, Executor executor, int threads, @Nullable Caches caches) {
        this(pool, executor, threads, caches, null);
    }

    private Resources(
            @Nullable BlockPool pool,
            Executor executor,
            int threads,
            @Nullable Caches caches,
            @Nullable BooleanSupplier cancelled) {
        this.pool = pool;
        this.executor = executor;
        this.threads = threads;
        this.caches = caches;
        this.cancelled = cancelled;
    }

    @Override
    public Workspace cancelledWhen(BooleanSupplier also) {
        Objects.requireNonNull(also, "cancelled");
        BooleanSupplier before = cancelled;
        BooleanSupplier either = before == null ? also : () -> before.getAsBoolean() || also.getAsBoolean();
        return new Resources(pool, executor, threads, caches, either);
    }

    @Override
    public int threads() {
        return threads;
    }

    @Override
    public long currentBytes() {
        return pool == null ? 0 : pool.held();
    }

    @Override
    public long peakBytes() {
        return pool == null ? 0 : pool.peak();
    }

    long memoryLimit() {
        return pool == null ? Long.MAX_VALUE : pool.limit();
    }

    @Override
    public void close() {
        if (pool != null && cancelled == null) {
            pool.close();
        }
    }

    @Override
    public String toString() {
        String limit = memoryLimit() == Long.MAX_VALUE ? "none" : Long.toString(memoryLimit());
        return "Workspace[threads=" + threads + ", currentBytes=" + currentBytes() + ", peakBytes=" + peakBytes()
                + ", memoryLimit=" + limit + "]";
    }
}
