package io.lanework.kernels.internal.exec;

import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.jit.HandOverPolicy;
import io.lanework.kernels.internal.memory.MemoryClaim;
import io.lanework.kernels.internal.memory.ScratchMemory;
import io.lanework.kernels.internal.memory.SpillSpace;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One public call's use of a workspace. It leads to the call's memory, threads and spill files, and closing it frees them. */
public final class Operation implements AutoCloseable {
    /** Stands in where there is no limit to share. */
    private static final MemoryClaim UNLIMITED = new MemoryClaim(true);

    public final ScratchMemory memory;
    public final Workers workers;

    public final MemoryClaim claim;

    /** Whether the claim is its own and ends with it, on the thread that began it. Only under a memory limit. */
    public final boolean isCall;

    public final WorkspaceState workspace;

    private Operation(WorkspaceState workspace, @Nullable Operation parent, @Nullable MemoryClaim own) {
        this.workspace = workspace;
        claim = own != null ? own : parent != null ? parent.claim : UNLIMITED;
        isCall = own != null && !own.isLasting;
        memory = new ScratchMemory(workspace.pool, parent == null ? null : parent.memory.meter(), this);
        workers = new Workers(workspace, parent == null ? null : parent.workers, claim);

        if (isCall) {
            MemoryClaim.setCurrent(claim);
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
        return new Operation(
                state, state.parent, state.parent == null && state.hasLimit() ? new MemoryClaim(lasting) : null);
    }

    /**
     * Runs a call whose need for memory may outgrow its reservation. If it then runs short beside other calls, it starts over with
     * all memory to itself, unless it has {@linkplain #commit committed}.
     */
    public static <T> T restartable(Workspace workspace, Function<Operation, T> call) {
        Operation first = begin(workspace);
        try (first) {
            if (first.isCall) {
                first.claim.mayRestart = true;
            }
            return call.apply(first);
        } catch (MemoryLimitException e) {
            if (!(first.isCall && first.claim.mayRestart && first.claim.hadRivals)) {
                throw e;
            }
        }
        try (Operation alone = begin(workspace)) {
            alone.memory.reserve(Long.MAX_VALUE, true);
            try (Operation step = alone.nested()) {
                return call.apply(step);
            }
        }
    }

    /** Tells that the caller is about to see output, so that the call must not start over. */
    public void commit() {
        if (claim.mayRestart) {
            claim.mayRestart = false;
        }
    }

    /** Begins a step of this operation. It is cancelled and metered with it, but its memory is free once it is closed. */
    public Operation nested() {
        return new Operation(workspace, this, null);
    }

    /** As {@link #nested}, for the share of one worker, which hands no work to other threads. */
    public Operation nestedSerial() {
        return new Operation(workspace.onOneThread(), this, null);
    }

    /** As {@link #nested}, for a step of a lasting operation that makes a reservation of its own. This thread must close it. */
    public Operation nestedCall() {
        return new Operation(workspace, this, workspace.hasLimit() ? new MemoryClaim(false) : null);
    }

    /** Returns a workspace whose operations are {@linkplain #nested nested} in this one. */
    public Workspace asWorkspace() {
        return workspace.within(this);
    }

    /** Makes this thread the caller of an operation that outlives one call, and forgets an earlier call's failure. */
    public void resume() {
        workers.cancellation.reset();
    }

    public SpillSpace spill() {
        return new SpillSpace(workspace.settings.spillDirectory(), this);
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
        if (isCall && workspace.pool != null && workspace.pool.budget != null) {
            workspace.pool.budget.leave(claim);
            MemoryClaim.setCurrent(claim.outer);
        }
    }
}
