// #variants type=int storage=array
package io.lanework.joins.internal.flow;

import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.Species;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The vector {@link PairKernel}. Each loop runs whole vectors past the count, so none has a tail. */
final class VectorPairKernel extends PairKernel {
    private static final int INTS = Species.INTS.length();
    private static final long ALL_LANES = (1L << INTS) - 1;

    @Override
    public int keep(int[] left, int[] right, int count, long[] bits) {
        int kept = 0;
        for (int i = 0; i < count; i += INTS) {
            long lanes = (bits[i / Long.SIZE] >>> i) & (ALL_LANES >>> Math.max(0, i + INTS - count));
            VectorMask<Integer> mask = $mask(lanes);
            $store(left, kept, $load(left, i).compress(mask));
            $store(right, kept, $load(right, i).compress(mask));
            kept += Long.bitCount(lanes);
        }
        return kept;
    }

    @Override
    public int keepFound(int[] rows, int[] values, int count) {
        $store(values, count, $broadcast(-1));
        int kept = 0;
        for (int i = 0; i < count; i += INTS) {
            IntVector found = $load(values, i);
            VectorMask<Integer> mask = found.compare(VectorOperators.GE, 0);
            $store(rows, kept, $load(rows, i).compress(mask));
            $store(values, kept, found.compress(mask));
            kept += mask.trueCount();
        }
        return kept;
    }

    @Override
    public void spread(
            int row, MemorySegment partners, int first, int count, int[] rowsOut, int[] partnersOut, int at) {
        partners = Segments.asNative(partners);
        int i = 0;
        do {
            $store(rowsOut, at + i, $broadcast(row));
            $store(partnersOut, at + i, $loadInt(partners, (long) first + i));
            i += INTS;
        } while (i < count);
    }
}
