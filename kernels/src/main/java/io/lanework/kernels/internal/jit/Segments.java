package io.lanework.kernels.internal.jit;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The layouts that kernels read memory with, and the cast that keeps those reads fast. */
public final class Segments {
    public static final ByteOrder ORDER = ByteOrder.LITTLE_ENDIAN;
    public static final ValueLayout.OfByte BYTE = ValueLayout.JAVA_BYTE;
    public static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ORDER);
    public static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ORDER);
    public static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ORDER);

    public static final ValueLayout.OfDouble DOUBLE = ValueLayout.JAVA_DOUBLE_UNALIGNED.withOrder(ORDER);

    /** Rows in a batch: few enough that several columns of them fit in L1, enough to hide the cost of a call. */
    public static final int BATCH = 1024;

    static {
        // C2 builds on the segment classes that are loaded, and drops all such code when the first of another kind
        // appears.
        var _ = MemorySegment.ofArray(new byte[0]);
    }

    private Segments() {}

    /**
     * Tells C2 that a segment is native or mapped. Otherwise it consults type profiles inside the JDK, which all code in
     * the JVM shares, and any use of a heap segment anywhere slows the kernel severalfold. It also keeps confined arenas from
     * disturbing the loops that follow; see {@link ProfiledPredicates}.
     */
    public static MemorySegment asNative(MemorySegment segment) {
        ProfiledPredicates.turnOff();
        return NativeMemory.CLASS.cast(segment);
    }

    /** Reads an int or a long, for code outside hot loops. */
    public static long get(MemorySegment values, int width, long index) {
        return width == Integer.BYTES ? values.getAtIndex(INT, index) : values.getAtIndex(LONG, index);
    }

    /** Reads an int or a long at any byte offset of any memory, and of native memory as fast as after {@link #asNative}. */
    public static long read(MemorySegment segment, int width, long byteOffset) {
        if (segment.isNative()) {
            return width == Long.BYTES
                    ? NativeMemory.getLong(asNative(segment), byteOffset)
                    : NativeMemory.getInt(asNative(segment), byteOffset);
        }
        return width == Long.BYTES ? segment.get(LONG, byteOffset) : segment.get(INT, byteOffset);
    }

    /** Writes an int or a long, for code outside hot loops. */
    public static void set(MemorySegment values, int width, long index, long value) {
        if (width == Integer.BYTES) {
            values.setAtIndex(INT, index, (int) value);
        } else {
            values.setAtIndex(LONG, index, value);
        }
    }

    /**
     * Copies {@code count} elements of {@code width} bytes, without allocating. The JDK's own copies are a hundred methods each, which both
     * compilers would inline at every call, so code that copies a batch uses these.
     */
    public static void copy(MemorySegment from, long first, MemorySegment to, long at, long count, int width) {
        Inlining.standAlone();
        MemorySegment.copy(from, first * width, to, at * width, count * width);
    }

    /** As {@link MemorySegment#copy(MemorySegment, ValueLayout, long, Object, int, int)}. */
    public static void copy(
            MemorySegment from, ValueLayout layout, long byteOffset, Object array, int index, int count) {
        Inlining.standAlone();
        MemorySegment.copy(from, layout, byteOffset, array, index, count);
    }

    /** As {@link MemorySegment#copy(Object, int, MemorySegment, ValueLayout, long, int)}. */
    public static void copy(Object array, int index, MemorySegment to, ValueLayout layout, long byteOffset, int count) {
        Inlining.standAlone();
        MemorySegment.copy(array, index, to, layout, byteOffset, count);
    }

    /** The size of the batch that starts at {@code from}. */
    public static int batch(long from, long to) {
        return (int) Math.min(BATCH, to - from);
    }

    /** The length of an array that grows to hold a batch: a power of two, so that it grows seldom, and at least a word of bits. */
    public static int roomFor(int count) {
        return Math.max(Long.SIZE, Integer.highestOneBit(2 * count - 1));
    }
}
