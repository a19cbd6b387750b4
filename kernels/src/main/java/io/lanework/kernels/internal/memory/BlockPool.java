package io.lanework.kernels.internal.memory;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.internal.jit.Inlining;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

    final Set<Spillable> spillables = ConcurrentHashMap.newKeySet();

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
    Block take(long bytes, Reservation holder, Runnable checkCancelled) {
        long cost = allocator == null ? bytes : bytes + Block.ALIGNMENT;
        checkOpen();
        if (budget != null) {
            budget.charge(holder, cost, lacking -> spill(lacking, checkCancelled), checkCancelled);
        }
        Block kept = reuseOrMakeRoom(cost, holder);
        if (kept != null) {
            return kept;
        }
        try {
            return allocate(bytes); // outside the lock, since zeroing takes long
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                held -= cost;
                endLoan(cost, holder);
            }
            throw e;
        }
    }

    /** Asks those that hold the most to spill, until so many bytes have come back or all were asked. */
    public void spill(long bytes, Runnable checkCancelled) {
        Set<Spillable> unasked = new HashSet<>(spillables);
        while (bytes > 0 && !unasked.isEmpty()) {
            Spillable largest = Collections.max(unasked, Comparator.comparingLong(Spillable::spillableBytes));
            unasked.remove(largest);
            bytes -= largest.spillableBytes();
            largest.spill(checkCancelled);
            bytes += largest.spillableBytes();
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

    private synchronized @Nullable Block reuseOrMakeRoom(long bytes, Reservation holder) {
        Block block = takeIdle(bytes);
        if (block != null && budget != null && !budget.tryCharge(holder, block.cost() - bytes)) {
            idle.add(block);
            block = null;
        }
        countLoan(block == null ? bytes : block.cost());
        if (block == null) {
            shrinkTo(mostKept() - bytes);
            held += bytes;
            peakHeld = Math.max(peakHeld, held);
        }
        return block;
    }

    /** Takes the smallest idle block that is large enough, and not much larger. */
    private @Nullable Block takeIdle(long bytes) {
        Inlining.standAlone();
        int best = -1;
        for (int i = 0; i < idle.size(); i++) {
            long size = idle.get(i).cost();
            if (size >= bytes
                    && size - bytes <= bytes / 8
                    && (best < 0 || size < idle.get(best).cost())) {
                best = i;
            }
        }
        return best < 0 ? null : idle.remove(best);
    }

    private synchronized void countLoan(long bytes) {
        lent += bytes;
        peakLent = Math.max(peakLent, lent);
    }

    /** Calls of ever new sizes must not pile up blocks. */
    private long mostKept() {
        return Math.min(limit, Math.max(ALWAYS_KEPT, 2 * peakLent));
    }

    synchronized void giveBack(Block block, Reservation holder) {
        endLoan(block.cost(), holder);
        idle.add(block);
        if (closed) {
            shrinkTo(0);
        }
    }

    /** A limit or a host's allocator is for scratch memory alone. */
    boolean lendsToResults() {
        return budget == null && allocator == null;
    }

    /** Lends a block that does not count as held while it is away, and that may outlive this pool. */
    Block lendToResult(long bytes) {
        synchronized (this) {
            Block kept = takeIdle(bytes);
            if (kept != null) {
                held -= kept.cost();
                countLoan(kept.cost());
                return kept;
            }
            shrinkTo(mostKept() - bytes);
        }
        Block block = Block.allocate(bytes, Arena.ofShared());
        countLoan(bytes);
        return block;
    }

    synchronized void takeBackFromResult(Block block) {
        lent -= block.cost();
        held += block.cost();
        idle.add(block);
        shrinkTo(closed ? 0 : mostKept());
        peakHeld = Math.max(peakHeld, held);
    }

    private void endLoan(long cost, Reservation holder) {
        lent -= cost;
        if (budget != null) {
            budget.refund(holder, cost);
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

    /** Returns the bytes freed. */
    public synchronized long trim() {
        long before = held;
        peakLent = lent;
        shrinkTo(0);
        return before - held;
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
