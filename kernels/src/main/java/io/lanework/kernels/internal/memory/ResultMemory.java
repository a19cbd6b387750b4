package io.lanework.kernels.internal.memory;

import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a collected result. Closing a shared arena stops every thread of the JVM, so small pieces lie on the heap, and the
 * arena is opened only for the first large one. Large ones come from the workspace's pool where that is possible, since touching fresh
 * memory costs more than filling it.
 */
public final class ResultMemory implements Lifetime, AutoCloseable {
    private static final long MAX_HEAP_BYTES = 256 << 10;

    private final @Nullable BlockPool pool;
    private final @Nullable SegmentAllocator host;
    private @Nullable Arena arena;
    private volatile boolean closed;

    /** The memory that an adapter has named for the results of the operation, if it has. */
    public ResultMemory(Operation operation) {
        this(operation, operation.workspace.results);
    }

    /** For what is needed only on the way to a result. */
    public static ResultMemory temporary(Operation operation) {
        return new ResultMemory(operation, null);
    }

    private ResultMemory(Operation operation, @Nullable SegmentAllocator host) {
        this.host = host;
        pool = operation.memory.pool;
    }

    /** Returns memory with arbitrary contents. */
    public synchronized MemorySegment allocate(long bytes) {
        if (host != null) {
            return host.allocate(bytes);
        }
        if (bytes <= MAX_HEAP_BYTES) {
            return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                    .asSlice(0, bytes);
        }
        return allocateIn(arena(), bytes, pool);
    }

    /**
     * Returns memory with arbitrary contents for a result that lies in a caller's allocator. An arena of the JDK's would
     * touch and zero it on one thread, which takes several times as long as any kernel that fills it. So a large piece is
     * found as for any other result, and ends when that arena is closed.
     */
    public static MemorySegment allocateFrom(SegmentAllocator allocator, long bytes, @Nullable BlockPool pool) {
        if (bytes > MAX_HEAP_BYTES && allocator instanceof Arena arena && isPlainAndCloseable(arena)) {
            var _ = arena.allocate(0); // throws if it is closed or another thread's
            return allocateIn(arena, bytes, pool);
        }
        return allocator.allocate(bytes, Long.BYTES);
    }

    /** Whether it is shared or confined. Any other class of arena may count or place what it allocates. */
    private static boolean isPlainAndCloseable(Arena arena) {
        return arena.getClass() == Arena.global().getClass()
                && !arena.scope().equals(Arena.global().scope())
                && arena.scope().getClass() != Arena.ofAuto().scope().getClass();
    }

    @SuppressWarnings("restricted")
    private static MemorySegment allocateIn(Arena arena, long bytes, @Nullable BlockPool pool) {
        // Only native access can give a block the life of another arena.
        if (pool == null || !pool.lendsToResults() || !Block.class.getModule().isNativeAccessEnabled()) {
            return Block.allocateIn(arena, bytes);
        }
        Block block = pool.lendToResult(bytes);
        return block.memory().reinterpret(bytes, arena, _ -> pool.takeBackFromResult(block));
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
