package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import java.util.Arrays;

/** One worker's part in a pass of a partitioning: it moves its tuples to their partitions. */
final class ScatterPass implements AutoCloseable {
    private final HistogramPass counter;
    private final PartitionFunction rule;
    private final PartitionWriter writer;
    private final int keyWidth;
    private final Operation operation;
    private final int[][] cursors;

    ScatterPass(TupleSource source, PartitionFunction rule, PartitionWriter writer, Operation operation) {
        this.rule = rule;
        this.writer = writer;
        this.operation = operation;
        keyWidth = source.keyWidth();
        counter = new HistogramPass(source, rule, operation);
        cursors = new int[][] {new int[rule.partitions()]};
    }

    static ScatterPass of(
            TupleSource source,
            PartitionFunction rule,
            Tuples out,
            long typicalRows,
            Scatter scatter,
            Operation operation) {
        long bytes = typicalRows * (out.keyWidth() + out.payloadWidth());
        PartitionWriter writer = Partitioning.resolve(scatter, rule.partitions(), bytes, operation) == Scatter.PLAIN
                ? new PlainWriter(out)
                : new WriteCombiningWriter(rule.partitions(), typicalRows, out, operation);
        return new ScatterPass(source, rule, writer, operation);
    }

    /** Partitions a chunk into the same chunk of the output. Writes where each partition starts, and returns the end. */
    int partition(int from, int to, int[] offsets, int firstOffset) {
        Arrays.fill(cursors[0], 0);
        counter.count(from, to, cursors[0]);
        int end = Partitioning.toCursors(cursors, rule.partitions(), from, offsets, firstOffset);
        scatter(from, to, cursors[0]);
        return end;
    }

    void scatter(long from, long to, int[] starts) {
        writer.begin(starts);
        move(from, to);
    }

    /** Passes a chunk to a writer that has begun. */
    void move(long from, long to) {
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            TupleBatch batch = counter.reader.tuples((int) row, Segments.batch(row, to));
            rule.extract(batch, keyWidth, counter.digits);
            writer.write(batch, counter.digits);
        }
        writer.finish();
    }

    @Override
    public void close() {
        writer.release(operation);
    }
}
