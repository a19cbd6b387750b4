package io.lanework.bench.shell;

import io.lanework.kernels.Simd;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.util.Locale;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.DoubleStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The shell's shared resources, its help and its stopwatch. */
public final class Shell {
    /** Native memory that lives as long as the shell. */
    public static final Arena arena = Arena.global();

    /** For Arrow batches. */
    public static final BufferAllocator allocator = new RootAllocator();

    /** Has a thread for each core. */
    public static final Workspace workspace = Workspace.builder()
            .parallel(ForkJoinPool.commonPool(), Runtime.getRuntime().availableProcessors())
            .build();

    private static final long PATIENCE_NANOS = 1_000_000_000;

    private Shell() {}

    /** Warms up all kernels in the background, so that they are ready by the time the first lines are typed. */
    public static void startWarmUp() {
        var _ = Simd.warmUpAsync(
                task -> Thread.ofPlatform().daemon().name("warm-up").start(task));
    }

    public static void help() {
        IO.println("""
                Data     randomInts(rows, bound)  randomLongs(rows)  shuffled(rows)  sample(column, rows)  zipf(column, rows, exponent)
                Files    loadCsv(path)  loadCsv(path, Map.of(option, value))  loadParquet(path)  loadArrow(path)
                         saveCsv(rows, path)  saveParquet(rows, path)  saveArrow(rows, path), each perhaps with REPLACE_EXISTING
                Chains   table.filter(...)  .join(...)  .groupBy(...).sum(...)  .sort(...)  .limit(count)  .select(names...), in any order
                Tables   show(columns...)  show(ints)  show(join)  show(result)  show(statistics)  show(table)  show(groups)
                         show(partitioner, keys)  histogram(counts)  show(network)  show(network, keys...)
                Time     time(() -> join.count())  Simd.describe()  Simd.status()
                Memory   arena for segments, allocator for Arrow, workspace for all cores
                Tab completes names and shows signatures. docs/tour.md is a first walk, and /exit leaves.""");
    }

    /** Prints the median time of {@code work}, after the kernels have been compiled and it has run for a second. */
    public static void time(Runnable work) {
        Simd.warmUp();
        runForASecond(work);
        double[] millis = runForASecond(work);
        IO.println(String.format(
                Locale.ROOT,
                "%.3f ms, the median of %,d runs; the best took %.3f ms",
                millis[millis.length / 2],
                millis.length,
                millis[0]));
    }

    private static double[] runForASecond(Runnable work) {
        DoubleStream.Builder millis = DoubleStream.builder();
        long start = System.nanoTime();
        long before = start;
        for (int runs = 0; runs < 3 || before - start < PATIENCE_NANOS; runs++) {
            work.run();
            long after = System.nanoTime();
            millis.add((after - before) / 1e6);
            before = after;
        }
        return millis.build().sorted().toArray();
    }
}
