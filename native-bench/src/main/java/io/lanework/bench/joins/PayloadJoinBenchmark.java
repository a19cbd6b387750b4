package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinBatch;
import java.sql.SQLException;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Inner joins whose consumer fetches and sums an int of each side, as DuckDB must. */
public class PayloadJoinBenchmark extends TimedJoin {
    public enum Contender {
        AUTO,
        NO_PARTITION_HASH,
        RADIX_HASH,
        M_WAY,
        DUCKDB
    }

    @Param
    public Contender contender;

    @Param({"SMALL", "MEDIUM", "LARGE", "TPCH_ORDERS", "TPCH_PARTS"})
    public Workload workload;

    @Param("LONG")
    public KeyForm keys;

    private int[] leftPayloads = {};
    private int[] rightPayloads = {};
    private Callable<Long> run = () -> 0L;
    private @Nullable DuckDbJoin duckDb;

    @Override
    void prepare() throws SQLException {
        Workload.Rows rows = workload.generate(log2Rows, SEED);
        SplittableRandom random = new SplittableRandom(SEED + 1);
        leftPayloads = random.ints(rows.partners().length, 0, 1_000_000).toArray();
        rightPayloads = random.ints(rows.buildKeys().length, 0, 1_000_000).toArray();
        expected = IntStream.range(0, leftPayloads.length)
                .mapToLong(row -> leftPayloads[row] - rightPayloads[rows.partners()[row]])
                .sum();
        Tables tables = Tables.of(rows, keys, arena);
        if (contender == Contender.DUCKDB) {
            duckDb = new DuckDbJoin(tables, leftPayloads, rightPayloads, threads);
            run = duckDb::run;
        } else {
            Join join = tables.join().algorithm(JoinAlgorithm.valueOf(contender.name()));
            run = () -> sum(join, this::fetchPayloads);
        }
    }

    @Benchmark
    public void join() throws Exception {
        verify(run.call());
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
