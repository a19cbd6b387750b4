package io.lanework.sort.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;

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

    static Twins<MergeKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? IntMerge.TWINS : LongMerge.TWINS;
    }

    /** Merges while both runs and the output have a whole step left. */
    void steps(Run left, Run right, Run out);

    /** As {@link #steps}, with payloads. */
    void stepsWithPayloads(Run left, Run right, Run out);

    /** Merges key by key, while both runs and the output have one left. */
    void singly(Run left, Run right, Run out);

    /** As {@link #singly}, with payloads. */
    void singlyWithPayloads(Run left, Run right, Run out);

    /**
     * Merges two neighbouring runs of {@code length} keys into the same place in {@code out}. Each end of the output
     * takes half of the keys, so neither runs past the end of a run, and there is no tail.
     *
     * @param length a power of two
     */
    void mergeHalves(MemorySegment keys, long first, long length, MemorySegment out);

    /**
     * Looks up ascending keys in a strictly ascending run, and advances that for the next call. Writes the index of each
     * key in the run, or -1.
     */
    void find(Run distinct, MemorySegment keys, long first, int count, int[] indexes);

    static void drill(MergeKernel kernel, MemorySegment random, MemorySegment spare, int count, int keyWidth) {
        Run left = new Run(random, random, 0, 0);
        Run right = new Run(random, random, 0, 0);
        Run out = new Run(spare, spare, 0, 0);
        int room = 2 * count + count % 2 * 512;
        kernel.steps(left.span(0, count + 64), right.span(512, 832 - count), out.span(0, room));
        kernel.stepsWithPayloads(left.span(0, count / 2), right.span(512, 640 - count / 2), out.span(0, room / 2));
        kernel.mergeHalves(random, 0, LARGEST_STEP << count % 3, spare);
        for (int i = 0; i < 256; i++) {
            spare.set(Segments.LONG, (long) i * keyWidth, i);
        }
        kernel.find(out.span(0, count), spare, 0, count * 7 % 256, new int[256]);
    }
}
