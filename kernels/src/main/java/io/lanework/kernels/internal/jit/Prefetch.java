package io.lanework.kernels.internal.jit;

import java.lang.foreign.MemorySegment;

/**
 * Brings memory into the cache ahead of its use. Java has no prefetch instruction, so each method loads a byte from every place in
 * a loop so tight that the cache misses overlap. All memory is native.
 */
public final class Prefetch {
    private static final int LINE_BYTES = 64;

    /** Written so seldom that threads do not fight over it. That it may be written keeps C2 from dropping the loads. */
    @SuppressWarnings("unused")
    private static int sink;

    private Prefetch() {}

    /** Fetches byte {@code byteOffset} of the slots with the given indexes. */
    public static void slots(MemorySegment memory, int[] indexes, int count, int slotBytes, int byteOffset) {
        Inlining.standAlone();
        memory = Segments.asNative(memory);
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += NativeMemory.getByte(memory, (long) indexes[i] * slotBytes + byteOffset);
        }
        keep(sum);
    }

    /** Fetches both ends of some strings, each of which counts as at least {@code leastBytes} long. */
    public static void strings(MemorySegment bytes, long[] starts, long[] ends, int count, int leastBytes) {
        Inlining.standAlone();
        bytes = Segments.asNative(bytes);
        long last = bytes.byteSize() - 1;
        int sum = 0;
        for (int i = 0; i < count && last >= 0; i++) {
            sum += NativeMemory.getByte(bytes, Math.min(starts[i], last))
                    + NativeMemory.getByte(bytes, Math.min(Math.max(ends[i], starts[i] + leastBytes - 1), last));
        }
        keep(sum);
    }

    /** Fetches {@code bytes} bytes in order, which is far quicker than the random reads that follow would. */
    public static void range(MemorySegment memory, long byteOffset, long bytes) {
        Inlining.standAlone();
        memory = Segments.asNative(memory);
        int sum = 0;
        for (long at = byteOffset; at < byteOffset + bytes; at += LINE_BYTES) {
            sum += NativeMemory.getByte(memory, at);
        }
        keep(sum);
    }

    /** Takes the sum of the bytes that a loop has touched, so that C2 cannot drop its loads. */
    public static void keep(int sum) {
        if (sum == Integer.MIN_VALUE) {
            sink = sum;
        }
    }
}
