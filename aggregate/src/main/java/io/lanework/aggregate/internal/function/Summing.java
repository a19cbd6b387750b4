package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.exec.Operation;

/** An accumulator that adds up integers. */
abstract class Summing extends Accumulator {
    private final long[] sums = new long[FewGroups.AT_ONCE + 1];

    Summing(int slotBytes, Operation owner) {
        super(slotBytes, 0, owner);
    }

    abstract void add(int group, long value);

    /** Sums a batch in registers if the groups are few and the values small, and returns whether it did. */
    final boolean addToFewGroups(long[] values, GroupedRows rows) {
        int count = rows.batch.count;
        for (int first = 0; first < groups; first += FewGroups.AT_ONCE) {
            if (groups > FewGroups.MAX_GROUPS
                    || !FewGroups.DISPATCH.pick(count).sum(values, rows.groups, count, first, sums)) {
                return false; // in the first pass, since each sees the same values
            }
            for (int group = first; group < Math.min(groups, first + FewGroups.AT_ONCE); group++) {
                add(group, sums[group - first]);
            }
        }
        return true;
    }
}
