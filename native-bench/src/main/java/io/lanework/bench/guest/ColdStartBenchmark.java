package io.lanework.bench.guest;

import io.lanework.joins.Join;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.sort.Sorts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The first call in a new JVM with default settings, beside the JDK's own first sort and {@link HashMap} join. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(value = 5, jvmArgsPrepend = "--add-modules=jdk.incubator.vector")
public class ColdStartBenchmark {
    @Param({"3", "14", "20"})
    public int log2Rows;

    private long[] keys = {};
    private long[] sorted = {};
    private long pairs = -1;

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(log2Rows);
        keys = new long[1 << log2Rows];
        for (int row = 0; row < keys.length; row++) {
            keys[row] = random.nextLong();
        }
        sorted = keys.clone();
    }

    @Benchmark
    public void sort() {
        Sorts.sort(sorted);
    }

    @Benchmark
    public void sortByJdk() {
        Arrays.sort(sorted);
    }

    @Benchmark
    public void join() {
        try (JoinResult result = Join.on(Column.of(keys), Column.of(keys)).run()) {
            pairs = result.size();
        }
    }

    @Benchmark
    public void joinByHashMap() {
        Map<Long, Integer> rows = new HashMap<>();
        for (int row = 0; row < keys.length; row++) {
            rows.put(keys[row], row);
        }
        pairs = 0;
        for (long key : keys) {
            pairs += rows.containsKey(key) ? 1 : 0;
        }
    }

    @TearDown
    public void verify() {
        Arrays.sort(keys);
        if (pairs < 0 ? !Arrays.equals(sorted, keys) : pairs != keys.length) {
            throw new IllegalStateException("wrong answer");
        }
    }
}
