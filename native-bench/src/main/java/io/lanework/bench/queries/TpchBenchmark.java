package io.lanework.bench.queries;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.bench.data.TpchTables;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Whole queries on columns in memory, from the first predicate to the last row, beside DuckDB's prepared query on loaded tables. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp({KernelGroup.PREDICATES, KernelGroup.JOINS, KernelGroup.AGGREGATES})
public class TpchBenchmark extends Timed {
    private static final double LINE_ITEMS = 6e6;

    /** At a smaller scale, some queries find no row. */
    private static final double MIN_SCALE = 0.01;

    /** Making the tables takes far longer than the queries, so all that run in one JVM share them. */
    private static final Map<Double, Database> DATABASES = new HashMap<>();

    public enum Contender {
        LANEWORK,
        DUCKDB
    }

    private record Database(TpchTables tables, DuckDBConnection duckDb) {}

    private record Plan(String sql, Function<Query.Engine, Query> start) {}

    private static final Map<Integer, Plan> PLANS = Map.of(
            1,
            new Plan(Query1.SQL, Query1::new),
            3,
            new Plan(Query3.SQL, Query3::new),
            6,
            new Plan(Query6.SQL, Query6::new),
            9,
            new Plan(Query9.SQL, Query9::new),
            13,
            new Plan(Query13.SQL, Query13::new),
            18,
            new Plan(Query18.SQL, Query18::new),
            21,
            new Plan(Query21.SQL, Query21::new));

    @Param
    public Contender contender;

    @Param({"1", "3", "6", "9", "13", "18", "21"})
    public int query;

    /** Caps the line items. The default leaves the scale at 1. */
    @Param("31")
    public int log2Rows;

    @Param("2")
    public int threads;

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private Plan plan;
    private Query.Engine engine;
    private PreparedStatement statement;

    @Setup
    public void load() throws SQLException {
        double scale = Math.clamp(Math.pow(2, log2Rows) / LINE_ITEMS, MIN_SCALE, 1);
        Database database = DATABASES.get(scale);
        if (database == null) {
            database = new Database(new TpchTables(scale, Arena.global()), DuckDbTables.open(threads));
            database.tables.copyTo(database.duckDb);
            DATABASES.put(scale, database);
        }
        DuckDbTables.execute(database.duckDb, "SET threads = " + threads);
        plan = Objects.requireNonNull(PLANS.get(query), "no such query");
        statement = database.duckDb.prepareStatement(plan.sql);
        engine = new Query.Engine(
                database.tables, Workspace.builder().parallel(executor, threads).build(), executor);
    }

    @Benchmark
    public List<List<Object>> run() throws SQLException {
        return contender == Contender.LANEWORK ? lanework() : duckDb();
    }

    private List<List<Object>> lanework() {
        try (Query run = plan.start.apply(engine)) {
            return run.run();
        }
    }

    private List<List<Object>> duckDb() throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            for (int columns = result.getMetaData().getColumnCount(); result.next(); ) {
                rows.add(new ArrayList<>());
                for (int column = 1; column <= columns; column++) {
                    rows.getLast().add(result.getObject(column));
                }
            }
        }
        return rows;
    }

    @TearDown
    public void verify() throws SQLException {
        List<String> expected = text(duckDb());
        List<String> found = text(lanework());
        check(
                !expected.isEmpty() && found.equals(expected),
                "query " + query + " gives " + found + ", and DuckDB " + expected);
        statement.close();
        engine.workspace().close();
        executor.close();
    }

    /** Averages are compared to ten digits, and all else exactly. */
    private static List<String> text(List<List<Object>> rows) {
        return rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof Double mean
                                ? BigDecimal.valueOf(mean).round(new MathContext(10))
                                : value)
                        .toList()
                        .toString())
                .toList();
    }
}
