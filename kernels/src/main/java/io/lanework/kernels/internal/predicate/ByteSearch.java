package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Finds where a pattern may start, by its first and its last byte. This is the scalar twin. */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class ByteSearch {
    public static final KernelDispatch<ByteSearch> DISPATCH = new KernelDispatch<>(
            "string search",
            new ByteSearch(),
            () -> new VectorByteSearch(),
            ByteSearch::warmUp,
            CpuFeature.INT_SHUFFLES);

    ByteSearch() {}

    /** The first place below {@code to} in native memory that has {@code first}, and {@code last} so far after it; or one not below {@code to}. */
    public long next(MemorySegment data, long from, long to, byte first, byte last, int distance) {
        data = Segments.asNative(data);
        long at = from;
        while (at < to
                && ((NativeMemory.getByte(data, at) ^ first) | (NativeMemory.getByte(data, at + distance) ^ last))
                        != 0) {
            at++;
        }
        return at;
    }

    private static void warmUp(ByteSearch kernel, WarmUpData data, int count) {
        kernel.next(
                data.random,
                0,
                3L * count,
                data.random.get(Segments.BYTE, count),
                data.random.get(Segments.BYTE, count + 3),
                3);
        kernel.next(data.random, 8, 3L * count, (byte) 0, (byte) 1, 0);
    }
}
