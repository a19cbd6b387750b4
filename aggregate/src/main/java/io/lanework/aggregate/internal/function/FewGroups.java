package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.Inlining;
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

    FewGroups() {}

    /** Adds values, whose sums cannot overflow, to the first long of an accumulator: by this kernel if that pays. */
    static void addTo(Accumulator totals, long[] values, GroupedRows rows, long[] sums) {
        int count = rows.batch.count;
        if (totals.groups > MAX_GROUPS) {
            totals.slots.add(rows, totals.firstWord, values);
            return;
        }
        for (int first = 0; first < totals.groups; first += AT_ONCE) {
            DISPATCH.pick(count).sum(values, rows.groups, count, first, sums);
            for (int group = first; group < Math.min(totals.groups, first + AT_ONCE); group++) {
                totals.set(group, 0, totals.get(group, 0) + sums[group - first]);
            }
        }
    }

    /** Writes the sums of the four groups from {@code firstGroup} on. */
    void sum(long[] values, int[] groups, int count, int firstGroup, long[] sums) {
        Arrays.fill(sums, 0, AT_ONCE + 1, 0);
        addFrom(0, values, groups, count, firstGroup, sums);
    }

    /** Other groups go to a fifth sum. */
    static void addFrom(int from, long[] values, int[] groups, int count, int firstGroup, long[] sums) {
        Inlining.standAlone();
        for (int i = from; i < count; i++) {
            sums[Math.min((groups[i] - firstGroup) & Integer.MAX_VALUE, AT_ONCE)] += values[i];
        }
    }

    private static void warmUp(FewGroups kernel, WarmUpData data, int count) {
        kernel.sum(data.randomLongs(), data.ints(0), 3 * count, 0, data.longs(1));
    }
}
