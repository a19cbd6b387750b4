package io.lanework.sort.internal;

import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * An in-place quicksort with sorting networks at its leaves.
 *
 * <p>Each piece knows bounds on its keys. They settle duplicates, since a piece whose bounds meet is done, and they
 * rule out quadratic time: a piece that has gone too deep is split at the middle of its bounds, which can happen only
 * once for each bit of the key.
 */
final class Quicksort<D> {
    /** Keys from {@code from} up to {@code to}, none below {@code least} or above {@code greatest}. */
    private record Piece(long from, long to, long least, long greatest) {
        long size() {
            return to - from;
        }
    }

    /** Smaller pieces take the median of 9 keys as pivot, and larger ones that of 27. */
    private static final int WIDER_SAMPLE_FROM = 1024;

    private static final int CANCEL_CHECK_FROM = 1 << 14;

    private final Keys<D> keys;
    private final D data;
    private final Operation operation;

    /** What this worker may touch. Networks spill over the edges of a leaf, but not over these. */
    private long first;

    private long end;
    private long random;

    Quicksort(Keys<D> keys, Operation operation) {
        this.keys = keys;
        this.operation = operation;
        data = keys.data();
    }

    void sort(long from, long to, int workers) {
        SortKernel<D> kernel = keys.twins().pick(0);
        if (to - from < 2 || kernel.ascendingUntil(data, from, to) == to) {
            return;
        }
        if (kernel.descendingUntil(data, from, to) == to) {
            kernel.mirror(data, from, to, (to - from) / 2);
        } else if (workers == 1) {
            sortAlone(from, to, keys.least(), keys.greatest());
        } else {
            List<Piece> pieces = cut(new Piece(from, to, keys.least(), keys.greatest()), workers);
            operation.parallel(workers, pieces.size(), () -> task -> {
                Piece piece = pieces.get(task);
                new Quicksort<>(keys, operation).sortAlone(piece.from, piece.to, piece.least, piece.greatest);
            });
        }
    }

    /** Partitions level by level until there are several pieces a worker, and returns them largest first. */
    private List<Piece> cut(Piece whole, int workers) {
        long smallEnough = Math.max(whole.size() / (8L * workers), 32);
        List<Piece> done = new ArrayList<>();
        List<Piece> level = List.of(whole);
        for (int depth = depthLimit(8L * workers); depth > 0 && !level.isEmpty(); depth--) {
            List<Piece> large = level;
            Piece[] halves = new Piece[2 * large.size()];
            operation.parallel(workers, large.size(), () -> task -> {
                Piece piece = large.get(task);
                SortKernel<D> kernel = keys.twins().pick(piece.size());
                long threshold = Math.min(pivot(kernel, piece.from, piece.size(), task), piece.greatest - 1);
                long middle = kernel.partition(data, piece.from, piece.to, threshold);
                halves[2 * task] = new Piece(piece.from, middle, piece.least, threshold);
                halves[2 * task + 1] = new Piece(middle, piece.to, threshold + 1, piece.greatest);
            });
            level = new ArrayList<>();
            for (Piece half : halves) {
                if (half.least < half.greatest) {
                    (half.size() > smallEnough ? level : done).add(half);
                }
            }
        }
        done.addAll(level);
        done.sort(Comparator.comparingLong(Piece::size).reversed());
        return done;
    }

    private void sortAlone(long from, long to, long least, long greatest) {
        first = from;
        end = to;
        sort(from, to, least, greatest, depthLimit(to - from));
    }

    private static int depthLimit(long count) {
        return 2 * (Long.SIZE - Long.numberOfLeadingZeros(count));
    }

    private void sort(long from, long to, long least, long greatest, int depthLeft) {
        while (to - from > 1 && least < greatest) {
            long count = to - from;
            SortKernel<D> kernel = keys.twins().pick(count);
            if (count <= kernel.largestNetwork() && sortLeaf(kernel, from, (int) count)) {
                return;
            }
            if (count >= CANCEL_CHECK_FROM) {
                operation.checkCancelled();
            }
            random = random * 6364136223846793005L + 1442695040888963407L;
            long pivot = depthLeft-- > 0 ? pivot(kernel, from, count, random) : least + (greatest - least >>> 1);
            if (pivot == kernel.get(data, from) && kernel.ascendingUntil(data, from, to) == to) {
                return; // most likely all keys are equal
            }
            long threshold = Math.min(pivot, greatest - 1);
            long middle = kernel.partition(data, from, to, threshold);
            sort(from, middle, least, threshold, depthLeft);
            from = middle;
            least = threshold + 1;
        }
    }

    /**
     * Sorts a whole network's worth of keys around a leaf, so that no load needs a mask. That does the neighbours no
     * harm: pieces are in order, so each key stays within its own. Fails only if the sort has too few keys in all.
     */
    private boolean sortLeaf(SortKernel<D> kernel, long from, int count) {
        int size = Math.max(kernel.smallestNetwork(), Integer.highestOneBit(count - 1) << 1);
        if (size <= end - first) {
            kernel.network(data, Math.min(from, end - size), size);
            return true;
        }
        if (count <= kernel.smallestNetwork()) {
            kernel.insertionSort(data, from, from + count);
            return true;
        }
        return false;
    }

    /** Samples evenly from a random start, which no regular pattern in the keys can keep up with. */
    private long pivot(SortKernel<D> kernel, long from, long count, long random) {
        if (count < WIDER_SAMPLE_FROM) {
            long stride = count / 9;
            return kernel.ninther(data, from + ((random >>> 48) * stride >>> 16), stride);
        }
        long stride = count / 27;
        long start = from + ((random >>> 48) * stride >>> 16);
        long a = kernel.ninther(data, start, 3 * stride);
        long b = kernel.ninther(data, start + stride, 3 * stride);
        long c = kernel.ninther(data, start + 2 * stride, 3 * stride);
        return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
    }
}
