package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Inner joins whose consumer fetches and sums an int of each side, as DuckDB must. */
public class PayloadJoinBenchmark extends TimedJoin {
    /** {@code DUCKDB}, or what {@link Contender} reads. */
    @Param({"AUTO", "DUCKDB"})
    public String contender;

    @Param({"SMALL", "MEDIUM", "LARGE", "TPCH_ORDERS", "TPCH_PARTS"})
    public Workload workload;

    @Param("NONE")
    public Variation variation;

    @Param("LONG")
    public KeyForm keys;

    private int[] leftPayloads = {};
    private int[] rightPayloads = {};
    private Callable<Long> run = () -> 0L;
    private @Nullable DuckDbJoin duckDb;

    @Override
    void prepare() throws SQLException {
        Workload.Rows rows = variation.apply(workload.generate(log2Rows, SEED), SEED);
        SplittableRandom random = new SplittableRandom(SEED + 1);
        leftPayloads = random.ints(rows.partners().length, 0, 1_000_000).toArray();
        rightPayloads = random.ints(rows.built(), 0, 1_000_000).toArray();
        expected = rows.sum((row, partner) -> leftPayloads[row] - rightPayloads[partner]);
        Tables tables = Tables.of(rows, keys, arena);
        if (contender.equals("DUCKDB")) {
            duckDb = new DuckDbJoin(tables, leftPayloads, rightPayloads, threads);
            run = duckDb::run;
        } else {
            Join join = Contender.apply(contender, tables.join());
            run = () -> sum(join, this::fetchPayloads);
        }
    }

    @Benchmark
    public void join(JoinCounters counters) throws Exception {
        verify(run.call());
        counters.read(statistics);
    }

    private long fetchPayloads(JoinBatch batch) {
        long sum = 0;
        for (int i = 0; i < batch.size(); i++) {
            sum += leftPayloads[batch.leftRow(i)] - rightPayloads[batch.rightRow(i)];
        }
        return sum;
    }

    @Override
    void closePeer() throws SQLException {
        if (duckDb != null) {
            duckDb.close();
        }
    }
}
