package io.lanework.radix.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import java.util.Arrays;

/** One worker's part in one pass of a partitioning. */
final class Mover implements AutoCloseable {
    private final Counter counter;
    private final Digits rule;
    private final Writer writer;
    private final int keyWidth;
    private final Operation operation;
    private final int[][] cursors;

    Mover(Source source, Digits rule, Writer writer, Operation operation) {
        this.rule = rule;
        this.writer = writer;
        this.operation = operation;
        keyWidth = source.keyWidth();
        counter = new Counter(source, rule, operation);
        cursors = new int[][] {new int[rule.partitions()]};
    }

    static Mover of(Source source, Digits rule, Tuples out, long typicalRows, Scatter scatter, Operation operation) {
        long bytes = typicalRows * (out.keyWidth() + out.payloadWidth());
        Writer writer = Partitioning.resolve(scatter, rule.partitions(), bytes, operation) == Scatter.PLAIN
                ? new PlainWriter(out)
                : new CombiningWriter(rule.partitions(), typicalRows, out, operation);
        return new Mover(source, rule, writer, operation);
    }

    /** Partitions a stretch into the same stretch of the output. Writes where each partition starts, and returns the end. */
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

    /** Passes a stretch to a writer that has begun. */
    void move(long from, long to) {
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            Batch batch = counter.reader.tuples((int) row, Segments.batch(row, to));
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
