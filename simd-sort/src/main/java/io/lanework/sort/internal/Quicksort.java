package io.lanework.sort.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.internal.ParallelPartition.Piece;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An in-place quicksort with sorting networks at its leaves, which hands pieces that fit in the cache to a {@link BucketPass}.
 *
 * <p>Each piece knows bounds on its keys. They settle duplicates, since a piece whose bounds meet is done, and they
 * rule out quadratic time: a piece that has gone too deep is split at the middle of its bounds, which can happen only
 * once for each bit of the key.
 */
public final class Quicksort<D> {
    /** Smaller pieces take the median of 9 keys as pivot, and larger ones that of 27. */
    private static final int WIDER_SAMPLE_FROM = 1024;

    /** Fewer keys do not repay a copy for the JDK's sort. */
    private static final int JDK_FROM = 128;

    private final SortableKeys<D> keys;
    private final D data;
    private final Operation operation;

    private SortKernel<D> kernel;
    private int smallestNetwork;
    private int largestNetwork;

    /** What this worker may touch. Networks spill over the edges of a leaf, but not over these. */
    private long first;

    private long end;
    /** The places that must get their keys. A piece outside them is left as it is. */
    private long wantedFrom;

    private long wantedTo = Long.MAX_VALUE;

    private long random;
    private @Nullable BucketPass<D> bucketPass;
    private boolean spreads;

    public Quicksort(SortableKeys<D> keys, Operation operation) {
        this.keys = keys;
        this.operation = operation;
        data = keys.data();
        kernel = keys.dispatch().pick(0);
    }

    public void sort(long from, long to, int workers) {
        if (workers == 1 && to - from <= ParallelPartition.maxAtOnce(operation)) {
            sortAlone(from, to, keys.least(), keys.greatest());
        } else {
            List<Piece> pieces = new ParallelPartition<>(keys, workers, operation).cut(from, to);
            operation.workers.parallel(workers, pieces.size(), () -> {
                Quicksort<D> own = new Quicksort<>(keys, operation);
                return task -> {
                    Piece piece = pieces.get(task);
                    own.sortAlone(piece.from(), piece.to(), piece.least(), piece.greatest());
                };
            });
        }
    }

    /** Brings one key and the next to their sorted places, in linear time. This is quickselect. */
    public void select(long from, long to, long index) {
        first = from;
        end = to;
        spreads = false;
        wantedFrom = index;
        wantedTo = index + 2;
        pickKernel(to - from);
        sort(from, to, keys.least(), keys.greatest(), depthLimit(to - from));
        wantedFrom = 0;
        wantedTo = Long.MAX_VALUE;
    }

    private void sortAlone(long from, long to, long least, long greatest) {
        pickKernel(to - from);
        if (to - from < 2 || kernel.ascendingUntil(data, from, to) == to) {
            return;
        }
        first = from;
        end = to;
        spreads = to - from >= BucketPass.MIN_KEYS_IN_ALL && kernel.shouldSpread();
        try (Operation step = spreads ? operation.nested() : null) {
            if (step != null) {
                bucketPass = bucketPass == null ? new BucketPass<>(keys) : bucketPass;
                bucketPass.open(to - from, step);
            }
            sort(from, to, least, greatest, depthLimit(to - from));
        }
    }

    private void pickKernel(long rows) {
        kernel = keys.dispatch().pick(rows);
        smallestNetwork = kernel.smallestNetwork();
        largestNetwork = kernel.largestNetwork();
    }

    static int depthLimit(long count) {
        return 2 * Bitmap.bitsFor(count);
    }

    private void sort(long from, long to, long least, long greatest, int depthLeft) {
        while (to - from > 1 && least < greatest && from < wantedTo && to > wantedFrom) {
            long count = to - from;
            if (count <= largestNetwork && sortLeaf(from, (int) count)) {
                return;
            }
            if (count >= WIDER_SAMPLE_FROM) {
                operation.checkCancelled();
                pickKernel(count);
            }
            if (count >= JDK_FROM && to <= wantedTo && from >= wantedFrom && kernel.trySortAll(data, from, to)) {
                return;
            }
            random = random * 6364136223846793005L + 1442695040888963407L;
            long threshold =
                    depthLeft-- > 0 ? pivot(kernel, data, from, count, random) : least + ((greatest - least) >>> 1);
            if (spreads && trySpread(from, count, least, greatest, threshold)) {
                return;
            }
            if (threshold == greatest) {
                if (kernel.ascendingUntil(data, from, to) == to) {
                    return; // most likely all keys are equal
                }
                threshold--;
            }
            long middle = kernel.partition(data, from, to, threshold);
            sort(from, middle, least, threshold, depthLeft);
            from = middle;
            least = threshold + 1;
        }
    }

    private boolean trySpread(long from, long count, long least, long greatest, long pivot) {
        if (bucketPass == null
                || !bucketPass.fits(count, least, greatest)
                || !bucketPass.prepare(kernel, count, least, greatest, pivot, kernel.ninther(data, from, count / 9))) {
            return false;
        }
        bucketPass.sort(kernel, from, (int) count, greatest, this);
        return true;
    }

    /** Sorts a bucket that a {@link BucketPass} left. */
    void sortWithin(long from, long to, long least, long greatest) {
        sort(from, to, least, greatest, depthLimit(to - from));
    }

    /**
     * Sorts a whole network's worth of keys around a leaf, so that no load needs a mask. That does the neighbours no
     * harm: pieces are in order, so each key stays within its own. Fails only if the sort has too few keys in all.
     */
    private boolean sortLeaf(long from, int count) {
        int size = Math.max(smallestNetwork, Integer.highestOneBit(count - 1) << 1);
        if (size <= end - first) {
            kernel.network(data, Math.min(from, end - size), size);
            return true;
        }
        if (count <= smallestNetwork) {
            kernel.insertionSort(data, from, from + count);
            return true;
        }
        return false;
    }

    /** Samples evenly from a random start, which no regular pattern in the keys can keep up with. */
    static <D> long pivot(SortKernel<D> kernel, D data, long from, long count, long random) {
        if (count < WIDER_SAMPLE_FROM) {
            long stride = count / 9;
            return kernel.ninther(data, from + (((random >>> 48) * stride) >>> 16), stride);
        }
        long stride = count / 27;
        long start = from + (((random >>> 48) * stride) >>> 16);
        long a = kernel.ninther(data, start, 3 * stride);
        long b = kernel.ninther(data, start + stride, 3 * stride);
        long c = kernel.ninther(data, start + 2 * stride, 3 * stride);
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }
}
