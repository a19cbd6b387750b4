package io.lanework.kernels.internal.work;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.MemoryLimitException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory of one workspace: lends blocks to operations, keeps them for the next, and enforces the limit. */
public final class BlockPool {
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
        this.allocator = allocator;
    }

    Block take(long bytes) {
        long cost = allocator == null ? bytes : bytes + Block.ALIGNMENT;
        Block kept = reuseOrReserve(cost);
        if (kept != null) {
            return kept;
        }
        try {
            // Outside the lock: zeroing takes long.
            return allocator == null ? Block.allocate(bytes, Arena.ofShared()) : Block.allocate(bytes, allocator);
        } catch (RuntimeException | Error e) {
            synchronized (this) {
                held -= cost;
                lent -= cost;
            }
            throw e;
        }
    }

    private synchronized @Nullable Block reuseOrReserve(long bytes) {
        checkOpen();
        if (bytes > limit - lent) {
            throw new MemoryLimitException("the operation needs at least " + (lent + bytes)
                    + " bytes of scratch memory, but the workspace's memoryLimit is " + limit
                    + "; raise the limit, or work on less at once");
        }
        int best = -1;
        for (int i = 0; i < idle.size(); i++) {
            long size = idle.get(i).cost();
            if (size >= bytes
                    && size - bytes <= bytes / 8
                    && (best < 0 || size < idle.get(best).cost())) {
                best = i;
            }
        }
        Block block = best < 0 ? null : idle.remove(best);
        lent += block == null ? bytes : block.cost();
        peakLent = Math.max(peakLent, lent);
        if (block == null) {
            // Calls of ever new sizes must not pile up blocks.
            shrinkTo(Math.min(limit, 2 * peakLent) - bytes);
            held += bytes;
            peakHeld = Math.max(peakHeld, held);
        }
        return block;
    }

    synchronized void giveBack(Block block) {
        lent -= block.cost();
        idle.add(block);
        if (closed) {
            shrinkTo(0);
        }
    }

    private void shrinkTo(long bytes) {
        while (held > bytes && !idle.isEmpty()) {
            Block block = idle.removeFirst();
            held -= block.cost();
            block.free();
        }
    }

    synchronized void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the workspace is closed; keep it open for the call");
        }
    }

    synchronized void close() {
        closed = true;
        shrinkTo(0);
    }

    synchronized void trim() {
        peakLent = lent;
        shrinkTo(0);
    }

    synchronized long available() {
        return limit - lent;
    }

    synchronized long held() {
        return held;
    }

    synchronized long peak() {
        return peakHeld;
    }

    boolean hasAllocator() {
        return allocator != null;
    }

    long limit() {
        return limit;
    }
}
