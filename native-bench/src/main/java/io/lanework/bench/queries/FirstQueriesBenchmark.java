package io.lanework.bench.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.bench.Timed;
import io.lanework.bench.data.Database;
import io.lanework.bench.data.DuckDbTables;
import io.lanework.bench.data.TableFiles;
import io.lanework.bench.guest.InNewJvm;
import io.lanework.bench.lab.Calls;
import io.lanework.bench.lab.Laps;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Queries in new JVMs. Making the tables would warm a JVM up, so this one writes them to files, and starts {@link FirstQueries} on those.
 * The profiler {@link Laps} reports the times; JMH's own score means nothing.
 */
@Fork(
        value = 1,
        jvmArgsPrepend = {Timed.VECTOR_MODULE, Timed.NATIVE_ACCESS, Timed.PEERS_USE_UNSAFE})
public class FirstQueriesBenchmark extends InNewJvm {
    /** Precedes a query's name in that of DuckDB's lap. */
    public static final String DUCKDB = "DuckDB, ";

    public static final String FIRST_ROUND = "first round";
    public static final String UNTIL_SETTLED = "until settled";

    /** A round this close to the last ones has settled. */
    private static final double SETTLED = 1.2;

    /** Long enough for the last quarter of the rounds to run at their final speed. */
    private static final int MIX_SECONDS = 40;

    @Param({"TPCH", "DB_BENCHMARK_GROUP_BYS", "DB_BENCHMARK_JOINS"})
    public QuerySet set;

    /** Caps the rows of the largest table. */
    @Param("31")
    public int log2Rows;

    @Param("2")
    public int threads;

    private Path folder;

    @Setup
    public void writeTables() throws IOException, SQLException {
        folder = Files.createTempDirectory("lanework-bench");
        try (Arena arena = Arena.ofShared();
                DuckDBConnection duckDb = DuckDbTables.open(threads)) {
            Database database = set.generate(1L << log2Rows, arena);
            TableFiles.write(database.tables(), folder);
            DuckDbTables.execute(duckDb, FirstQueries.attach(folder) + "; USE stored");
            database.copyTo(duckDb);
        }
    }

    /** TPC-H's queries run in turn in one JVM. Any other is the first call of a JVM of its own, and then DuckDB's first. */
    @Benchmark
    public void start() throws IOException, InterruptedException {
        if (set == QuerySet.TPCH) {
            double[] rounds = inNewJvm(FirstQueries.MIX, 1L << log2Rows >= set.rows ? MIX_SECONDS : 0);
            Laps.add(FIRST_ROUND, rounds[0]);
            Laps.add(UNTIL_SETTLED, Calls.before(SETTLED, rounds));
            return;
        }
        for (int index = 0; index < set.queries().size(); index++) {
            double[] millis = inNewJvm(FirstQueries.ONE, index);
            Laps.add(set.queries().get(index).name(), millis[0]);
            Laps.add(DUCKDB + set.queries().get(index).name(), millis[1]);
        }
    }

    /** The new JVM has this one's flags. */
    private double[] inNewJvm(String job, int argument) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), FirstQueries.class.getName()));
        command.addAll(List.of(folder.toString(), set.name(), "" + threads, job, "" + argument));
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
        if (jvm.waitFor() != 0) {
            throw new IllegalStateException("the new JVM failed: " + output);
        }
        return Files.readAllLines(folder.resolve(FirstQueries.TIMES)).stream()
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    @TearDown
    public void deleteTables() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
