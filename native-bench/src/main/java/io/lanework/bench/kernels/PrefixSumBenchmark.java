package io.lanework.bench.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.PrefixSums;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Inclusive sums of ints, beside the scalar loop and a copy. */
@WarmsUp(KernelGroup.COLUMNS)
public class PrefixSumBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        SCALAR_LOOP,
        COPY
    }

    @Param
    public Contender contender;

    @Param({"12", "26"})
    public int log2Rows;

    private int[] values;
    private int[] sums;
    private MemorySegment nativeValues;
    private MemorySegment nativeSums;

    @Setup
    public void generate() {
        values = new SplittableRandom(SEED).ints(1L << log2Rows).toArray();
        sums = new int[values.length];
        nativeValues = Arena.ofAuto().allocate(4L * values.length, 64).copyFrom(MemorySegment.ofArray(values));
        nativeSums = Arena.ofAuto().allocate(4L * values.length, 64);
    }

    @Benchmark
    public void sum() {
        switch (contender) {
            case LANEWORK -> PrefixSums.inclusiveInts(nativeValues, nativeSums);
            case COPY -> nativeSums.copyFrom(nativeValues);
            case SCALAR_LOOP -> {
                for (int i = 0, sum = 0; i < values.length; i++) {
                    sum += values[i];
                    sums[i] = sum;
                }
            }
        }
    }

    @TearDown
    public void verify() {
        if (contender != Contender.COPY) {
            Arrays.parallelPrefix(values, Integer::sum);
        }
        check(Arrays.equals(values, contender == Contender.SCALAR_LOOP ? sums : nativeSums.toArray(JAVA_INT)), "sums");
    }
}
