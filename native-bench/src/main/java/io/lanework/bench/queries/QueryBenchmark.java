package io.lanework.bench.queries;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.bench.data.Database;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.bench.lab.Laps;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Runs the queries of a set in turn, as an engine meets them, on columns in memory or on DuckDB's loaded tables. The
 * profiler {@link Laps} reports the time of each.
 */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp({KernelGroup.PREDICATES, KernelGroup.JOINS, KernelGroup.AGGREGATES, KernelGroup.SORTS, KernelGroup.ARITHMETIC})
public class QueryBenchmark extends Timed {
    /** A round has the code of many queries to compile, and so needs more of a warm-up than JMH gives to one call. */
    private static final long SETTLING_NANOS = TimeUnit.SECONDS.toNanos(10);

    public enum Contender {
        LANEWORK,
        DUCKDB
    }

    @Param
    public Contender contender;

    @Param
    public QuerySet set;

    /** Caps the rows of the largest table. */
    @Param("31")
    public int log2Rows;

    @Param("2")
    public int threads;

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private final Arena arena = Arena.ofShared();
    private final Map<Query, PreparedStatement> statements = new LinkedHashMap<>();
    private Database database;
    private Workspace workspace;
    private DuckDBConnection duckDb;

    @Setup
    public void load() throws SQLException {
        database = set.generate(1L << log2Rows, arena);
        workspace = Workspace.builder().parallel(executor, threads).build();
        duckDb = DuckDbTables.open(threads);
        database.copyTo(duckDb);
        for (Query query : set.queries()) {
            statements.put(query, query.prepare(duckDb));
        }
        long start = System.nanoTime();
        while (contender == Contender.LANEWORK
                && 1L << log2Rows >= set.rows
                && System.nanoTime() - start < SETTLING_NANOS) {
            round();
        }
    }

    @Benchmark
    public void round() throws SQLException {
        for (Map.Entry<Query, PreparedStatement> query : statements.entrySet()) {
            long start = System.nanoTime();
            if (contender == Contender.DUCKDB) {
                query.getKey().run(query.getValue());
            } else {
                try (Engine engine = new Engine(database.tables(), workspace)) {
                    query.getKey().run(engine);
                }
            }
            Laps.record(query.getKey().name(), start);
        }
    }

    @TearDown
    public void verify() throws SQLException {
        for (Query query : contender == Contender.LANEWORK ? statements.keySet() : Set.<Query>of()) {
            try (Engine engine = new Engine(database.tables(), workspace)) {
                Answers.check(query, engine, duckDb);
            }
        }
        duckDb.close();
        workspace.close();
        executor.close();
        arena.close();
    }
}
