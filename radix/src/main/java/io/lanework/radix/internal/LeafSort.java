package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.RangeKernel;
import java.util.Arrays;

/**
 * One worker's stable sort of tuples that fit in the cache.
 *
 * <p>Only as many leading bits are sorted, lowest digit first, as it takes to tell most of the keys apart. Insertion
 * puts the few ties in order. Where it meets a long run of them, that run is sorted like a leaf of its own.
 */
final class LeafSort {
    /** Insertion moves no tuple further than this. */
    private static final int REACH = 24;

    /** With this many bits more than it takes to count the keys, one key in 32 has a tie. */
    private static final int SPARE_BITS = 5;

    /** A pass writes to one line a partition and column. Wider digits spread those over too much of L2. */
    private static final int MAX_DIGIT_BITS = 11;

    private final Operation operation;
    private final GrowableBuffer spareKeys;
    private final GrowableBuffer sparePayloads;
    private final TupleBatch batch = new TupleBatch();
    private final MinMax range = new MinMax();
    private final int[] digits = new int[Segments.BATCH];
    private final int[][] cursorsByBits = new int[MAX_DIGIT_BITS + 1][];

    LeafSort(Operation operation) {
        this.operation = operation;
        spareKeys = new GrowableBuffer(operation);
        sparePayloads = new GrowableBuffer(operation);
    }

    void sort(Tuples tuples) {
        int count = (int) tuples.count();
        ScatterKernel kernel = ScatterKernel.of(tuples).pick(0);
        int shift = count <= REACH ? Long.SIZE : sortLeadingBits(tuples, count);
        long base = range.min;
        for (int next = 1; shift > 0 && (next = kernel.insert(tuples, next, count, REACH)) < count; ) {
            int from = edgeOfTies(tuples, next, -1, base, shift) + 1;
            next = edgeOfTies(tuples, next, 1, base, shift);
            sort(tuples.slice(from, next));
        }
    }

    /** Sorts by {@code key - range.min >>> shift}, and returns the shift. */
    private int sortLeadingBits(Tuples tuples, int count) {
        operation.checkCancelled();
        range.min = Long.MAX_VALUE;
        range.max = Long.MIN_VALUE;
        RangeKernel.of(tuples.keyWidth()).pick(count).widen(range, tuples.keys(), 0, count);
        if (range.bits() == 0) {
            return 0;
        }
        int countBits = Integer.SIZE - Integer.numberOfLeadingZeros(count - 1);
        int widest = Math.min(countBits, MAX_DIGIT_BITS);
        int passes = Math.ceilDiv(Math.min(range.bits(), countBits + SPARE_BITS), widest);
        // Sorting all bits saves the insertion, if it takes no further pass.
        int digitBits = Math.ceilDiv(range.bits() <= passes * widest ? range.bits() : countBits + SPARE_BITS, passes);
        int shift = Math.max(0, range.bits() - passes * digitBits);

        Tuples spare = new Tuples(
                spareKeys.atLeast(tuples.keys().byteSize()),
                tuples.keyWidth(),
                sparePayloads.atLeast(tuples.payloads().byteSize()),
                tuples.payloadWidth());
        for (int pass = 0; pass < passes; pass++) {
            int low = shift + pass * digitBits;
            PartitionFunction.RadixBits rule =
                    new PartitionFunction.RadixBits(range.min, low, Math.min(digitBits, range.bits() - low));
            move(pass % 2 == 0 ? tuples : spare, count, rule, pass % 2 == 0 ? spare : tuples);
        }
        if (passes % 2 == 1) {
            Segments.copy(spare.keys(), 0, tuples.keys(), 0, count, tuples.keyWidth());
            Segments.copy(spare.payloads(), 0, tuples.payloads(), 0, count, tuples.payloadWidth());
        }
        return shift;
    }

    private void move(Tuples in, int count, PartitionFunction.RadixBits rule, Tuples out) {
        int[] cursors = clearedCursors(rule);
        for (int row = 0; row < count; row += Segments.BATCH) {
            rule.count(batch.at(in, row, Segments.batch(row, count)), in.keyWidth(), cursors, digits);
        }
        for (int partition = 0, start = 0; partition < cursors.length; partition++) {
            int size = cursors[partition];
            cursors[partition] = start;
            start += size;
        }

        for (int row = 0; row < count; row += Segments.BATCH) {
            rule.extract(batch.at(in, row, Segments.batch(row, count)), in.keyWidth(), digits);
            ScatterKernel.of(out).pick(0).scatter(batch, digits, cursors, out);
        }
    }

    private int[] clearedCursors(PartitionFunction.RadixBits rule) {
        int bits = rule.count();
        if (cursorsByBits[bits] == null) {
            cursorsByBits[bits] = new int[rule.partitions()];
        }
        Arrays.fill(cursorsByBits[bits], 0);
        return cursorsByBits[bits];
    }

    /** Walks from tuple {@code at} to the first whose leading bits differ, which may lie just outside the tuples. */
    private static int edgeOfTies(Tuples tuples, int at, int step, long base, int shift) {
        long leading = (Segments.get(tuples.keys(), tuples.keyWidth(), at) - base) >>> shift;
        long count = tuples.count();
        do {
            at += step;
        } while (at >= 0
                && at < count
                && ((Segments.get(tuples.keys(), tuples.keyWidth(), at) - base) >>> shift) == leading);
        return at;
    }
}
