package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One worker's part in a pass of a partitioning: it moves its tuples to their partitions. Its buffers last as long as its operation. */
final class ScatterPass extends HistogramPass {
    private final Tuples out;

    /** Null if each tuple is stored straight into its partition. */
    private final @Nullable WriteCombiningWriter writer;

    private final int[][] cursors;

    ScatterPass(
            TupleSource source,
            PartitionFunction rule,
            Tuples out,
            long typicalRows,
            Scatter scatter,
            Operation operation) {
        super(source, rule, operation);
        this.out = out;
        long bytes = typicalRows * (out.keyWidth() + out.payloadWidth());
        writer = Partitioning.resolve(scatter, rule.partitions(), bytes, operation) == Scatter.PLAIN
                ? null
                : new WriteCombiningWriter(rule.partitions(), typicalRows, out, operation);
        cursors = new int[][] {new int[rule.partitions()]};
    }

    /** Partitions a chunk into the same chunk of the output. Writes where each partition starts, and returns the end. */
    int partition(int from, int to, int[] offsets, int firstOffset) {
        Arrays.fill(cursors[0], 0);
        count(from, to, cursors[0]);
        int end = Partitioning.toCursors(cursors, rule.partitions(), from, offsets, firstOffset);
        scatter(from, to, cursors[0]);
        return end;
    }

    /** Moves a chunk, given the index in the output at which each partition's first tuple belongs. Changes those. */
    void scatter(long from, long to, int[] starts) {
        if (writer != null) {
            writer.begin(starts);
        }
        move(from, to, starts);
    }

    /** Moves a chunk to blocks, which takes write-combining. */
    void scatter(long from, long to, OutputAllocator blocks) {
        Objects.requireNonNull(writer).begin(blocks);
        move(from, to, cursors[0]);
    }

    private void move(long from, long to, int[] starts) {
        for (long row = from; row < to; row += Segments.BATCH) {
            operation.checkCancelled();
            TupleBatch batch = reader.tuples((int) row, Segments.batch(row, to));
            rule.extract(batch, keyWidth, digits);
            if (writer == null) {
                ScatterKernel.of(out).pick(0).scatter(batch, digits, starts, out);
            } else {
                writer.write(batch, digits);
            }
        }
        if (writer != null) {
            writer.finish();
        }
    }
}
