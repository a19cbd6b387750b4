package io.lanework.kernels.internal.jit;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Reads and writes the library's own scratch memory without the JDK's check of each access. This is the only place that does.
 *
 * <p>A hot loop first calls {@link #base}, which checks once that its slots exist, and then makes each index by a mask or a
 * shift that cannot leave them. The base is 0, and every access is checked after all, in three cases: native access is not
 * granted; {@code -Dlanework.checked=true} is set; or the memory is from a host's allocator, which could free it meanwhile.
 */
@SuppressWarnings("restricted")
public final class Unchecked {
    public static final boolean ENABLED =
            Unchecked.class.getModule().isNativeAccessEnabled() && !Boolean.getBoolean("lanework.checked");

    /** A constant segment of all memory, for which C2 drops every check. */
    private static final MemorySegment ALL =
            ENABLED ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

    private static final long ADDRESS_BITS = (1L << 61) - 1;

    private Unchecked() {}

    /**
     * Returns what the other methods take with {@code scratch}, for offsets below {@code bytes}.
     *
     * @param isOwn what {@code ScratchMemory.isOwn} says of the operation that keeps the memory alive
     */
    public static long base(MemorySegment scratch, long bytes, boolean isOwn) {
        Objects.checkFromIndexSize(0, bytes, scratch.byteSize());
        return ENABLED && isOwn && scratch.isNative() && scratch.scope().isAlive() ? scratch.address() : 0;
    }

    /** The masks change nothing, but prove to C2 that the sum lies within {@link #ALL}. */
    private static long address(long base, long byteOffset) {
        return (base & ADDRESS_BITS) + (byteOffset & ADDRESS_BITS);
    }

    public static int getInt(MemorySegment scratch, long base, long byteOffset) {
        return base != 0 ? ALL.get(Segments.INT, address(base, byteOffset)) : scratch.get(Segments.INT, byteOffset);
    }

    public static long getLong(MemorySegment scratch, long base, long byteOffset) {
        return base != 0 ? ALL.get(Segments.LONG, address(base, byteOffset)) : scratch.get(Segments.LONG, byteOffset);
    }

    public static void setInt(MemorySegment scratch, long base, long byteOffset, int value) {
        if (base != 0) {
            ALL.set(Segments.INT, address(base, byteOffset), value);
        } else {
            scratch.set(Segments.INT, byteOffset, value);
        }
    }

    public static void setLong(MemorySegment scratch, long base, long byteOffset, long value) {
        if (base != 0) {
            ALL.set(Segments.LONG, address(base, byteOffset), value);
        } else {
            scratch.set(Segments.LONG, byteOffset, value);
        }
    }
}
