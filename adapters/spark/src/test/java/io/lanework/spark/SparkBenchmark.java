package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Times queries on Parquet files in a local Spark with two threads. The contenders are sessions of one JVM, and take turns, so that a drift in the
 * machine's speed touches all alike. Arguments: the fact table's rows as a power of two, the timed rounds, and any queries.
 */
public final class SparkBenchmark {
    private static final int WARM_UP_ROUNDS = 2;

    enum Contender {
        LANEWORK,
        SPARK_DEFAULTS,
        SPARK_HASH
    }

    /** Each has {@code HINT} where the hash join's hint goes. */
    enum Query {
        FOUR_TABLES("""
                SELECT HINT(o, c, p) segment, count(*), sum(quantity * price), max(day) FROM items i JOIN orders o USING (order_id)
                JOIN customers c USING (customer_id) JOIN parts p USING (part_id) GROUP BY segment"""),
        WIDE_STRINGS(
                "SELECT HINT(b) count(*), sum(ascii(a.text) + ascii(b.text)) FROM notes a JOIN notes b ON a.reply_to = b.id"),
        HEAVY_SKEW(
                "SELECT HINT(o) count(*), sum(quantity), max(day) FROM items JOIN orders o ON hot_order_id = o.order_id"),
        TINY("SELECT HINT(b) count(*), sum(a.size + b.size) FROM tiny a FULL JOIN tiny b ON a.id = b.size");

        private final String sql;

        Query(String sql) {
            this.sql = sql;
        }
    }

    private final Map<Contender, SparkSession> sessions = new EnumMap<>(Contender.class);

    /** All sessions have Spark's defaults, but for the loopback address and the one setting. */
    SparkBenchmark(SparkSession.Builder builder, Path directory, long items) {
        SparkSession stock = builder.create();
        sessions.putAll(Map.of(
                Contender.SPARK_DEFAULTS,
                stock,
                Contender.SPARK_HASH,
                stock,
                Contender.LANEWORK,
                builder.withExtensions(new LaneworkExtensions()).create()));
        String order = key("hash(id)", items / 4);
        table(
                directory,
                "items",
                items,
                order + " AS order_id, IF(id % 2 = 0, xxhash64(0L), " + order + ") AS hot_order_id, "
                        + key("hash(id, 1)", items / 4) + " AS part_id, int(id % 50) AS quantity");
        table(
                directory,
                "orders",
                items / 4,
                "xxhash64(id) AS order_id, " + key("hash(id, 2)", items / 4)
                        + " AS customer_id, int(id % 2400) AS day");
        table(directory, "customers", items / 4, "xxhash64(id) AS customer_id, int(id % 25) AS segment");
        table(directory, "parts", items / 4, "xxhash64(id) AS part_id, id % 1000 AS price");
        table(
                directory,
                "notes",
                items / 16,
                "xxhash64(id) AS id, " + key("hash(id)", items / 16)
                        + " AS reply_to, repeat(sha2(string(id), 512), 3) AS text");
        table(directory, "tiny", 100, "id, id % 7 AS size");
    }

    /** A random one of a table's keys. */
    private static String key(String random, long rows) {
        return "xxhash64(pmod(bigint(" + random + "), " + rows + "L))";
    }

    private void table(Path directory, String name, long rows, String columns) {
        String path = directory.resolve(name).toString();
        session(Contender.SPARK_DEFAULTS)
                .sql("SELECT " + columns + " FROM range(0, " + rows + ", 1, 2)")
                .write()
                .parquet(path);
        sessions.values().forEach(session -> session.read().parquet(path).createOrReplaceTempView(name));
    }

    private SparkSession session(Contender contender) {
        return Objects.requireNonNull(sessions.get(contender));
    }

    /** Returns the milliseconds of each contender, after checking that all give the same rows by the joins that they stand for. */
    Map<Contender, ListStatistics> time(Query query, int warmUpRounds, int rounds) {
        Map<Contender, ListStatistics> millis = new EnumMap<>(Contender.class);
        List<String> expected = null;
        for (int round = -warmUpRounds; round < rounds; round++) {
            for (Contender contender : Contender.values()) {
                long start = System.nanoTime();
                Dataset<Row> run = session(contender)
                        .sql(query.sql.replaceFirst(
                                "HINT(\\(.*?\\))", contender == Contender.SPARK_HASH ? "/*+ SHUFFLE_HASH$1 */" : ""));
                List<String> rows = Sessions.rows(run);
                if (round >= 0) {
                    millis.computeIfAbsent(contender, _ -> new ListStatistics())
                            .addValue((System.nanoTime() - start) / 1e6);
                }
                expected = expected == null ? rows : expected;
                assertThat(rows).as("%s by %s", query, contender).isEqualTo(expected);
                assertThat(Sessions.joins(run))
                        .map(SparkPlan::nodeName)
                        .isNotEmpty()
                        .allMatch(name -> name.startsWith(
                                switch (contender) {
                                    case LANEWORK -> query == Query.TINY ? "" : "LaneworkHashJoin";
                                    case SPARK_DEFAULTS -> "SortMergeJoin";
                                    case SPARK_HASH -> "ShuffledHashJoin";
                                }));
            }
        }
        return millis;
    }

    void stop() {
        session(Contender.SPARK_DEFAULTS).stop();
    }

    public static void main(String[] arguments) throws IOException {
        int log2Rows = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 23;
        int rounds = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5;
        Path directory = Files.createTempDirectory("lanework-spark");
        SparkBenchmark benchmark = new SparkBenchmark(
                Sessions.onLoopback("local[2]").config("spark.log.level", "WARN"), directory, 1L << log2Rows);
        try {
            for (Query query : arguments.length > 2
                    ? Stream.of(arguments).skip(2).map(Query::valueOf).toList()
                    : List.of(Query.values())) {
                int turns = query == Query.TINY ? 10 : 1;
                IO.println(query + ": mean milliseconds, and half of the 95% confidence interval");
                benchmark
                        .time(query, turns * WARM_UP_ROUNDS, turns * rounds)
                        .forEach((contender, millis) -> IO.println(String.format(
                                Locale.ROOT,
                                "  %-15s %,8.0f +- %,.0f",
                                contender,
                                millis.getMean(),
                                millis.getMeanErrorAt(0.95))));
            }
        } finally {
            benchmark.stop();
            FileUtils.deleteDirectory(directory.toFile());
        }
    }
}
