package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.util.Arrays;

/**
 * The kernel that sums a batch for four groups at once, in registers. With so few, adding each row to its slot in memory would mostly
 * wait for the row before it. This is the scalar twin.
 */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class FewGroups {
    public static final KernelDispatch<FewGroups> DISPATCH = new KernelDispatch<>(
            "sums of few groups",
            new FewGroups(),
            () -> new VectorFewGroups(),
            FewGroups::warmUp,
            CpuFeature.LONG_SHUFFLES);

    static final int AT_ONCE = 4;

    /** Each pass reads the batch again, so with more groups than this their slots are quicker. */
    static final int MAX_GROUPS = 2 * AT_ONCE;

    /** A batch of values of fewer bits cannot overflow a long. */
    static final int SAFE_BITS = 52;

    FewGroups() {}

    /** Writes the sums of the four groups from {@code firstGroup} on, and returns whether the values were small enough for those to be right. */
    boolean sum(long[] values, int[] groups, int count, int firstGroup, long[] sums) {
        Arrays.fill(sums, 0, AT_ONCE + 1, 0);
        return addFrom(0, values, groups, count, firstGroup, sums);
    }

    /** Other groups go to a fifth sum. */
    static boolean addFrom(int from, long[] values, int[] groups, int count, int firstGroup, long[] sums) {
        long magnitudes = 0;
        for (int i = from; i < count; i++) {
            sums[Math.min((groups[i] - firstGroup) & Integer.MAX_VALUE, AT_ONCE)] += values[i];
            magnitudes |= values[i] + (1L << SAFE_BITS);
        }
        return magnitudes >>> (SAFE_BITS + 1) == 0;
    }

    private static void warmUp(FewGroups kernel, WarmUpData data, int count) {
        kernel.sum(count % 2 == 0 ? data.randomLongs() : data.longs(0), data.ints(0), 3 * count, 0, data.longs(1));
    }
}
