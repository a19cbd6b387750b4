package io.lanework.kernels.internal.work;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.simd.HandOverPolicy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One public call's use of a workspace. It leads to the call's memory, threads and spill files, and closing it frees them. */
public final class Operation implements AutoCloseable {
    public final ScratchMemory memory;
    public final Workers workers;
    public final SpillSpace spill;

    private final WorkspaceState workspace;

    private Operation(WorkspaceState workspace, @Nullable Operation parent) {
        this.workspace = workspace;

        memory = new ScratchMemory(workspace.pool, parent == null ? new MemoryMeter() : parent.memory.meter());
        workers = new Workers(workspace, parent == null ? new Cancellation() : parent.workers.cancellation);
        spill = new SpillSpace(workspace.settings.spillDirectory(), this);
    }

    public static Operation begin(Workspace workspace) {
        WorkspaceState state = (WorkspaceState) Objects.requireNonNull(workspace, "workspace");
        if (state.pool != null) {
            state.pool.checkOpen();
        }
        return new Operation(state, state.parent);
    }

    /** Begins a step of this operation. It is cancelled and metered with it, but its memory is free once it is closed. */
    public Operation nested() {
        return new Operation(workspace, this);
    }

    /** Returns a workspace whose operations are {@linkplain #nested nested} in this one. */
    public Workspace asWorkspace() {
        return workspace.within(this);
    }

    /** Makes this thread the caller of an operation that outlives one call, and forgets an earlier call's failure. */
    public void resume() {
        workers.cancellation.reset();
    }

    public CacheSizes caches() {
        return workspace.caches();
    }

    /** Throws if the caller has cancelled, or another worker has failed. Cheap enough for every batch. */
    public void checkCancelled() {
        workers.checkCancelled();
    }

    @Override
    public void close() {
        HandOverPolicy.endBatch();
        memory.releaseAll();
    }
}
