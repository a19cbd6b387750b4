package io.lanework.sort.internal;

import io.lanework.kernels.internal.Segments;

/** The stable merge of two native runs: vector steps for the bulk, and what it takes to get past the ragged ends. */
record TwoWayMerge(int keyWidth, boolean payloads) {
    /** Keeps a call short enough to be cancelled, and to be compiled as a whole rather than from inside its loop. */
    private static final int MOST_AT_ONCE = 1 << 16;

    /** Merges two complete runs. */
    void mergeAll(Run left, Run right, Run out) {
        while (left.left() + right.left() > 0) {
            advance(left, right, out);
        }
    }

    /** Writes at least one key. A run with less than a step left must be about to end. */
    void advance(Run left, Run right, Run out) {
        long start = out.at;
        long end = out.end;
        out.end = Math.min(end, start + MOST_AT_ONCE);
        MergeKernel kernel = MergeKernel.of(keyWidth).pick(out.left());
        if (payloads) {
            kernel.stepsWithPayloads(left, right, out);
        } else {
            kernel.steps(left, right, out);
        }
        if (out.at == start) {
            advanceRagged(kernel, left, right, out);
        }
        out.end = end;
    }

    private void advanceRagged(MergeKernel kernel, Run left, Run right, Run out) {
        Run longer = left.left() >= right.left() ? left : right;
        Run shorter = left.left() >= right.left() ? right : left;
        long reach = Math.min(longer.left(), out.left());
        if (shorter.left() == 0) {
            longer.moveTo(out, reach, keyWidth);
        } else if (reach > 16 * shorter.left()) { // a few keys among many: search, and copy what lies between
            long key = Segments.get(shorter.keys, keyWidth, shorter.at);
            long before = countBefore(longer, reach, keyWidth, key, left.left() >= right.left());
            (before == 0 ? shorter : longer).moveTo(out, Math.max(before, 1), keyWidth);
        } else if (payloads) {
            kernel.singlyWithPayloads(left, right, out);
        } else {
            kernel.singly(left, right, out);
        }
    }

    /** Counts those of a run's next {@code count} keys that are less than {@code key}, and perhaps the equal ones. */
    static long countBefore(Run run, long count, int keyWidth, long key, boolean equalToo) {
        long low = 0;
        for (long high = count; low < high; ) {
            long middle = low + high >>> 1;
            long found = Segments.get(run.keys, keyWidth, run.at + middle);
            if (found < key || (equalToo && found == key)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
