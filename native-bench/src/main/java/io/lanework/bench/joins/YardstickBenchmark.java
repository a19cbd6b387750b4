package io.lanework.bench.joins;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.sort.Highway;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.TearDown;

/** What the joins of {@link Workload#B} are held against. */
public class YardstickBenchmark extends TimedJoin {
    private List<MemorySegment> keys = List.of();

    /** For each side, room for a long a row. */
    private List<MemorySegment> targets = List.of();

    private long rows;
    private boolean copied;

    @Override
    void prepare() {
        Workload.Rows workload = Workload.B.generate(log2Rows, SEED);
        Tables tables = Tables.of(workload, KeyForm.INT, arena);
        expected = workload.checksum();
        rows = workload.built();
        keys = List.of(
                tables.left().getFirst().values(), tables.right().getFirst().values());
        targets = List.of(arena.allocate(8 * rows, 64), arena.allocate(8 * rows, 64));
    }

    /** Copies both key columns on one thread. */
    @Benchmark
    public void copy() {
        targets.get(0).copyFrom(keys.get(0));
        targets.get(1).copyFrom(keys.get(1));
        copied = true;
    }

    @TearDown(Level.Iteration)
    public void verifyCopies() {
        for (int side = 0; copied && side < 2; side++) {
            check(targets.get(side).asSlice(0, 4 * rows).mismatch(keys.get(side)) < 0, "the copy");
        }
    }

    /** Packs each key with its row id and sorts the two sides, at once if there are two threads. All threads then merge. */
    @Benchmark
    public void vqsortAndMerge() {
        if (threads == 1) {
            sortSide(0);
            sortSide(1);
        } else {
            sumInParallel(2, this::sortSide);
        }
        verify(sumInParallel(threads, part -> merge(rows * part / threads, rows * (part + 1) / threads)));
    }

    private long sortSide(int side) {
        MemorySegment source = keys.get(side);
        MemorySegment words = targets.get(side);
        for (long row = 0; row < rows; row++) {
            words.setAtIndex(JAVA_LONG, row, ((long) source.getAtIndex(JAVA_INT, row) << 32) | row);
        }
        Highway.sort(words, Long.BYTES);
        return 0;
    }

    /** Both sides hold the same keys, so a stretch of the left finds its partners from the same position on. */
    private long merge(long from, long to) {
        MemorySegment left = targets.get(0);
        MemorySegment right = targets.get(1);
        long sum = 0;
        for (long at = from, partner = from; at < to && partner < rows; ) {
            long leftWord = left.getAtIndex(JAVA_LONG, at);
            long rightWord = right.getAtIndex(JAVA_LONG, partner);
            if ((rightWord >> 32) < (leftWord >> 32)) {
                partner++;
            } else {
                sum += (rightWord >> 32) == (leftWord >> 32) ? (int) (leftWord ^ rightWord) : 0;
                at++;
            }
        }
        return sum;
    }

    private long sumInParallel(int tasks, IntToLongFunction task) {
        List<CompletableFuture<Long>> started = IntStream.range(0, tasks)
                .mapToObj(index -> CompletableFuture.supplyAsync(() -> task.applyAsLong(index), executor))
                .toList();
        return started.stream().mapToLong(CompletableFuture::join).sum();
    }
}
