package io.lanework.kernels.internal.work;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory that starts on a cache line, and the arena that frees it. */
public record Block(MemorySegment memory, Arena arena) {
    static final int ALIGNMENT = 64;

    /** Below two huge pages, rounding up to them wastes too much. */
    private static final long HUGE_FROM = 4 << 20;

    public static Block allocate(long bytes, Arena arena) {
        try {
            boolean huge = bytes >= HUGE_FROM
                    && Block.class.getModule().isNativeAccessEnabled()
                    && System.getProperty("os.name", "").equals("Linux");
            return new Block(huge ? HugePages.allocate(bytes, arena) : arena.allocate(bytes, ALIGNMENT), arena);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    long size() {
        return memory.byteSize();
    }

    public void free() {
        arena.close();
    }
}
