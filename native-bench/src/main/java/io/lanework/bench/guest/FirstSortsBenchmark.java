package io.lanework.bench.guest;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Simd;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The first sorts of random keys in a new JVM, beside the JDK's. Restoring the keys is not timed. */
public class FirstSortsBenchmark extends InNewJvm {
    public enum Contender {
        ARRAY,
        SEGMENT,
        JDK
    }

    public enum History {
        NOTHING,
        WARM_UP,
        WARM_UP_BESIDE_SIX_BUSY_THREADS
    }

    @Param
    public Contender contender;

    @Param({"4", "8"})
    public int keyBytes;

    @Param("20")
    public int log2Rows;

    @Param("NOTHING")
    public History after;

    private int[] originalInts = {};
    private long[] originalLongs = {};
    private int[] ints = {};
    private long[] longs = {};
    private @Nullable MemorySegment segment;

    /** Only the contender on segments touches the foreign memory API here, which would spare the others some of its start. */
    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(log2Rows);
        originalInts = new int[keyBytes == Integer.BYTES ? 1 << log2Rows : 0];
        originalLongs = new long[keyBytes == Long.BYTES ? 1 << log2Rows : 0];
        Arrays.setAll(originalInts, _ -> random.nextInt());
        Arrays.setAll(originalLongs, _ -> random.nextLong());
        ints = originalInts.clone();
        longs = originalLongs.clone();
        if (contender == Contender.SEGMENT) {
            segment = Arena.ofAuto().allocate((long) keyBytes << log2Rows);
        }
        if (after != History.NOTHING) {
            warmUp(after == History.WARM_UP ? 0 : 6);
        }
    }

    private static void warmUp(int busyThreads) {
        CompletableFuture<?> done = Simd.warmUpAsync(task -> new Thread(task).start(), KernelGroup.SORTS);
        for (int i = 0; i < busyThreads; i++) {
            Thread.ofPlatform().start(() -> {
                while (!done.isDone()) {
                    Thread.onSpinWait();
                }
            });
        }
        done.join();
    }

    @Setup(Level.Iteration)
    public void restore() {
        System.arraycopy(originalInts, 0, ints, 0, ints.length);
        System.arraycopy(originalLongs, 0, longs, 0, longs.length);
        if (segment != null) {
            segment.copyFrom(array());
        }
    }

    private MemorySegment array() {
        return keyBytes == Integer.BYTES ? MemorySegment.ofArray(ints) : MemorySegment.ofArray(longs);
    }

    @Benchmark
    public void sort() {
        if (keyBytes == Integer.BYTES) {
            sortInts();
        } else {
            sortLongs();
        }
    }

    private void sortInts() {
        if (contender == Contender.JDK) {
            Arrays.sort(ints);
        } else if (segment == null) {
            Sorts.sort(ints);
        } else {
            Sorts.sortInts(segment);
        }
    }

    private void sortLongs() {
        if (contender == Contender.JDK) {
            Arrays.sort(longs);
        } else if (segment == null) {
            Sorts.sort(longs);
        } else {
            Sorts.sortLongs(segment);
        }
    }

    @TearDown
    public void verify() {
        if (segment != null) {
            array().copyFrom(segment);
        }
        Arrays.sort(originalInts);
        Arrays.sort(originalLongs);
        if (!Arrays.equals(ints, originalInts) || !Arrays.equals(longs, originalLongs)) {
            throw new IllegalStateException("wrong answer: sorted keys");
        }
    }
}
