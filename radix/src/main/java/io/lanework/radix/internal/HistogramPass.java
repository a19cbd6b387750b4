package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;

/** One worker's pass over a source that counts the tuples of each partition. */
public sealed class HistogramPass permits ScatterPass {
    final TupleSource.Reader reader;
    final int[] digits;

    final int keyWidth;
    final PartitionFunction rule;
    final Operation operation;

    HistogramPass(TupleSource source, PartitionFunction rule, Operation operation) {
        this.rule = rule;
        this.operation = operation;
        reader = source.open(operation);
        keyWidth = source.keyWidth();
        digits = new int[Math.min(source.keysAtOnce(), source.rows())];
    }

    /** A worker with fewer rows than counters would spend its time and memory on those. */
    static int workersFor(TupleSource source, PartitionFunction rule, Operation operation) {
        return Math.clamp(source.rows() / rule.partitions(), 1, operation.workers.countFor(source.rows()));
    }

    /** Returns the histogram of each of {@code parts} chunks of the source. */
    public static int[][] histograms(TupleSource source, PartitionFunction rule, int parts, Operation operation) {
        int[][] histograms = new int[parts][];
        operation.workers.forEachChunk(source.rows(), parts, (part, from, to) -> {
            histograms[part] = new int[rule.partitions()];
            new HistogramPass(source, rule, operation).count(from, to, histograms[part]);
        });
        return histograms;
    }

    /** Returns the histogram of the whole source. */
    public static int[] histogram(TupleSource source, PartitionFunction rule, Operation operation) {
        int parts = workersFor(source, rule, operation);
        int[][] histograms = histograms(source, rule, parts, operation);
        for (int part = 1; part < parts; part++) {
            for (int partition = 0; partition < rule.partitions(); partition++) {
                histograms[0][partition] += histograms[part][partition];
            }
        }
        return histograms[0];
    }

    void count(long from, long to, int[] histogram) {
        for (long row = from; row < to; row += digits.length) {
            operation.checkCancelled();
            rule.count(reader.keys((int) row, (int) Math.min(digits.length, to - row)), keyWidth, histogram, digits);
        }
    }
}
