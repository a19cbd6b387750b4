package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The kernel that turns int hashes into remainders. It multiplies by the divisor's reciprocal, which is exact for 31
 * bits. A negative hash is complemented first, since {@code floorMod(hash, n) == n - 1 - ~hash % n}.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the lambda that names the subclass runs after both are initialized
public class Modulo {
    public static final KernelDispatch<Modulo> DISPATCH = new KernelDispatch<>(
            "modulo",
            new Modulo(),
            () -> new VectorModulo(),
            (kernel, data, count) -> kernel.reduce(data.random, 0, 7 * count, -1, count),
            CpuFeature.INT_SHUFFLES,
            CpuFeature.LONG_MULTIPLY);

    Modulo() {}

    /** Replaces each hash by {@code Math.floorMod(hash & bitsUsed, divisor)}. */
    public void reduce(MemorySegment hashes, long at, int count, int bitsUsed, int divisor) {
        hashes = Segments.asNative(hashes);
        long reciprocal = reciprocal(divisor);
        int shift = shift(divisor);
        for (int i = 0; i < count; i++) {
            int hash = NativeMemory.getInt(hashes, (at + i) * Integer.BYTES) & bitsUsed;
            int sign = Bits.maskIfNegative(hash);
            int dividend = hash ^ sign;
            int rest = dividend - (int) ((dividend * reciprocal) >>> shift) * divisor;
            NativeMemory.setInt(hashes, (at + i) * Integer.BYTES, (rest ^ sign) + (divisor & sign));
        }
    }

    /** The bits after the point of {@link #reciprocal}: as many as keep that below 2<sup>32</sup>. */
    static int shift(int divisor) {
        return 63 - Integer.numberOfLeadingZeros(divisor - 1);
    }

    static long reciprocal(int divisor) {
        return Math.ceilDiv(1L << shift(divisor), divisor);
    }
}
