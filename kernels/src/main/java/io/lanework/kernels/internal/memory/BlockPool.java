package io.lanework.kernels.internal.memory;

import io.lanework.kernels.Allocator;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of one workspace: lends blocks to operations, and keeps them for the next. */
public final class BlockPool {
    /** This much may be kept however little is used, so that small calls of changing sizes find their blocks. */
    private static final long ALWAYS_KEPT = 2 << 20;

    private static final long SMALL_BLOCK = 256 << 10;

    /** Null if there is no limit. */
    public final @Nullable MemoryBudget budget;

    private final long limit;
    private final @Nullable Allocator allocator;

    /** Longest unused first. */
    private final List<Block> idle = new ArrayList<>();

    private long held;
    private long peakHeld;
    private long lent;
    private long peakLent;
    private boolean closed;

    public BlockPool(long limit, @Nullable Allocator allocator) {
        this.limit = limit;
        budget = limit == Long.MAX_VALUE ? null : new MemoryBudget(limit);
        this.allocator = allocator;
    }

    /** May wait for other calls, and meanwhile runs {@code checkCancelled}. */
    Block take(long bytes, MemoryClaim claim, Runnable checkCancelled) {
        long cost = allocator == null ? bytes : bytes + Block.ALIGNMENT;
        checkOpen();
        if (budget != null) {
            budget.charge(claim, cost, checkCancelled);
        }
        Block kept = reuseOrMakeRoom(cost, claim);
        if (kept != null) {
            return kept;
        }
        try {
            return allocate(bytes); // outside the lock, since zeroing takes long
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                held -= cost;
                endLoan(cost, claim);
            }
            throw e;
        }
    }

    private Block allocate(long bytes) {
        if (allocator != null) {
            return Block.allocate(bytes, allocator);
        }
        // Those are rounded up to a power of two, which a limit would not see.
        boolean isCollected = budget == null ? bytes <= SMALL_BLOCK : bytes == ScratchMemory.SLAB;
        return isCollected ? CollectedBlocks.FOR_POOLS.allocate(bytes) : Block.allocate(bytes, Arena.ofShared());
    }

    private synchronized @Nullable Block reuseOrMakeRoom(long bytes, MemoryClaim claim) {
        int best = -1;
        for (int i = 0; i < idle.size(); i++) {
            long size = idle.get(i).cost();
            if (size >= bytes
                    && size - bytes <= bytes / 8
                    && (best < 0 || size < idle.get(best).cost())) {
                best = i;
            }
        }
        boolean reuses = best >= 0
                && (budget == null || budget.tryCharge(claim, idle.get(best).cost() - bytes));
        Block block = reuses ? idle.remove(best) : null;
        lent += block == null ? bytes : block.cost();
        peakLent = Math.max(peakLent, lent);
        if (block == null) {
            // Calls of ever new sizes must not pile up blocks.
            shrinkTo(Math.min(limit, Math.max(ALWAYS_KEPT, 2 * peakLent)) - bytes);
            held += bytes;
            peakHeld = Math.max(peakHeld, held);
        }
        return block;
    }

    synchronized void giveBack(Block block, MemoryClaim claim) {
        endLoan(block.cost(), claim);
        idle.add(block);
        if (closed) {
            shrinkTo(0);
        }
    }

    private void endLoan(long cost, MemoryClaim claim) {
        lent -= cost;
        if (budget != null) {
            budget.refund(claim, cost);
        }
    }

    private void shrinkTo(long bytes) {
        while (held > bytes && !idle.isEmpty()) {
            Block block = idle.removeFirst();
            held -= block.cost();
            block.free();
        }
    }

    public synchronized void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the workspace is closed; keep it open for the call");
        }
    }

    public synchronized void close() {
        closed = true;
        shrinkTo(0);
    }

    public synchronized void trim() {
        peakLent = lent;
        shrinkTo(0);
    }

    public synchronized long held() {
        return held;
    }

    public synchronized long peak() {
        return peakHeld;
    }

    boolean hasAllocator() {
        return allocator != null;
    }

    public long limit() {
        return limit;
    }
}
