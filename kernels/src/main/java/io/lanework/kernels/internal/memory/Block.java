package io.lanework.kernels.internal.memory;

import io.lanework.kernels.Allocator;
import io.lanework.kernels.internal.exec.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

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
        return wantsHugePages(bytes) ? HugePages.allocate(bytes, arena) : arena.allocate(bytes, ALIGNMENT);
    }

    /** Asks for huge pages under native memory of a host's that is about to be filled, where that is possible and pays. */
    public static void prepareToFill(MemorySegment memory) {
        if (wantsHugePages(memory.byteSize())) {
            HugePages.advise(memory);
        }
    }

    private static boolean wantsHugePages(long bytes) {
        return bytes >= HUGE_FROM
                && Block.class.getModule().isNativeAccessEnabled()
                && System.getProperty("os.name", "").equals("Linux");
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
