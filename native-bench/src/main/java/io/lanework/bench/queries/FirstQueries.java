package io.lanework.bench.queries;

import io.lanework.bench.data.DuckDbTables;
import io.lanework.bench.data.Table;
import io.lanework.bench.data.TableFiles;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.duckdb.DuckDBConnection;

/** The program that {@link FirstQueriesBenchmark} starts. It times Lanework before it loads DuckDB, and checks the answers last. */
record FirstQueries(Path folder, Map<String, Table> tables, Workspace workspace, int threads) {
    /** The job of running one query, given by its index, once in Lanework and once in DuckDB. */
    static final String ONE = "one";

    /** The job of running all queries in rounds, for so many seconds. */
    static final String MIX = "mix";

    /** The file in the folder that gets the milliseconds, one figure a line. */
    static final String TIMES = "times";

    /** Takes the folder, the set, the threads, the job and its argument. */
    public static void main(String[] arguments) throws IOException, SQLException {
        Path folder = Path.of(arguments[0]);
        List<Query> queries = QuerySet.valueOf(arguments[1]).queries();
        int threads = Integer.parseInt(arguments[2]);
        int argument = Integer.parseInt(arguments[4]);
        try (Arena arena = Arena.ofShared();
                ExecutorService executor = Executors.newCachedThreadPool();
                Workspace workspace =
                        Workspace.builder().parallel(executor, threads).build()) {
            FirstQueries jvm = new FirstQueries(folder, TableFiles.read(folder, arena), workspace, threads);
            List<Double> millis =
                    arguments[3].equals(MIX) ? jvm.mix(queries, argument) : jvm.one(queries.get(argument));
            Files.write(
                    folder.resolve(TIMES), millis.stream().map(Object::toString).toList());
        }
    }

    /** The SQL that opens DuckDB's copy of the tables as {@code stored}. */
    static String attach(Path folder) {
        return "ATTACH '" + folder.resolve("duckdb").toString().replace("'", "''") + "' AS stored";
    }

    private List<Double> one(Query query) throws SQLException {
        double ours = time(List.of(query));
        try (DuckDBConnection duckDb = DuckDbTables.open(threads)) {
            DuckDbTables.execute(duckDb, attach(folder) + "; COPY FROM DATABASE stored TO memory; DETACH stored");
            double theirs;
            try (PreparedStatement statement = query.prepare(duckDb)) {
                long start = System.nanoTime();
                query.run(statement);
                theirs = millisSince(start);
            }
            check(query, duckDb);
            return List.of(ours, theirs);
        }
    }

    private List<Double> mix(List<Query> queries, int seconds) throws SQLException {
        List<Double> rounds = new ArrayList<>();
        long start = System.nanoTime();
        do {
            rounds.add(time(queries));
        } while (System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds));
        try (DuckDBConnection duckDb = DuckDbTables.open(threads)) {
            DuckDbTables.execute(duckDb, attach(folder) + "; USE stored");
            for (Query query : queries) {
                check(query, duckDb);
            }
        }
        return rounds;
    }

    private double time(List<Query> queries) {
        long start = System.nanoTime();
        for (Query query : queries) {
            try (Engine engine = new Engine(tables, workspace)) {
                query.run(engine);
            }
        }
        return millisSince(start);
    }

    private void check(Query query, DuckDBConnection duckDb) throws SQLException {
        try (Engine engine = new Engine(tables, workspace)) {
            Answers.check(query, engine, duckDb);
        }
    }

    private static double millisSince(long start) {
        return (System.nanoTime() - start) / 1e6;
    }
}
