package io.lanework.sort.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The first levels of a {@link Quicksort} that is shared among workers, or too large to partition between two checks for
 * cancelling. A large piece is partitioned in chunks, and then the keys on the wrong side of its middle trade places:
 *
 * <pre>
 * | low | HIGH | low | HI:gh | LOW | high |
 *                        ^ middle
 * </pre>
 */
final class ParallelPartition<D> {
    /** Keys from {@code from} up to {@code to}, none below {@code least} or above {@code greatest}. */
    record Piece(long from, long to, long least, long greatest) {
        long size() {
            return to - from;
        }
    }

    /** The largest piece has this fraction of a worker's keys. Most are smaller and come last, so the workers finish together. */
    private static final int PIECES_PER_WORKER = 2;

    private final SortableKeys<D> keys;
    private final int workers;
    private final Operation operation;
    private final SplittableRandom random = new SplittableRandom(0);

    ParallelPartition(SortableKeys<D> keys, int workers, Operation operation) {
        this.keys = keys;
        this.workers = workers;
        this.operation = operation;
    }

    /** The most keys for one call of a kernel: some tens of milliseconds. Small caches lower the bar. */
    static long maxAtOnce(Operation operation) {
        return Math.min(1 << 25, 32 * operation.caches().level2());
    }

    /** Partitions until the pieces are small, and returns those that need sorting, largest first. */
    List<Piece> cut(long from, long to) {
        long chunk = Math.min(Math.ceilDiv(to - from, workers), maxAtOnce(operation));
        long smallEnough =
                Math.max(workers == 1 ? chunk : Math.min(chunk, (to - from) / workers / PIECES_PER_WORKER), 32);
        List<Piece> done = new ArrayList<>();
        List<Piece> level = List.of(new Piece(from, to, keys.least(), keys.greatest()));
        for (int depthLeft = Quicksort.depthLimit((to - from) / smallEnough); !level.isEmpty(); depthLeft--) {
            List<Split> splits = new ArrayList<>();
            List<Runnable> partitions = new ArrayList<>();
            for (Piece piece : level) {
                splits.add(new Split(piece, chunk, depthLeft > 0));
                splits.getLast().addPartitions(partitions);
            }
            runAll(partitions);
            List<Runnable> swaps = new ArrayList<>();
            splits.forEach(split -> split.addSwaps(swaps));
            runAll(swaps);
            level = new ArrayList<>();
            for (Split split : splits) {
                for (Piece half : split.halves()) {
                    if (half.least < half.greatest) {
                        (half.size() > smallEnough ? level : done).add(half);
                    }
                }
            }
        }
        done.sort(Comparator.comparingLong(Piece::size).reversed());
        return done;
    }

    private void runAll(List<Runnable> tasks) {
        operation.workers.parallel(
                workers, tasks.size(), () -> task -> tasks.get(task).run());
    }

    private final class Split {
        private final Piece piece;
        private final long threshold;

        /** Where the high keys of each chunk start. */
        private final long[] middles;

        private long middle;

        Split(Piece piece, long chunk, boolean sampled) {
            this.piece = piece;
            threshold = sampled
                    ? Math.min(
                            Quicksort.pivot(
                                    keys.dispatch().pick(0), keys.data(), piece.from, piece.size(), random.nextLong()),
                            piece.greatest - 1)
                    : piece.least + ((piece.greatest - piece.least) >>> 1);
            middles = new long[(int) Math.ceilDiv(piece.size(), chunk)];
        }

        private long start(int chunk) {
            return piece.from + Workers.chunkStart(piece.size(), middles.length, chunk);
        }

        void addPartitions(List<Runnable> tasks) {
            for (int i = 0; i < middles.length; i++) {
                int chunk = i;
                tasks.add(() -> middles[chunk] = keys.dispatch()
                        .pick(start(chunk + 1) - start(chunk))
                        .partition(keys.data(), start(chunk), start(chunk + 1), threshold));
            }
        }

        void addSwaps(List<Runnable> tasks) {
            middle = piece.from;
            for (int chunk = 0; chunk < middles.length; chunk++) {
                middle += middles[chunk] - start(chunk);
            }
            long share = Math.ceilDiv(piece.size() / middles.length, 4);
            int lowChunk = middles.length;
            long lowFrom = 0;
            long lowTo = 0;
            for (int chunk = 0; chunk < middles.length; chunk++) {
                long highTo = Math.min(start(chunk + 1), middle);
                for (long high = middles[chunk]; high < highTo; ) {
                    while (lowFrom >= lowTo) {
                        lowChunk--;
                        lowFrom = Math.max(start(lowChunk), middle);
                        lowTo = middles[lowChunk];
                    }
                    long count = Math.min(share, Math.min(highTo - high, lowTo - lowFrom));
                    tasks.add(swap(high, lowTo, count));
                    high += count;
                    lowTo -= count;
                }
            }
        }

        private Runnable swap(long first, long end, long count) {
            return () -> keys.dispatch().pick(count).mirror(keys.data(), first, end, count);
        }

        List<Piece> halves() {
            return List.of(
                    new Piece(piece.from, middle, piece.least, threshold),
                    new Piece(middle, piece.to, threshold + 1, piece.greatest));
        }
    }
}
