package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The native memory that one operation has borrowed from its workspace, until it is released or the operation is closed. */
public final class ScratchMemory {
    /** Small buffers share slabs, because each block of a pool is a shared arena, and closing one stops all threads. */
    static final int SLAB = 1 << 16;

    private static final int SMALL = SLAB / 4;

    /** What an operation that overflows to files leaves for those that cannot. */
    private static final long SPARE = 2 << 20;

    final @Nullable BlockPool pool;
    private final Operation operation;

    // Most calls on one batch need no scratch memory, and so never make these.
    private @Nullable MemoryMeter meter;
    private List<Block> blocks = List.of();

    private MemorySegment slabRest = MemorySegment.NULL;

    /** Changed under the lock, and read without, since an allocation may hold that for long. */
    private volatile long heldBytes;

    public ScratchMemory(@Nullable BlockPool pool, @Nullable MemoryMeter meter, Operation operation) {
        this.pool = pool;
        this.operation = operation;
        this.meter = meter;
    }

    /** Returns memory with arbitrary contents that starts on a cache line. */
    public MemorySegment allocate(long bytes) {
        Inlining.standAlone();
        if (operation.workspace.overflowsToFiles() && bytes > SLAB) {
            return operation.spill().allocate(bytes);
        }
        return allocateInMemory(bytes);
    }

    MemorySegment allocateInMemory(long bytes) {
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        return bytes > SMALL || limit() < 16 * SLAB ? borrow(bytes) : cutFromSlab(bytes);
    }

    private synchronized MemorySegment cutFromSlab(long bytes) {
        long lines = (bytes + Block.ALIGNMENT - 1) & -Block.ALIGNMENT;
        if (slabRest.byteSize() < lines) {
            slabRest = borrow(SLAB);
        }
        MemorySegment memory = slabRest.asSlice(0, bytes);
        slabRest = slabRest.asSlice(lines);
        return memory;
    }

    private MemorySegment borrow(long bytes) {
        if (operation.workspace.overflowsToFiles() && available() - bytes < Math.min(limit() / 2, SPARE)) {
            return operation.spill().map(bytes);
        }
        Block block = pool == null
                ? CollectedBlocks.FOR_CALLS.allocate(bytes)
                : pool.take(bytes, operation.reservation, operation::checkCancelled);
        own(block);
        return block.memory().asSlice(0, bytes);
    }

    synchronized void own(Block block) {
        blocks = blocks.isEmpty() ? new ArrayList<>() : blocks;
        blocks.add(block);
        count(block.cost());
    }

    /** Gives back what {@link #allocate} returned. Small buffers stay until the end. */
    public synchronized void release(MemorySegment memory) {
        if (memory.byteSize() > SMALL) {
            int index = blocks.size() - 1;
            while (blocks.get(index).memory().address() != memory.address()) {
                index--;
            }
            giveBack(blocks.remove(index));
        }
    }

    /** Whether only the library can free this memory, which is not so if a host's allocator supplies it. */
    public boolean isOwn() {
        return pool == null || !pool.hasAllocator();
    }

    public long limit() {
        return pool == null ? Long.MAX_VALUE : pool.limit();
    }

    /** The bytes that can still be allocated. Beyond the call's reservation, another may take them first. */
    public long available() {
        MemoryBudget budget = budget();
        return budget == null ? Long.MAX_VALUE : budget.available(operation.reservation);
    }

    /** As {@link #available}, but with the memory that running calls will give back. */
    public long obtainable() {
        MemoryBudget budget = budget();
        return budget == null ? Long.MAX_VALUE : budget.obtainable(operation.reservation);
    }

    /**
     * Sets aside the memory that a call counts on, before it allocates any; small buffers are allowed for. If other calls have it, this one waits its turn. A step
     * lives on the reservation of its call, and makes none.
     */
    public void reserve(long bytes) {
        MemoryBudget budget = budget();
        if (budget != null && operation.isCall) {
            long slabs = 2L * SLAB * operation.workers.countFor(bytes / Long.BYTES);
            budget.reserve(operation.reservation, bytes + slabs, operation::checkCancelled);
        }
    }

    /** Gives up the part of a reservation that has proved needless. */
    public void reserveAtMost(long bytes) {
        MemoryBudget budget = budget();
        if (budget != null && operation.isCall) {
            budget.reserveAtMost(operation.reservation, bytes);
        }
    }

    private @Nullable MemoryBudget budget() {
        return pool == null ? null : pool.budget;
    }

    public synchronized MemoryMeter meter() {
        meter = meter == null ? new MemoryMeter() : meter;
        return meter;
    }

    public synchronized void releaseAll() {
        Inlining.standAlone();
        while (!blocks.isEmpty()) {
            giveBack(blocks.removeLast());
        }
        slabRest = MemorySegment.NULL;
    }

    /** The bytes of this operation alone, without those nested in it. */
    public long heldBytes() {
        return heldBytes;
    }

    private synchronized void count(long bytes) {
        heldBytes += bytes;
        meter().add(bytes);
    }

    private void giveBack(Block block) {
        count(-block.cost());
        if (pool == null || block.cost() == 0) { // a mapped file costs nothing, and is not the pool's
            block.free();
        } else {
            pool.giveBack(block, operation.reservation);
        }
    }
}
