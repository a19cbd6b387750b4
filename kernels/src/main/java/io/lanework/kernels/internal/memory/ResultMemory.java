package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a collected result. Closing a shared arena stops every thread of the JVM, so small pieces lie on the heap, and the
 * arena is opened only for the first large one. Large ones come from the workspace's pool where that is possible, since touching fresh
 * memory costs more than filling it.
 */
public final class ResultMemory implements Lifetime, AutoCloseable {
    private static final long MAX_HEAP_BYTES = 256 << 10;

    private final @Nullable BlockPool pool;
    private @Nullable Arena arena;
    private volatile boolean closed;

    public ResultMemory(Operation operation) {
        BlockPool own = operation.memory.pool;
        // Only native access can give a block the life of another arena.
        pool = own != null && own.lendsToResults() && Block.class.getModule().isNativeAccessEnabled() ? own : null;
    }

    /** Returns memory with arbitrary contents. */
    @SuppressWarnings("restricted")
    public synchronized MemorySegment allocate(long bytes) {
        if (bytes <= MAX_HEAP_BYTES) {
            return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                    .asSlice(0, bytes);
        }
        if (pool == null) {
            return Block.allocateIn(arena(), bytes);
        }
        Block block = pool.lendToResult(bytes);
        return block.memory().reinterpret(bytes, arena(), _ -> pool.takeBackFromResult(block));
    }

    /** Returns a piece of this memory, or a copy of it, that is native and read-only and that cannot be read after closing. */
    public synchronized MemorySegment revocable(MemorySegment piece) {
        check();
        return piece.isNative()
                ? piece
                : Block.allocateIn(arena(), piece.byteSize()).copyFrom(piece).asReadOnly();
    }

    private Arena arena() {
        arena = arena == null ? Arena.ofShared() : arena;
        return arena;
    }

    public boolean isOpen() {
        return !closed;
    }

    @Override
    public void check() {
        if (closed) {
            throw new IllegalStateException("the result is closed; read it before closing it");
        }
    }

    @Override
    public synchronized void close() {
        if (!closed && arena != null) {
            arena.close();
        }
        closed = true;
    }
}
