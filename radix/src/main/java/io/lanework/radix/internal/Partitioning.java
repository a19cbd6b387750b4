package io.lanework.radix.internal;

import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Stable partitioning in one or more passes. In the first, each worker counts its stretch of the input, a prefix sum
 * gives it a private stretch of every partition, and it scatters there without locks. Each later pass splits the
 * partitions so far, one to a task.
 */
public record Partitioning(List<Digits> passes, Scatter scatter) {
    public static Partitioning byBits(int shift, int bits, int passCount, Scatter scatter) {
        return inPasses(new Digits.Bits(shift, bits), passCount, scatter);
    }

    /**
     * Shares the bits of a rule's digit evenly among the passes, highest bits first. With several, empty partitions
     * round the number up to a power of two.
     */
    public static Partitioning inPasses(Digits rule, int passCount, Scatter scatter) {
        List<Digits> passes = new ArrayList<>();
        for (int left = rule.bitCount(); passes.size() < passCount; ) {
            int count = Math.ceilDiv(left, passCount - passes.size());
            left -= count;
            passes.add(passCount == 1 ? rule : rule.part(left, count));
        }
        return new Partitioning(passes, scatter);
    }

    /** Fills native {@code out}, and returns where each partition starts, followed by where the last ends. */
    public int[] run(Source source, Tuples out, Operation operation) {
        int workers = operation.workersFor(source.rows());
        Tuples spare =
                Tuples.allocate(passes.size() > 1 ? source.rows() : 0, out.keyWidth(), out.payloadWidth(), operation);
        Tuples written = passes.size() % 2 == 1 ? out : spare;
        int[] offsets = firstPass(source, written, operation);
        for (Digits rule : passes.subList(1, passes.size())) {
            Source input = Source.of(written);
            written = written.equals(out) ? spare : out;
            offsets = laterPass(input, offsets, rule, written, workers, operation);
        }
        spare.release(operation);
        return offsets;
    }

    private int[] firstPass(Source source, Tuples out, Operation operation) {
        Digits rule = passes.getFirst();
        int workers = Counter.workersFor(source, rule, operation);
        int[][] cursors = Counter.histograms(source, rule, workers, operation);
        int[] offsets = new int[rule.partitions() + 1];
        offsets[rule.partitions()] = toCursors(cursors, rule.partitions(), 0, offsets, 0);
        operation.forEachStretch(source.rows(), workers, (part, from, to) -> {
            Worker worker = new Worker(source, rule, out, to - from, operation);
            worker.scatter(from, to, cursors[part]);
            worker.writer.release(operation);
        });
        return offsets;
    }

    private int[] laterPass(Source source, int[] coarse, Digits rule, Tuples out, int workers, Operation operation) {
        int tasks = coarse.length - 1;
        int fanOut = rule.partitions();
        int[] offsets = new int[tasks * fanOut + 1];
        offsets[tasks * fanOut] = coarse[tasks];
        Queue<Writer> writers = new ConcurrentLinkedQueue<>();
        operation.parallel(workers, tasks, () -> {
            Worker worker = new Worker(source, rule, out, source.rows() / tasks, operation);
            writers.add(worker.writer);
            int[][] cursors = {new int[fanOut]};
            return task -> {
                Arrays.fill(cursors[0], 0);
                worker.counter.count(coarse[task], coarse[task + 1], cursors[0]);
                toCursors(cursors, fanOut, coarse[task], offsets, task * fanOut);
                worker.scatter(coarse[task], coarse[task + 1], cursors[0]);
            };
        });
        writers.forEach(writer -> writer.release(operation));
        return offsets;
    }

    /** Turns counts into the indexes where each worker's share of each partition starts, and returns the end. */
    private static int toCursors(int[][] counts, int partitions, int start, int[] offsets, int firstOffset) {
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

    private final class Worker {
        final Counter counter;
        private final Digits rule;
        final Writer writer;
        private final int keyWidth;
        private final Operation operation;

        Worker(Source source, Digits rule, Tuples out, long typicalRows, Operation operation) {
            this.rule = rule;
            this.operation = operation;
            keyWidth = out.keyWidth();
            counter = new Counter(source, rule, operation);
            long bytes = typicalRows * (keyWidth + out.payloadWidth());
            writer = resolve(scatter, rule.partitions(), bytes, operation) == Scatter.PLAIN
                    ? new PlainWriter(out)
                    : new CombiningWriter(rule.partitions(), typicalRows, out, operation);
        }

        void scatter(long from, long to, int[] cursors) {
            writer.begin(cursors);
            for (long row = from; row < to; row += Segments.BATCH) {
                operation.checkCancelled();
                Batch batch = counter.reader.tuples((int) row, Segments.batch(row, to));
                rule.extract(batch, keyWidth, counter.digits);
                writer.write(batch, counter.digits);
            }
            writer.finish();
        }
    }
}
