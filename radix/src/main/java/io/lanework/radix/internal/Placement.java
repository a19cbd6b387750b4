package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import java.util.List;

/** Where the first pass of a partitioning puts its tuples, for a reader that needs no partition in one piece. */
public enum Placement {
    /** After a histogram, in a chunk that each worker has in each partition. */
    CONTIGUOUS,

    /** After a histogram, in the worker's own chunk of the output. */
    CHUNKED,

    /** In one scan, in lists of blocks that each worker has to itself. */
    PRIVATE_BLOCKS,

    /** In one scan, in one list of blocks for each partition. */
    SHARED_BLOCKS;

    private static final int WORKERS_FOR_BLOCKS = 4;

    /**
     * One scan saves the histogram, where there are rows enough to fill its blocks and to leave room for their ends. But blocks get shorter with
     * each worker, and all workers' blocks share pages. In chunks, a partition's pieces are eight times as long, and a worker writes only pages
     * that it has touched first.
     */
    public static Placement fastest(long rows, Operation operation) {
        if (rows <= 2 * operation.caches().level2()) {
            return CONTIGUOUS;
        }
        return operation.workers.threads() <= WORKERS_FOR_BLOCKS && rows < 1 << 30 ? PRIVATE_BLOCKS : CHUNKED;
    }

    public boolean scansOnce() {
        return this == PRIVATE_BLOCKS || this == SHARED_BLOCKS;
    }

    /** The tuples that the output must have room for. */
    public long room(int rows, int partitions, int workers) {
        return scansOnce() ? BlockLists.room(rows, partitions, lists(workers)) : rows;
    }

    private int lists(int workers) {
        return this == SHARED_BLOCKS ? 1 : workers;
    }

    /** Fills {@code out}, which has the {@link #room}. */
    Partitions scatter(
            TupleSource source, PartitionFunction rule, Scatter scatter, int workers, Tuples out, Operation operation) {
        if (this == CONTIGUOUS) {
            return new Partitions(
                    TupleSource.of(out), new Partitioning(List.of(rule), scatter).run(source, out, operation));
        }
        if (this == CHUNKED) {
            int[][] chunks = new int[workers][rule.partitions() + 1];
            operation.workers.forEachChunk(source.rows(), workers, (part, from, to) -> {
                try (Operation step = operation.nested()) {
                    ScatterPass scatterPass = new ScatterPass(source, rule, out, to - from, scatter, step);
                    chunks[part][rule.partitions()] = scatterPass.partition((int) from, (int) to, chunks[part], 0);
                }
            });
            return Extents.ofChunks(out, chunks, operation);
        }
        BlockLists blocks = new BlockLists(source.rows(), rule.partitions(), lists(workers), operation);
        operation.workers.forEachChunk(source.rows(), workers, (part, from, to) -> {
            try (Operation step = operation.nested()) {
                new ScatterPass(source, rule, out, to - from, Scatter.WRITE_COMBINING, step)
                        .scatter(from, to, this == SHARED_BLOCKS ? blocks.shared() : blocks.own(part));
            }
        });
        return blocks.read(out);
    }
}
