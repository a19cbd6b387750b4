package io.lanework.kernels.internal.jit;

import java.lang.foreign.MemorySegment;

/**
 * Reads and writes native segments in scalar loops, with all of the JDK's checks, in a way that is quick before C2 has compiled the loop.
 *
 * <p>A segment's own {@code get} is a chain of some thirty methods. C1 copies them all into the loop, each with counters that the threads
 * fight over. It calls these methods instead, which C2 compiles in a program's first milliseconds. That is what their unused locals
 * are for: C1 does not inline a method with so large a frame, and C2 does not care.
 *
 * <p>C2 leaves a call that is made in under a hundredth of its caller's runs as it is, unless the method has at most six bytes. The
 * getters have six, and may stand anywhere. The setters cannot, so a store on a branch that may be rare uses the segment's own {@code set}.
 */
@SuppressWarnings("unused")
public final class NativeMemory {
    static final Class<? extends MemorySegment> CLASS = MemorySegment.NULL.getClass();

    private NativeMemory() {}

    public static byte getByte(MemorySegment segment, long byteOffset) {
        long large, frame;
        return readByte(segment, byteOffset);
    }

    public static int getInt(MemorySegment segment, long byteOffset) {
        long large, frame;
        return readInt(segment, byteOffset);
    }

    public static long getLong(MemorySegment segment, long byteOffset) {
        long large, frame;
        return readLong(segment, byteOffset);
    }

    public static double getDouble(MemorySegment segment, long byteOffset) {
        long large, frame;
        return readDouble(segment, byteOffset);
    }

    public static void setInt(MemorySegment segment, long byteOffset, int value) {
        long large, frame;
        CLASS.cast(segment).set(Segments.INT, byteOffset, value);
    }

    public static void setLong(MemorySegment segment, long byteOffset, long value) {
        long large, frame;
        CLASS.cast(segment).set(Segments.LONG, byteOffset, value);
    }

    public static void setDouble(MemorySegment segment, long byteOffset, double value) {
        long large, frame;
        CLASS.cast(segment).set(Segments.LONG, byteOffset, Double.doubleToRawLongBits(value));
    }

    private static byte readByte(MemorySegment segment, long byteOffset) {
        return CLASS.cast(segment).get(Segments.BYTE, byteOffset);
    }

    private static int readInt(MemorySegment segment, long byteOffset) {
        return CLASS.cast(segment).get(Segments.INT, byteOffset);
    }

    private static long readLong(MemorySegment segment, long byteOffset) {
        return CLASS.cast(segment).get(Segments.LONG, byteOffset);
    }

    private static double readDouble(MemorySegment segment, long byteOffset) {
        return Double.longBitsToDouble(CLASS.cast(segment).get(Segments.LONG, byteOffset));
    }
}
