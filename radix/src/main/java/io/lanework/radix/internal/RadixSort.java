package io.lanework.radix.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.radix.Scatter;
import java.util.ArrayList;
import java.util.List;

/**
 * A stable radix sort. All workers split the tuples on the highest bits in which keys differ, until a part fits in the
 * cache. One worker then finishes each part with a {@link LeafSort}.
 */
public record RadixSort(Operation operation) {
    /** More partitions than this make a pass through memory slower than the leaves gain. */
    private static final int MAX_SPLIT_BITS = 11;

    /** Fills native {@code out} from a source that leaves no row out. */
    public void sort(TupleSource source, Tuples out) {
        if (source.rows() <= leafRows(out)) {
            copy(source, out);
            new LeafSort(operation).sort(out);
        } else {
            finish(out, split(source, range(source), out));
        }
    }

    /** The most rows in a leaf. Parts are cut to an eighth of that on average, so that few need cutting again. */
    private int leafRows(Tuples shape) {
        return (int) (2 * operation.caches().level2() / (shape.keyWidth() + shape.payloadWidth()));
    }

    /** Returns the offsets of the parts that are still to be sorted. */
    private int[] split(TupleSource source, MinMax range, Tuples out) {
        if (range.bits() == 0) {
            copy(source, out);
            return new int[] {0};
        }
        int wanted = Bitmap.bitsFor((8L * source.rows() - 1) / leafRows(out));
        // Keys that span few bits are sorted by one pass.
        int bits = range.bits() <= MAX_SPLIT_BITS ? range.bits() : Math.clamp(wanted, 8, MAX_SPLIT_BITS);
        PartitionFunction rule = new PartitionFunction.RadixBits(range.min, range.bits() - bits, bits);
        int[] offsets = new Partitioning(List.of(rule), Scatter.AUTO).run(source, out, operation);
        return bits == range.bits() ? new int[] {0} : offsets;
    }

    private void finish(Tuples tuples, int[] offsets) {
        List<Tuples> leaves = new ArrayList<>();
        for (int i = 0; i < offsets.length - 1; i++) {
            Tuples part = tuples.slice(offsets[i], offsets[i + 1]);
            if (part.count() > leafRows(tuples)) {
                sortInPlace(part);
            } else if (part.count() > 1) {
                leaves.add(part);
            }
        }
        try (Operation step = operation.nested()) {
            step.workers.parallel(step.workers.countFor(tuples.count()), leaves.size(), () -> {
                LeafSort sort = new LeafSort(step);
                return leaf -> sort.sort(leaves.get(leaf));
            });
        }
    }

    private void sortInPlace(Tuples part) {
        MinMax range = range(TupleSource.of(part));
        if (range.bits() > 0) {
            Tuples spare = Tuples.allocate(part.count(), part.keyWidth(), part.payloadWidth(), operation);
            copy(TupleSource.of(part), spare);
            long hot = keyAt(part, 2);
            int[] offsets = hot == keyAt(part, 1) && hot == keyAt(part, 3)
                    ? splitAround(hot, TupleSource.of(spare), range, part)
                    : split(TupleSource.of(spare), range, part);
            spare.release(operation);
            finish(part, offsets);
        }
    }

    private static long keyAt(Tuples tuples, int quarter) {
        return Segments.get(tuples.keys(), tuples.keyWidth(), tuples.count() * quarter / 4);
    }

    /** Gives a frequent key a part of its own. Splits by bits would move all its rows until the last neighbour had left. */
    private int[] splitAround(long key, TupleSource source, MinMax range, Tuples out) {
        long[] splitters = key == range.max ? new long[] {key} : new long[] {key, key + 1};
        return new Partitioning(List.of(new RangeFunction(splitters)), Scatter.AUTO).run(source, out, operation);
    }

    private MinMax range(TupleSource source) {
        return MinMax.of(source, operation.workers.countFor(source.rows()), MinMax.ANY_SPAN, operation);
    }

    private void copy(TupleSource source, Tuples out) {
        int workers = operation.workers.countFor(source.rows());
        operation.workers.forEachChunk(
                source.rows(),
                workers,
                (part, from, to) -> TupleSource.copy(source.open(operation), from, to, out.slice(from, to), operation));
    }
}
