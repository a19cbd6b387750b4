package io.lanework.radix.internal;

import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import java.util.ArrayList;
import java.util.List;

/**
 * Stable partitioning in one or more passes. In the first, each worker counts its chunk of the input, a prefix sum
 * gives it a private chunk of every partition, and it scatters there without locks. Each later pass splits the
 * partitions so far, one to a task.
 */
public record Partitioning(List<PartitionFunction> passes, Scatter scatter) {
    /** Shares a range of bits evenly among the passes, highest bits first. */
    public static Partitioning inPasses(PartitionFunction.RadixBits rule, int passCount, Scatter scatter) {
        List<PartitionFunction> passes = new ArrayList<>();
        for (int left = rule.count(); passes.size() < passCount; ) {
            int count = Math.ceilDiv(left, passCount - passes.size());
            left -= count;
            passes.add(new PartitionFunction.RadixBits(rule.base(), rule.shift() + left, count));
        }
        return new Partitioning(passes, scatter);
    }

    /** Fills native {@code out}, and returns where each partition starts, followed by where the last ends. */
    public int[] run(TupleSource source, Tuples out, Operation operation) {
        int workers = operation.workers.countFor(source.rows());
        Tuples spare =
                Tuples.allocate(passes.size() > 1 ? source.rows() : 0, out.keyWidth(), out.payloadWidth(), operation);
        Tuples written = passes.size() % 2 == 1 ? out : spare;
        int[] offsets = firstPass(source, written, operation);
        for (PartitionFunction rule : passes.subList(1, passes.size())) {
            TupleSource input = TupleSource.of(written);
            written = written.equals(out) ? spare : out;
            offsets = laterPass(input, offsets, rule, written, workers, operation);
        }
        spare.release(operation);
        return offsets;
    }

    /** Moves keys with their int payloads into new scratch memory. Later passes leave each partition in one piece. */
    public Partitions run(TupleSource source, Placement placement, Operation operation) {
        PartitionFunction first = passes.getFirst();
        int workers = HistogramPass.workersFor(source, first, operation);
        long room = placement.room(source.rows(), first.partitions(), workers);
        Arguments.inRange("the room that one scan needs", room, 0, Integer.MAX_VALUE);
        Tuples held = Tuples.allocate(room, source.keyWidth(), Integer.BYTES, operation);
        Partitions parts = placement.scatter(source, first, scatter, workers, held, operation);
        for (PartitionFunction rule : passes.subList(1, passes.size())) {
            Tuples out = Tuples.allocate(parts.rows(), source.keyWidth(), Integer.BYTES, operation);
            parts = new Partitions(
                    TupleSource.of(out), laterPass(parts.source(), parts.offsets(), rule, out, workers, operation));
            held.release(operation);
            held = out;
        }
        return parts;
    }

    private int[] firstPass(TupleSource source, Tuples out, Operation operation) {
        PartitionFunction rule = passes.getFirst();
        int workers = HistogramPass.workersFor(source, rule, operation);
        int[][] cursors = HistogramPass.histograms(source, rule, workers, operation);
        int[] offsets = new int[rule.partitions() + 1];
        offsets[rule.partitions()] = toCursors(cursors, rule.partitions(), 0, offsets, 0);
        try (Operation step = operation.nested()) {
            step.workers.forEachChunk(
                    source.rows(),
                    workers,
                    (part, from, to) -> new ScatterPass(source, rule, out, to - from, scatter, step)
                            .scatter(from, to, cursors[part]));
        }
        return offsets;
    }

    private int[] laterPass(
            TupleSource source, int[] coarse, PartitionFunction rule, Tuples out, int workers, Operation operation) {
        int tasks = coarse.length - 1;
        int fanOut = rule.partitions();
        int[] offsets = new int[tasks * fanOut + 1];
        offsets[tasks * fanOut] = coarse[tasks];
        try (Operation step = operation.nested()) {
            step.workers.parallel(workers, tasks, () -> {
                ScatterPass scatterPass = new ScatterPass(source, rule, out, source.rows() / tasks, scatter, step);
                return task -> scatterPass.partition(coarse[task], coarse[task + 1], offsets, task * fanOut);
            });
        }
        return offsets;
    }

    /** Turns counts into the indexes where each worker's share of each partition starts, and returns the end. */
    static int toCursors(int[][] counts, int partitions, int start, int[] offsets, int firstOffset) {
        for (int partition = 0; partition < partitions; partition++) {
            offsets[firstOffset + partition] = start;
            for (int[] share : counts) {
                int count = share[partition];
                share[partition] = start;
                start += count;
            }
        }
        return start;
    }

    /**
     * Decides {@link Scatter#AUTO}. Buffers pay once the output outgrows the cache and the partitions outnumber what the
     * hardware prefetches, if one line of each fits in L2 and each fills several times.
     */
    public static Scatter resolve(Scatter scatter, int partitions, long bytes, Operation operation) {
        if (scatter != Scatter.AUTO) {
            return scatter;
        }
        long level2 = operation.caches().level2();
        return bytes > 4 * level2 && partitions >= 32 && partitions * 64L <= level2 && bytes / partitions >= 2048
                ? Scatter.WRITE_COMBINING
                : Scatter.PLAIN;
    }
}
