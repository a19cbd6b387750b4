package io.lanework.joins.internal.flow;

import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * Kernels over the arrays of one batch, which may be overwritten up to {@link RowPairs#OVERRUN} elements past the count. Bit
 * {@code i} of a bitmap belongs to element {@code i}, and bits past the count mean nothing. This is the scalar twin.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class PairKernel {
    public static final KernelDispatch<PairKernel> DISPATCH = new KernelDispatch<>(
            "pairs",
            new PairKernel(),
            () -> new VectorPairKernel(),
            PairKernel::warmUp,
            CpuFeature.COMPRESS,
            CpuFeature.INT_SHUFFLES);

    PairKernel() {}

    public static long[] newBitmap() {
        return new long[Segments.BATCH / Long.SIZE];
    }

    /** Moves the pairs whose bit is set to the front, and returns their number. */
    public int keep(int[] left, int[] right, int count, long[] bits) {
        Inlining.standAlone();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            left[kept] = left[i];
            right[kept] = right[i];
            kept += (int) (bits[i / Long.SIZE] >>> i) & 1;
        }
        return kept;
    }

    /** Moves the pairs whose value is not negative to the front, and returns their number. */
    public int keepFound(int[] rows, int[] values, int count) {
        Inlining.standAlone();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int value = values[i];
            rows[kept] = rows[i];
            values[kept] = value;
            kept += Bits.oneIfNegative(~value);
        }
        return kept;
    }

    /**
     * Writes {@code count} pairs of one row with its partners, from index {@code at} on.
     *
     * @param partners native ints, of which 16 past the last may be read
     */
    public void spread(
            int row, MemorySegment partners, int first, int count, int[] rowsOut, int[] partnersOut, int at) {
        Inlining.standAlone();
        partners = Segments.asNative(partners);
        for (int i = 0; i < count; i++) {
            rowsOut[at + i] = row;
            partnersOut[at + i] = NativeMemory.getInt(partners, 4L * ((long) first + i));
        }
    }

    private static void warmUp(PairKernel kernel, WarmUpData data, int count) {
        long[] values = data.randomLongs();
        int[] left = data.ints(0);
        int[] right = data.ints(1);
        for (int repeat = 0; repeat < 4; repeat++) {

            kernel.spread(repeat, data.random, 0, count, left, right, 0);
            kernel.keepFound(left, right, count);
            kernel.keep(left, right, count, values);
        }
    }
}
