package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import java.lang.foreign.ValueLayout;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Inner joins whose consumer adds up some columns of each side, as DuckDB must. */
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

    @Param("INT")
    public Payload payload;

    private int[] leftPayloads = {};
    private int[] rightPayloads = {};
    private Callable<Long> run = () -> 0L;
    private @Nullable DuckDbJoin duckDb;

    @Override
    void prepare() throws SQLException {
        Workload.Rows rows = variation.apply(workload.generate(log2Rows, SEED), SEED);
        SplittableRandom random = new SplittableRandom(SEED + 1);
        List<Column> left = payload.columns(rows.partners().length, random, arena);
        List<Column> right = payload.columns(rows.built(), random, arena);
        Tables tables = Tables.of(rows, keys, arena);
        expected = 0;
        for (int i = 0; i < left.size(); i++) {
            Column ofLeft = left.get(i);
            Column ofRight = right.get(i);
            expected += rows.sum((row, partner) -> Payload.term(ofLeft, row) - Payload.term(ofRight, partner));
        }
        if (contender.equals("DUCKDB")) {
            duckDb = new DuckDbJoin(tables, new Tables(left, right), payload, threads);
            run = duckDb::run;
            return;
        }
        Join join = Contender.apply(contender, tables.join());
        if (payload == Payload.FETCHED_INT) {
            leftPayloads = left.getFirst().values().toArray(ValueLayout.JAVA_INT);
            rightPayloads = right.getFirst().values().toArray(ValueLayout.JAVA_INT);
            run = () -> sum(join, this::fetchPayloads);
        } else {
            Join selecting = join.select(JoinSide.LEFT, left.toArray(Column[]::new))
                    .select(JoinSide.RIGHT, right.toArray(Column[]::new));
            run = () -> sum(selecting, batch -> sumColumns(batch, left.size()));
        }
    }

    @Benchmark
    public void join(JoinCounters counters) throws Exception {
        verify(run.call());
        counters.read(statistics);
    }

    private static long sumColumns(JoinBatch batch, int ofEachSide) {
        long sum = 0;
        for (int i = 0; i < ofEachSide; i++) {
            sum += Payload.sum(batch.column(i)) - Payload.sum(batch.column(ofEachSide + i));
        }
        return sum;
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
