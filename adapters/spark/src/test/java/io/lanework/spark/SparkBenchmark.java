package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The contenders are sessions of one JVM. They take turns at each query, so that a drift in the machine's speed touches all alike. */
@Command(
        name = "./lanework spark-bench",
        description = "Times TPC-H on Parquet files in a local Spark with two threads, with and without Lanework.",
        showDefaultValues = true,
        sortOptions = false)
public final class SparkBenchmark implements Callable<Integer> {
    enum Setting {
        DEFAULTS("Spark's defaults"),
        NO_BROADCASTS("No broadcasts");

        private final String title;

        Setting(String title) {
            this.title = title;
        }
    }

    enum Engine {
        SPARK,
        LANEWORK
    }

    private record Contender(Setting setting, Engine engine) {}

    private record Cell(int query, Contender contender) {}

    @Option(names = "--queries", split = ",", paramLabel = "N", description = "From 1 to 22.")
    private List<Integer> queries =
            IntStream.rangeClosed(1, Tpch.QUERIES).boxed().toList();

    @Option(names = "--settings", split = ",", paramLabel = "NAME", description = "Of Spark.")
    private List<Setting> settings = List.of(Setting.values());

    @Option(names = "--engines", split = ",", paramLabel = "NAME", description = "One alone suits a profiler.")
    private List<Engine> engines = List.of(Engine.values());

    @Option(names = "--warm-up", paramLabel = "N", description = "Rounds that do not count.")
    private int warmUpRounds = 1;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds, of which the median is shown.")
    private int rounds = 3;

    @Option(names = "--scale", paramLabel = "X", description = "At 1, the largest table has six million rows.")
    private double scale = 1;

    @Option(names = "--data", paramLabel = "FOLDER", description = "Keeps the tables there for the next run.")
    private @Nullable Path data;

    @Option(names = "--plans", description = "Prints the final plans.")
    private boolean printsPlans;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    boolean showsHelp;

    private final Map<Cell, ListStatistics> seconds = new HashMap<>();
    private final Map<Integer, List<String>> answers = new HashMap<>();

    @Override
    public Integer call() throws IOException {
        if (rounds < 1
                || warmUpRounds < 0
                || !queries.stream().allMatch(query -> query >= 1 && query <= Tpch.QUERIES)) {
            System.err.println("--queries takes numbers from 1 to 22, --rounds 1 or more, and --warm-up 0 or more");
            return CommandLine.ExitCode.USAGE;
        }
        Path directory = data == null ? Files.createTempDirectory("lanework-spark") : data;
        SparkSession.Builder builder = Sessions.onLoopback("local[2]").config("spark.log.level", "WARN");
        try (SparkSession stock = builder.create()) {
            Map<Contender, SparkSession> sessions = sessions(
                    stock, builder.withExtensions(new LaneworkExtensions()).create());
            Tpch.load(List.copyOf(sessions.values()), scale, directory);
            for (int round = -warmUpRounds; round < rounds; round++) {
                System.err.println("Round " + (warmUpRounds + round + 1) + " of " + (warmUpRounds + rounds));
                for (int query : queries) {
                    List<Contender> turns = List.copyOf(sessions.keySet());
                    for (Contender contender : round % 2 == 0 ? turns : turns.reversed()) {
                        run(new Cell(query, contender), sessions.get(contender), round);
                    }
                }
            }
        } finally {
            if (data == null) {
                FileUtils.deleteDirectory(directory.toFile());
            }
        }
        IO.print(table());
        return CommandLine.ExitCode.OK;
    }

    private Map<Contender, SparkSession> sessions(SparkSession stock, SparkSession extended) {
        Map<Contender, SparkSession> sessions = new LinkedHashMap<>();
        for (Setting setting : settings) {
            for (Engine engine : engines) {
                SparkSession session = (engine == Engine.SPARK ? stock : extended).newSession();
                if (setting == Setting.NO_BROADCASTS) {
                    session.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
                }
                sessions.put(new Contender(setting, engine), session);
            }
        }
        return sessions;
    }

    /** Times a query from its text to its last row, and checks that it has the answer of all other runs. */
    private void run(Cell cell, SparkSession session, int round) {
        long start = System.nanoTime();
        Dataset<Row> query = Tpch.query(session, cell.query);
        List<Row> rows = query.collectAsList();
        if (round >= 0) {
            seconds.computeIfAbsent(cell, _ -> new ListStatistics()).addValue((System.nanoTime() - start) / 1e9);
        }
        List<String> answer = Sessions.sorted(rows);
        assertThat(answer).as("%s", cell).isEqualTo(answers.computeIfAbsent(cell.query, _ -> answer));
        if (printsPlans && round == rounds - 1) {
            IO.println(cell + "\n"
                    + query.queryExecution().executedPlan().toString().split(".*== Initial Plan", 2)[0]);
        }
    }

    /** In Markdown. */
    String table() {
        List<String> titles = new ArrayList<>();
        for (Setting setting : settings) {
            engines.forEach(
                    engine -> titles.add(setting.title + (engine == Engine.SPARK ? ", s" : " with Lanework, s")));
            if (engines.size() > 1) {
                titles.add("Speed-up");
            }
        }
        return line("Query", titles)
                + "|---|" + "--:|".repeat(titles.size()) + "\n"
                + queries.stream()
                        .map(query -> figures(query.toString(), contender -> median(query, contender)))
                        .collect(Collectors.joining())
                + figures(
                        "**Total**",
                        contender -> queries.stream()
                                .mapToDouble(query -> median(query, contender))
                                .sum());
    }

    private double median(int query, Contender contender) {
        return seconds.get(new Cell(query, contender)).getPercentile(50);
    }

    private String figures(String label, ToDoubleFunction<Contender> time) {
        List<Double> figures = new ArrayList<>();
        for (Setting setting : settings) {
            ToDoubleFunction<Engine> timeOf = engine -> time.applyAsDouble(new Contender(setting, engine));
            engines.forEach(engine -> figures.add(timeOf.applyAsDouble(engine)));
            if (engines.size() > 1) {
                figures.add(timeOf.applyAsDouble(Engine.SPARK) / timeOf.applyAsDouble(Engine.LANEWORK));
            }
        }
        return line(
                label,
                figures.stream()
                        .map(figure -> String.format(Locale.ROOT, "%.2f", figure))
                        .toList());
    }

    private static String line(String label, List<String> cells) {
        return "| " + label + " | " + String.join(" | ", cells) + " |\n";
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new SparkBenchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
