package io.lanework.bench.radix;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.radix.Partitioner;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A histogram of long keys in 2,048 partitions, beside a plain counting loop over an array. */
@WarmsUp(KernelGroup.PARTITIONING)
public class HistogramBenchmark extends Timed {
    private static final int BITS = 11;
    private static final int SHIFT = Long.SIZE - BITS;

    public enum Contender {
        LANEWORK,
        PLAIN_LOOP
    }

    public enum Digits {
        UNIFORM,
        /** Nine keys in ten, at random places, are the same. */
        MOSTLY_ONE,
        /** Uniform keys between splitters that were drawn at random; the loop searches those by halving. */
        SPLITTERS
    }

    @Param
    public Contender contender;

    @Param
    public Digits digits;

    @Param({"16", "24"})
    public int log2Rows;

    private long[] keys;
    private long[] splitters;
    private Column column;
    private Partitioner partitioner;
    private int[] counts = {};

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        keys = random.longs(1L << log2Rows)
                .map(key -> digits == Digits.MOSTLY_ONE && random.nextInt(10) > 0 ? SEED : key)
                .toArray();
        splitters = random.longs((1 << BITS) - 1).sorted().toArray();
        column = Column.ofLongs(Arena.ofAuto().allocateFrom(JAVA_LONG, keys));
        partitioner = digits == Digits.SPLITTERS ? Partitioner.bySplitters(splitters) : Partitioner.byBits(SHIFT, BITS);
    }

    @Benchmark
    public void count() {
        counts = contender == Contender.LANEWORK ? partitioner.histogram(column) : countInALoop();
    }

    private int[] countInALoop() {
        int[] histogram = new int[1 << BITS];
        if (digits == Digits.SPLITTERS) {
            for (long key : keys) {
                int digit = 0;
                for (int step = 1 << (BITS - 1); step > 0; step >>= 1) {
                    // Halving both sides keeps the difference from overflowing, so that no branch is needed.
                    long splitter = splitters[digit + step - 1];
                    digit += step & (int) ~(((key >> 1) - (splitter >> 1) - (~key & splitter & 1)) >> 63);
                }
                histogram[digit]++;
            }
        } else {
            for (long key : keys) {
                histogram[(int) (key >>> SHIFT)]++;
            }
        }
        return histogram;
    }

    @TearDown
    public void verify() {
        check(
                Arrays.equals(counts, contender == Contender.LANEWORK ? countInALoop() : partitioner.histogram(column)),
                "counts");
    }
}
