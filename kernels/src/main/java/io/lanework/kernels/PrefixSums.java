package io.lanework.kernels;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;

/**
 * Running sums of ints and longs.
 *
 * <p>{@code sums} may be {@code values} itself. Sums wrap on overflow, as {@code +} does, and nothing reports it. To sum
 * a sequence piece by piece, pass each call's result as the next call's carry. Segments may have any length, and those
 * larger than L2 are shared among the workspace's threads.
 */
public final class PrefixSums {
    private enum SumKind {
        INCLUSIVE,
        EXCLUSIVE
    }

    private PrefixSums() {}

    /** Writes for each int the sum of the values up to and including it, and returns the total. */
    public static int inclusiveInts(MemorySegment values, MemorySegment sums) {
        return inclusiveInts(values, 0, sums, Workspace.temporary());
    }

    /** Writes for each int {@code carry} plus the values up to and including it, and returns the next carry. */
    public static int inclusiveInts(MemorySegment values, int carry, MemorySegment sums, Workspace workspace) {
        return (int) run(SumKind.INCLUSIVE, Integer.BYTES, values, carry, sums, workspace);
    }

    /** Writes for each int the sum of the values before it, and returns the total. */
    public static int exclusiveInts(MemorySegment values, MemorySegment sums) {
        return exclusiveInts(values, 0, sums, Workspace.temporary());
    }

    /** Writes for each int {@code carry} plus the values before it, and returns the next carry. */
    public static int exclusiveInts(MemorySegment values, int carry, MemorySegment sums, Workspace workspace) {
        return (int) run(SumKind.EXCLUSIVE, Integer.BYTES, values, carry, sums, workspace);
    }

    /** Writes for each long the sum of the values up to and including it, and returns the total. */
    public static long inclusiveLongs(MemorySegment values, MemorySegment sums) {
        return inclusiveLongs(values, 0, sums, Workspace.temporary());
    }

    /** Writes for each long {@code carry} plus the values up to and including it, and returns the next carry. */
    public static long inclusiveLongs(MemorySegment values, long carry, MemorySegment sums, Workspace workspace) {
        return run(SumKind.INCLUSIVE, Long.BYTES, values, carry, sums, workspace);
    }

    /** Writes for each long the sum of the values before it, and returns the total. */
    public static long exclusiveLongs(MemorySegment values, MemorySegment sums) {
        return exclusiveLongs(values, 0, sums, Workspace.temporary());
    }

    /** Writes for each long {@code carry} plus the values before it, and returns the next carry. */
    public static long exclusiveLongs(MemorySegment values, long carry, MemorySegment sums, Workspace workspace) {
        return run(SumKind.EXCLUSIVE, Long.BYTES, values, carry, sums, workspace);
    }

    private static long run(
            SumKind kind, int width, MemorySegment values, long carry, MemorySegment sums, Workspace workspace) {
        long count = Arguments.count("values", values, width);
        MemorySegment out = Arguments.output("sums", sums, width, count);
        Arguments.sameOrDisjoint("sums", out, "values", values);
        try (Operation operation = Operation.begin(workspace)) {
            operation.workers.checkAccessible("values", values);
            operation.workers.checkAccessible("sums", out);
            SumJob job = new SumJob(kind, width, values, out, operation);
            int workers = operation.workers.countFor(count);
            return workers == 1 || values.byteSize() <= operation.caches().level2()
                    ? job.scan(0, count, carry)
                    : job.scanInParallel(workers, count, carry);
        }
    }

    private record SumJob(SumKind kind, int width, MemorySegment values, MemorySegment sums, Operation operation) {
        long scan(long from, long to, long carry) {
            NativeWindow in = new NativeWindow(values, width, operation);
            NativeWindow out = new NativeWindow(sums, width, operation);
            int step = NativeWindow.step(in, out);
            for (long row = from; row < to; row += step) {
                operation.checkCancelled();
                int count = (int) Math.min(step, to - row);
                long first = in.read(row, count);
                Scan kernel = Scan.of(width).pick(count);
                carry = kind == SumKind.INCLUSIVE
                        ? kernel.inclusive(in.memory(), first, count, carry, out.memory(), out.indexOf(row))
                        : kernel.exclusive(in.memory(), first, count, carry, out.memory(), out.indexOf(row));
                out.flush(row, count);
            }
            return carry;
        }

        /**
         * Cuts one chunk more than there are workers. While the first is scanned, the middle ones are only summed;
         * that gives the carries with which all but the first are then scanned.
         */
        long scanInParallel(int workers, long count, long carry) {
            long[] carries = new long[workers];
            operation.workers.parallel(workers, workers, () -> part -> {
                long from = Workers.chunkStart(count, workers + 1, part);
                long to = Workers.chunkStart(count, workers + 1, part + 1);
                carries[part] = part == 0 ? scan(from, to, carry) : sum(from, to);
            });
            for (int part = 1; part < workers; part++) {
                carries[part] += carries[part - 1];
            }
            operation.workers.parallel(workers, workers, () -> part -> {
                long from = Workers.chunkStart(count, workers + 1, part + 1);
                carries[part] = scan(from, Workers.chunkStart(count, workers + 1, part + 2), carries[part]);
            });
            return carries[workers - 1];
        }

        private long sum(long from, long to) {
            NativeWindow in = new NativeWindow(values, width, operation);
            MemorySegment unused = operation.memory.allocate((long) Segments.BATCH * width); // stays in L1
            long sum = 0;
            for (long row = from; row < to; row += Segments.BATCH) {
                operation.checkCancelled();
                int count = Segments.batch(row, to);
                sum = Scan.of(width).pick(count).inclusive(in.memory(), in.read(row, count), count, sum, unused, 0);
            }
            return sum;
        }
    }
}
