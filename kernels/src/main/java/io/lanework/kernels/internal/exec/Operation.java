package io.lanework.kernels.internal.exec;

import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.jit.HandOverPolicy;
import io.lanework.kernels.internal.memory.Reservation;
import io.lanework.kernels.internal.memory.ScratchMemory;
import io.lanework.kernels.internal.memory.SpillSpace;
import org.jspecify.annotations.Nullable;

/** One public call's use of a workspace. It leads to the call's memory, threads and spill files, and closing it frees them. */
public final class Operation implements AutoCloseable {
    /** Stands in where there is no limit to share. */
    private static final Reservation UNLIMITED = new Reservation(true);

    public final ScratchMemory memory;
    public final Workers workers;

    public final Reservation reservation;

    /** Whether the reservation is its own and ends with it, on the thread that began it. Only under a memory limit. */
    public final boolean isCall;

    public final WorkspaceState workspace;
    private final boolean isLasting;

    private Operation(WorkspaceState workspace, @Nullable Operation parent, boolean isLasting) {
        this.workspace = workspace;
        this.isLasting = isLasting;
        reservation =
                parent != null ? parent.reservation : workspace.hasLimit() ? new Reservation(isLasting) : UNLIMITED;
        isCall = parent == null && !reservation.isLasting;
        memory = new ScratchMemory(workspace.pool, parent == null ? null : parent.memory.meter(), this);
        workers = new Workers(workspace, parent == null ? null : parent.workers);

        if (isCall) {
            Reservation.switchTo(reservation);
        }
    }

    /** Begins a call, which this thread must close. */
    public static Operation begin(Workspace workspace) {
        return begin(workspace, false);
    }

    /** Begins an operation that outlives the call, such as that of a table. Any thread may close it. */
    public static Operation beginLasting(Workspace workspace) {
        return begin(workspace, true);
    }

    private static Operation begin(Workspace workspace, boolean lasting) {
        WorkspaceState state = WorkspaceState.open(workspace);
        return new Operation(state, state.parent, lasting && state.parent == null);
    }

    /** Begins a step of this operation. It is cancelled and metered with it, but its memory is free once it is closed. */
    public Operation nested() {
        return new Operation(workspace, this, isLasting);
    }

    /** As {@link #nested}, for the share of one worker, which hands no work to other threads. */
    public Operation nestedSerial() {
        return new Operation(workspace.onOneThread(), this, isLasting);
    }

    /** Returns a workspace whose operations are {@linkplain #nested nested} in this one. */
    public Workspace asWorkspace() {
        return workspace.within(this);
    }

    /** Makes this thread the caller of an operation that outlives one call, and forgets an earlier call's failure. Any other stays as it is. */
    public void resume() {
        if (isLasting) {
            workers.cancellation.reset();
        }
    }

    public SpillSpace spill() {
        return new SpillSpace(workspace.settings.spillDirectory(), this);
    }

    public CacheSizes caches() {
        return workspace.caches();
    }

    /** Throws if the caller has cancelled, or another worker has failed. Cheap enough for every batch. */
    public void checkCancelled() {
        if (reservation.isWatched) {
            reservation.batches++;
        }
        workers.checkCancelled();
    }

    @Override
    public void close() {
        HandOverPolicy.endBatch();
        memory.releaseAll();
        if (isCall && workspace.pool != null && workspace.pool.budget != null) {
            workspace.pool.budget.leave(reservation);
            Reservation.switchTo(reservation.outer);
        }
    }
}
