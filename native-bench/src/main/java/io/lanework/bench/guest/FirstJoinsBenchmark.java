package io.lanework.bench.guest;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The first joins in a new JVM, of arrays of random longs and without a workspace, beside a {@link HashMap}. Each probe row
 * has one partner, and the result is collected.
 */
public class FirstJoinsBenchmark extends InNewJvm {
    /** {@code HASH_MAP}, or a {@link JoinAlgorithm}. */
    @Param({"AUTO", "RADIX_HASH", "M_WAY", "HASH_MAP"})
    public String contender;

    /** Of the probe side. */
    @Param("22")
    public int log2Rows;

    @Param("16")
    public int probesAKey;

    private long[] build = {};
    private long[] probe = {};
    private long pairs;

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(log2Rows);
        probe = new long[1 << log2Rows];
        build = new long[Math.max(1, probe.length / probesAKey)];
        for (int row = 0; row < build.length; row++) {
            build[row] = random.nextLong();
        }
        for (int row = 0; row < probe.length; row++) {
            probe[row] = build[random.nextInt(build.length)];
        }
    }

    @Benchmark
    public void join() {
        if (contender.equals("HASH_MAP")) {
            pairs = joinByHashMap();
            return;
        }
        Join join = Join.on(Column.of(probe), Column.of(build)).algorithm(JoinAlgorithm.valueOf(contender));
        try (JoinResult result = join.run()) {
            pairs = result.size();
        }
    }

    private long joinByHashMap() {
        Map<Long, Integer> rows = new HashMap<>();
        for (int row = 0; row < build.length; row++) {
            rows.put(build[row], row);
        }
        long found = 0;
        for (long key : probe) {
            found += rows.containsKey(key) ? 1 : 0;
        }
        return found;
    }

    @TearDown
    public void verify() {
        if (pairs != probe.length) {
            throw new IllegalStateException("wrong answer: the number of pairs");
        }
    }
}
