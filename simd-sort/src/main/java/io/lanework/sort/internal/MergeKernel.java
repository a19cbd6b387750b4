package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;

/**
 * Kernels that merge two runs in native memory. Ties go to the left run.
 *
 * <p>A vector step loads the next n keys of each run and reverses the right ones. The lane-wise minima are the n smallest
 * of all, in bitonic order, and the comparison says how many came from each run:
 *
 * <pre>
 * left      1 4 6 9
 * right     8 7 3 2   (reversed)
 * minimum   1 4 3 2   two from each; a bitonic network makes it 1 2 3 4
 * </pre>
 *
 * <p>Nothing stays in registers between steps, so a merge can stop after any, and the next step's loads do not wait for
 * this step's network.
 */
interface MergeKernel {
    /** No vector step takes more keys. */
    int LARGEST_STEP = 64;

    static KernelDispatch<MergeKernel> of(int keyWidth, int payloadWidth) {
        boolean ints = keyWidth == Integer.BYTES;
        return switch (payloadWidth) {
            case 0 -> ints ? IntMerge0.DISPATCH : LongMerge0.DISPATCH;
            case Integer.BYTES -> ints ? IntMerge4.DISPATCH : LongMerge4.DISPATCH;
            default -> ints ? IntMerge8.DISPATCH : LongMerge8.DISPATCH;
        };
    }

    /** Merges while both runs and the output have a whole step left. */
    void steps(RunCursor left, RunCursor right, RunCursor out);

    /** Merges key by key, while both runs and the output have one left. */
    void singly(RunCursor left, RunCursor right, RunCursor out);

    static void warmUp(MergeKernel kernel, WarmUpData data, int count) {
        kernel.steps(
                new RunCursor(data.random, data.random, 0, count + 32),
                new RunCursor(data.random, data.random, 512, 832 - count),
                new RunCursor(data.spare, data.spare, 0, 2 * count + count % 2 * 512));
    }
}
