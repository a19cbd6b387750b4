package io.lanework.kernels.internal.memory;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.internal.exec.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;

/**
 * Native memory that starts on a cache line, and the way to free it.
 *
 * @param cost the bytes that count against a limit
 */
public record Block(MemorySegment memory, long cost, Runnable release) {
    public static final int ALIGNMENT = 64;

    /** Below two huge pages, rounding up to them wastes too much. */
    private static final long HUGE_FROM = 4 << 20;

    /** Returns a block that owns {@code arena}. */
    public static Block allocate(long bytes, Arena arena) {
        try {
            return new Block(allocateIn(arena, bytes), bytes, arena::close);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    /** Returns memory that lives as long as {@code arena}, on huge pages where that is possible and pays. */
    public static MemorySegment allocateIn(Arena arena, long bytes) {
        boolean huge = bytes >= HUGE_FROM
                && Block.class.getModule().isNativeAccessEnabled()
                && System.getProperty("os.name", "").equals("Linux");
        return huge ? HugePages.allocate(bytes, arena) : arena.allocate(bytes, ALIGNMENT);
    }

    /**
     * Returns memory for a result from a caller's allocator. An arena of the JDK's would zero it on one thread, a small
     * page at a time, which takes several times as long as any kernel that fills it. So a large piece is mapped here,
     * and ends with that arena. An automatic arena allocates for itself, since the collector must know of its bytes.
     */
    public static MemorySegment allocateFrom(SegmentAllocator allocator, long bytes) {
        return bytes >= HUGE_FROM
                        && allocator instanceof Arena arena
                        && arena.getClass() == Arena.global().getClass()
                        && arena.scope().getClass() != Arena.ofAuto().scope().getClass()
                ? allocateIn(arena, bytes)
                : allocator.allocate(bytes, Long.BYTES);
    }

    /** Returns a block of the host's, which costs {@link #ALIGNMENT} bytes more than it holds. */
    static Block allocate(long bytes, Allocator allocator) {
        long cost = bytes + ALIGNMENT;
        MemorySegment given = allocator.allocate(cost);
        if (!given.isNative() || given.isReadOnly() || given.byteSize() < cost || !Workers.isShared(given)) {
            allocator.release(given);
            throw new IllegalStateException("the allocator returned " + given + ", but must return " + cost
                    + " bytes that are native, writable and not confined to one thread");
        }
        return new Block(
                given.asSlice(-given.address() & (ALIGNMENT - 1), bytes), cost, () -> allocator.release(given));
    }

    public void free() {
        release.run();
    }
}
