package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.Segments;

/** The stable merge of two native runs: vector steps for the bulk, and what it takes to get past the ragged ends. */
record TwoWayMerge(int keyWidth, int payloadWidth) {
    /** Copies the next {@code count} keys of a run to {@code out}, and advances both. Either may be on the heap. */
    void copy(RunCursor run, RunCursor out, long count) {
        Segments.copy(run.keys, run.at, out.keys, out.at, count, keyWidth);
        if (payloadWidth > 0) {
            Segments.copy(run.payloads, run.at, out.payloads, out.at, count, payloadWidth);
        }
        run.at += count;
        out.at += count;
    }

    /** Writes at least one key. A run with less than a step left must be about to end. */
    void advance(RunCursor left, RunCursor right, RunCursor out) {
        long start = out.at;
        MergeKernel kernel = MergeKernel.of(keyWidth, payloadWidth).pick(out.left());
        kernel.steps(left, right, out);
        if (out.at == start) {
            advanceRagged(kernel, left, right, out);
        }
    }

    private void advanceRagged(MergeKernel kernel, RunCursor left, RunCursor right, RunCursor out) {
        RunCursor longer = left.left() >= right.left() ? left : right;
        RunCursor shorter = left.left() >= right.left() ? right : left;
        long reach = Math.min(longer.left(), out.left());
        if (shorter.left() == 0) {
            copy(longer, out, reach);
        } else if (reach > 16 * shorter.left()) { // a few keys among many: search, and copy what lies between
            long key = Segments.get(shorter.keys, keyWidth, shorter.at);
            long before = longer.countBefore(reach, keyWidth, key, left.left() >= right.left());
            copy(before == 0 ? shorter : longer, out, Math.max(before, 1));
        } else {
            kernel.singly(left, right, out);
        }
    }
}
