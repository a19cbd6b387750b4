package io.lanework.radix.internal;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.SpillFile;
import java.util.Arrays;

/**
 * Partitions more tuples than memory holds. One chunk after another is partitioned in memory and appended to a file of keys
 * and one of payloads, so the disk sees only long writes, and the number of files does not grow with the partitions.
 */
public final class ExternalPartitioning {
    /** Larger chunks make the pieces of a partition longer than reading them gains from. */
    private static final int LARGEST_CHUNK = 1 << 22;

    /** The tuples in the mean piece of a partition, below which a page read from the disk is mostly wasted. */
    private static final int SHORTEST_PIECE = 256;

    private ExternalPartitioning() {}

    /** The most bits that are worth partitioning by at once. */
    public static int maxBits(int keyWidth, Operation operation) {
        return Math.max(1, Bitmap.bitsFor(chunkRows(keyWidth, operation) / SHORTEST_PIECE) - 1);
    }

    /** Leaves room for the partitioner's buffers, and for a second pass. */
    private static int chunkRows(int keyWidth, Operation operation) {
        return Math.clamp(operation.memory.available() / 3 / (keyWidth + Integer.BYTES), Segments.BATCH, LARGEST_CHUNK);
    }

    /** Returns the partitions of a source with int payloads and at least one row. They last as long as the operation. */
    public static Partitions run(TupleSource source, Partitioning partitioning, Operation operation) {
        int width = source.keyWidth();
        int chunkRows = Math.min(source.rows(), chunkRows(width, operation));
        int[][] chunks = new int[Math.ceilDiv(source.rows(), chunkRows)][];
        try (SpillFile keys = operation.spill().newFile();
                SpillFile payloads = operation.spill().newFile()) {
            int written = 0;
            for (int chunk = 0; chunk < chunks.length; chunk++) {
                int from = chunk * chunkRows;
                TupleSource rows = source.slice(from, from + Math.min(chunkRows, source.rows() - from));
                try (Operation step = operation.nested()) {
                    Tuples out = Tuples.allocate(chunkRows, width, Integer.BYTES, step);
                    int[] offsets = partitioning.run(rows, out, step);
                    Tuples full = out.slice(0, offsets[offsets.length - 1]);
                    step.workers.parallel(
                            step.workers.countFor(full.count()),
                            2,
                            () -> column -> (column == 0 ? keys : payloads)
                                    .append(column == 0 ? full.keys() : full.payloads()));
                    int first = written;
                    chunks[chunk] =
                            Arrays.stream(offsets).map(offset -> first + offset).toArray();
                    written += (int) full.count();
                }
            }
            return Extents.ofChunks(new Tuples(keys.map(), width, payloads.map(), Integer.BYTES), chunks, operation);
        }
    }
}
