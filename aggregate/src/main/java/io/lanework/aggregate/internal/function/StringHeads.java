package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * The kernel that rules out most rows of an {@link ExtremeString} by their first bytes, the <em>head</em>. Each group has
 * that of its best string among its slots, padded with zeros, and for a minimum with all bits inverted. So a greater
 * head is a better one in both cases, and a new group has the worst. This is the scalar twin.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class StringHeads {
    public static final KernelDispatch<StringHeads> DISPATCH = new KernelDispatch<>(
            "heads of strings",
            new StringHeads(),
            () -> new VectorStringHeads(),
            StringHeads::warmUp,
            CpuFeature.INT_SHUFFLES);

    static final int BYTES = 32;

    StringHeads() {}

    /**
     * Lists at least the rows that are no worse than the best of their groups, and returns their number.
     *
     * @param flip all ones for a minimum
     * @param groups the head of group g lies at {@code origin + g * stride} of the slots
     */
    int listCandidates(
            MemorySegment data,
            long[] starts,
            long[] ends,
            long flip,
            int[] groups,
            int count,
            MemorySegment slots,
            long origin,
            long stride,
            int[] rows) {
        data = Segments.asNative(data);
        slots = Segments.asNative(slots);
        int listed = 0;
        for (int i = 0; i < count; i++) {
            boolean isWorse = false;
            long head = origin + groups[i] * stride;
            for (long at = starts[i] + BYTES <= data.byteSize() ? 0 : BYTES; at != BYTES; at += Long.BYTES) {
                long word = NativeMemory.getLong(data, starts[i] + at) ^ flip;
                long best = NativeMemory.getLong(slots, head + at);
                if (word != best) {
                    isWorse = at + Long.numberOfTrailingZeros(word ^ best) / Byte.SIZE < ends[i] - starts[i]
                            && Long.compareUnsigned(Long.reverseBytes(word), Long.reverseBytes(best)) < 0;
                    break;
                }
            }
            if (!isWorse) {
                rows[listed++] = i;
            }
        }
        return listed;
    }

    private static void warmUp(StringHeads kernel, WarmUpData data, int count) {
        long[] starts = data.longs(0);
        long[] ends = data.longs(1);
        for (int i = 0; i < count; i++) {
            ends[i] = WarmUpData.BYTES - 17L * i; // the first leaves no room for a vector
            starts[i] = ends[i] - i % 40;
        }
        for (int repeat = 0; repeat < 4; repeat++) {
            kernel.listCandidates(
                    data.random,
                    starts,
                    ends,
                    -(repeat % 2),
                    data.ints(0),
                    count,
                    data.random,
                    repeat,
                    0,
                    data.ints(1));
        }
    }
}
