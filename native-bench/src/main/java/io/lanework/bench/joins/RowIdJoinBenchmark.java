package io.lanework.bench.joins;

import io.lanework.joins.Join;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Inner joins until every pair of row ids has been read. The presized fastutil map always has one thread. */
public class RowIdJoinBenchmark extends TimedJoin {
    /** {@code FASTUTIL}, or what {@link Contender} reads. */
    @Param({"AUTO", "FASTUTIL"})
    public String contender;

    @Param({"SMALL", "MEDIUM", "LARGE"})
    public Workload workload;

    private LongSupplier run = () -> 0;

    @Override
    void prepare() {
        Workload.Rows rows = workload.generate(log2Rows, SEED);
        expected = rows.checksum();
        if (contender.equals("FASTUTIL")) {
            long[] probeKeys = IntStream.of(rows.partners())
                    .mapToLong(row -> rows.keys()[row])
                    .toArray();
            run = () -> byFastutil(probeKeys, rows.keys());
        } else {
            Join join = Contender.apply(
                    contender, Tables.of(rows, workload.form(), arena).join());
            run = () -> sum(join, TimedJoin::readRowIds);
        }
    }

    @Benchmark
    public void join(JoinCounters counters) {
        verify(run.getAsLong());
        counters.read(statistics);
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
