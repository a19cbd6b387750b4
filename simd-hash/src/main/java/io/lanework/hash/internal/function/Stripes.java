package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The inner loop of {@link Xxh3Stripes}. Each word of a stripe goes into its own sum keyed, and into its neighbour's plain. */
@SuppressWarnings("ClassInitializationDeadlock") // the lambda that names the subclass runs after both are initialized
public class Stripes {
    static final int SUMS = 8;
    static final int STRIPE = SUMS * Long.BYTES;

    public static final KernelDispatch<Stripes> DISPATCH = new KernelDispatch<>(
            "XXH3 stripes",
            new Stripes(),
            () -> new VectorStripes(),
            (kernel, data, count) -> kernel.add(data.random, 0, count, data.longs(0), 0, data.longs(1)),
            CpuFeature.LONG_SHUFFLES,
            CpuFeature.LONG_MULTIPLY);

    Stripes() {}

    /**
     * Adds stripes to {@code sums}. The keys of each stripe begin one further on than those of the one before. JDK 27's C2 never
     * finishes this loop if it is inlined, or computes its offsets from a count of stripes.
     */
    void add(MemorySegment data, long start, int stripes, long[] keys, int firstKey, long[] sums) {
        Inlining.standAlone();
        data = Segments.asNative(data);
        for (int i = 0; i < SUMS; i += 2) {
            long even = sums[i];
            long odd = sums[i + 1];

            long at = start + 8L * i;
            for (int key = firstKey + i, end = key + stripes; key != end; key++, at += STRIPE) {
                long a = NativeMemory.getLong(data, at);
                long b = NativeMemory.getLong(data, at + 8);
                even += b + productOfHalves(a ^ keys[key]);
                odd += a + productOfHalves(b ^ keys[key + 1]);
            }
            sums[i] = even;
            sums[i + 1] = odd;
        }
    }

    private static long productOfHalves(long word) {
        return (word & 0xFFFFFFFFL) * (word >>> 32);
    }
}
