package io.lanework.bench.sort;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Entries;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Sorts of ints and longs, beside vqsort, the JDK and fastutil. A benchmark whose name ends in {@code Native} sorts a
 * native segment, and the others an array. Restoring the keys is not timed.
 */
@Warmup(iterations = 5, time = 1)
@WarmsUp({KernelGroup.SORTS, KernelGroup.MERGES})
public class SortBenchmark extends Timed {
    public enum Shape {
        RANDOM,
        SORTED,
        REVERSED,
        FEW_DISTINCT,
        ORGAN_PIPE,
        ALMOST_SORTED
    }

    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Scratch {
        public long peakBytes;
    }

    @Param
    public Shape shape;

    @Param({"4", "8"})
    public int keyBytes;

    @Param({"20", "24"})
    public int log2Rows;

    /** For Lanework and the JDK. The other peers have one. */
    @Param("1")
    public int threads;

    /** Whether the workspace keeps its memory from one sort to the next. */
    @Param("true")
    public boolean reused;

    private int[] ints;
    private long[] longs;
    private MemorySegment original;
    private MemorySegment keys;
    private Entries entries;
    private ForkJoinPool pool;
    private Workspace workspace;

    @Setup
    public void generate(BenchmarkParams benchmark) {
        original = segment(unsorted());
        ints = new int[keyBytes == Integer.BYTES ? 1 << log2Rows : 0];
        longs = new long[keyBytes == Long.BYTES ? 1 << log2Rows : 0];
        MemorySegment array = keyBytes == Integer.BYTES ? MemorySegment.ofArray(ints) : MemorySegment.ofArray(longs);
        keys = benchmark.getBenchmark().endsWith("Native") ? Arena.ofAuto().allocate(array.byteSize(), 64) : array;
        entries = keyBytes == Integer.BYTES ? Entries.ofInts(keys) : Entries.ofLongs(keys);
        pool = new ForkJoinPool(threads);
        workspace = Workspace.builder().parallel(pool, threads).build();
    }

    private LongStream unsorted() {
        int count = 1 << log2Rows;
        SplittableRandom random = new SplittableRandom(SEED);
        long[] few = random.longs(16).toArray();
        IntToLongFunction key = switch (shape) {
            case RANDOM -> row -> random.nextLong();
            case SORTED -> row -> row;
            case REVERSED -> row -> -row;
            case FEW_DISTINCT -> row -> few[random.nextInt(few.length)];
            case ORGAN_PIPE -> row -> Math.min(row, count - row);
            case ALMOST_SORTED -> row -> random.nextInt(100) == 0 ? random.nextInt(count) : row;
        };
        return IntStream.range(0, count).mapToLong(key).map(wide -> keyBytes == Integer.BYTES ? (int) wide : wide);
    }

    private MemorySegment segment(LongStream values) {
        return keyBytes == Integer.BYTES
                ? MemorySegment.ofArray(values.mapToInt(value -> (int) value).toArray())
                : MemorySegment.ofArray(values.toArray());
    }

    @Setup(Level.Invocation)
    public void restore() {
        keys.copyFrom(original);
    }

    @Benchmark
    public void laneworkNative(Scratch scratch) {
        Sorts.sort(entries, SortOrder.ASCENDING, workspace);
        scratch.peakBytes = workspace.peakBytes();
        if (!reused) {
            workspace.trim();
        }
    }

    @Benchmark
    public void lanework() {
        Sorts.sort(entries, SortOrder.ASCENDING, workspace);
    }

    @Benchmark
    public void mergeSortNative() {
        Sorts.mergeSort(entries, SortOrder.ASCENDING, workspace);
    }

    @Benchmark
    public void vqsortNative() {
        Highway.sort(keys, keyBytes);
    }

    @Benchmark
    public void jdk() {
        if (threads == 1) {
            Arrays.sort(ints);
            Arrays.sort(longs);
        } else {
            pool.submit(() -> {
                        Arrays.parallelSort(ints);
                        Arrays.parallelSort(longs);
                    })
                    .join();
        }
    }

    @Benchmark
    public void fastutil() {
        IntArrays.quickSort(ints);
        LongArrays.quickSort(longs);
    }

    @TearDown
    public void verify() {
        workspace.close();
        pool.close();
        check(keys.mismatch(segment(unsorted().sorted())) < 0, "sorted keys");
    }
}
