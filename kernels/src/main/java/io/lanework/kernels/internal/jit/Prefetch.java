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
        memory = Segments.asNative(memory);
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += memory.get(Segments.BYTE, (long) indexes[i] * slotBytes + byteOffset);
        }
        keep(sum);
    }

    /** Fetches both ends of some strings. */
    public static void strings(MemorySegment bytes, long[] starts, long[] ends, int count) {
        bytes = Segments.asNative(bytes);
        long last = bytes.byteSize() - 1;
        int sum = 0;
        for (int i = 0; i < count && last >= 0; i++) {
            sum += bytes.get(Segments.BYTE, Math.min(starts[i], last))
                    + bytes.get(Segments.BYTE, Math.min(ends[i], last));
        }
        keep(sum);
    }

    /** Fetches both ends of the {@code length} bytes at each of some places. */
    public static void spans(MemorySegment bytes, long[] starts, int count, int length) {
        bytes = Segments.asNative(bytes);
        long last = bytes.byteSize() - length;
        int sum = 0;
        for (int i = 0; i < count && last >= 0; i++) {
            long start = Math.min(starts[i], last);
            sum += bytes.get(Segments.BYTE, start) + bytes.get(Segments.BYTE, start + length - 1);
        }
        keep(sum);
    }

    /** Fetches {@code bytes} bytes in order, which is far quicker than the random reads that follow would. */
    public static void range(MemorySegment memory, long byteOffset, long bytes) {
        memory = Segments.asNative(memory);
        int sum = 0;
        for (long at = byteOffset; at < byteOffset + bytes; at += LINE_BYTES) {
            sum += memory.get(Segments.BYTE, at);
        }
        keep(sum);
    }

    /**
     * As {@link #range}, for up to a page whose contents are not needed. It writes to both ends first: if fresh memory is read
     * before it is written, Linux backs it with small pages, even where huge ones were asked for.
     */
    public static void toOverwrite(MemorySegment memory, long byteOffset, long bytes) {
        if (bytes > 0) {
            Segments.asNative(memory).set(Segments.BYTE, byteOffset, (byte) 0);
            Segments.asNative(memory).set(Segments.BYTE, byteOffset + bytes - 1, (byte) 0);
            range(memory, byteOffset, bytes);
        }
    }

    private static void keep(int sum) {
        if (sum == Integer.MIN_VALUE) {
            sink = sum;
        }
    }
}
