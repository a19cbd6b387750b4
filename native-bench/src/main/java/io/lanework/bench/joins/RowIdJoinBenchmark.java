package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Inner joins until every pair of row ids has been read. The presized fastutil map always has one thread. */
public class RowIdJoinBenchmark extends TimedJoin {
    public enum Contender {
        AUTO,
        NO_PARTITION_HASH,
        RADIX_HASH,
        M_WAY,
        FASTUTIL
    }

    @Param
    public Contender contender;

    @Param({"SMALL", "MEDIUM", "LARGE"})
    public Workload workload;

    private LongSupplier run = () -> 0;

    @Override
    void prepare() {
        Workload.Rows rows = workload.generate(log2Rows, SEED);
        expected = IntStream.range(0, rows.partners().length)
                .mapToLong(row -> row ^ rows.partners()[row])
                .sum();
        if (contender == Contender.FASTUTIL) {
            long[] probeKeys = IntStream.of(rows.partners())
                    .mapToLong(row -> rows.buildKeys()[row])
                    .toArray();
            run = () -> byFastutil(probeKeys, rows.buildKeys());
        } else {
            Join join =
                    Tables.of(rows, workload.form(), arena).join().algorithm(JoinAlgorithm.valueOf(contender.name()));
            run = () -> sum(join, TimedJoin::readRowIds);
        }
    }

    @Benchmark
    public void join() {
        verify(run.getAsLong());
    }

    private static long byFastutil(long[] probeKeys, long[] buildKeys) {
        Long2IntOpenHashMap rows = new Long2IntOpenHashMap(buildKeys.length, Long2IntOpenHashMap.FAST_LOAD_FACTOR);
        rows.defaultReturnValue(-1);
        for (int row = 0; row < buildKeys.length; row++) {
            rows.put(buildKeys[row], row);
        }
        long sum = 0;
        for (int row = 0; row < probeKeys.length; row++) {
            int partner = rows.get(probeKeys[row]);
            sum += partner < 0 ? 0 : row ^ partner;
        }
        return sum;
    }
}
