package io.lanework.bench.demo;

import io.lanework.bench.data.Tpch;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinStatistics;
import io.lanework.kernels.Column;
import io.lanework.kernels.Simd;
import io.lanework.kernels.Workspace;
import io.trino.tpch.LineItem;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Joins TPC-H's orders with its line items by each algorithm, and checks and times each against a {@code HashMap}. */
@Command(
        name = "./lanework demo",
        description = "Joins TPC-H orders with lineitem by each algorithm, beside a HashMap.")
public final class Demo implements Callable<Integer> {
    private static final int RUNS = 7;

    /** The boxed map and the key arrays take about this much heap at scale 1. */
    private static final long HEAP_BYTES_A_SCALE = 400L << 20;

    private static final List<JoinPhase> PHASES =
            List.of(JoinPhase.PARTITION, JoinPhase.BUILD, JoinPhase.SORT, JoinPhase.MATCH);

    @Option(names = "--scale", description = "TPC-H scale factor; 1, the default, has 6,001,215 line items")
    private double scale = 1;

    @Option(names = "--threads", description = "threads for Lanework's joins (default: ${DEFAULT-VALUE})")
    private int threads = Runtime.getRuntime().availableProcessors();

    @SuppressWarnings("unused") // picocli acts on it
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this text")
    private boolean help;

    @Spec
    private CommandSpec command;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Demo()).execute(arguments));
    }

    @Override
    public Integer call() {
        checkOptions();
        print("%s%n", Simd.describe());
        print("Generating TPC-H at scale %s ", scale);
        Tpch tpch = new Tpch(scale, () -> print("."));
        long[] orders = tpch.orderKeys();
        long[] items = tpch.lineItems(LineItem::orderKey);
        print("%nWaiting for the JIT compiler to finish the vector kernels ...%n");
        Simd.warmUp();

        print(
                "%nJoining %,d line items with %,d orders. Times are in ms, the best of %d runs.%n%n",
                items.length, orders.length, RUNS);
        print(
                "%-18s %7s %9s %7s %7s %7s %7s %9s %6s%n",
                "", "threads", "partition", "build", "sort", "match", "total", "M rows/s", "gain");
        HashMapJoin plain = Stream.generate(() -> HashMapJoin.run(items, orders))
                .limit(RUNS)
                .min(Comparator.comparing(HashMapJoin::time))
                .orElseThrow();
        long rows = (long) items.length + orders.length;
        printRow(
                "HashMap",
                1,
                List.of(Duration.ZERO, plain.build(), Duration.ZERO, plain.match()),
                plain.time(),
                rows,
                plain);

        try (Arena arena = Arena.ofShared();
                ExecutorService executor = Executors.newCachedThreadPool();
                Workspace workspace =
                        Workspace.builder().parallel(executor, threads).build()) {
            Join base = Join.on(column(items, arena), column(orders, arena)).using(workspace);
            for (JoinAlgorithm algorithm : EnumSet.complementOf(EnumSet.of(JoinAlgorithm.AUTO))) {
                Join join = base.algorithm(algorithm);
                JoinStatistics best = Stream.generate(() -> run(join, plain))
                        .limit(RUNS)
                        .min(Comparator.comparing(JoinStatistics::totalTime))
                        .orElseThrow();
                printRow(
                        algorithm.name(),
                        threads,
                        PHASES.stream().map(best::time).toList(),
                        best.totalTime(),
                        rows,
                        plain);
            }
        }
        print("%nEvery run found the same %,d matches as the HashMap.%n", plain.matches());
        return 0;
    }

    private void checkOptions() {
        double largest = Math.min(300, Math.floor(10.0 * Runtime.getRuntime().maxMemory() / HEAP_BYTES_A_SCALE) / 10);
        if (!(scale >= 0.001 && scale <= largest)) {
            throw new ParameterException(
                    command.commandLine(),
                    "--scale is " + scale + ", but must be from 0.001 to " + largest + " with this much memory");
        }
        if (threads < 1 || threads > 4096) {
            throw new ParameterException(
                    command.commandLine(), "--threads is " + threads + ", but must be from 1 to 4096");
        }
    }

    private static Column column(long[] keys, Arena arena) {
        return Column.ofLongs(arena.allocateFrom(ValueLayout.JAVA_LONG, keys));
    }

    /** Writes down the order of each line item, as the plain join does, and then compares the two. */
    private static JoinStatistics run(Join join, HashMapJoin plain) {
        int[] orderOfItem = HashMapJoin.noOrders(plain.orderOfItem().length);
        JoinStatistics statistics = join.forEachBatch(batch -> {
            for (int i = 0; i < batch.size(); i++) {
                orderOfItem[batch.leftRow(i)] = batch.rightRow(i);
            }
        });
        if (statistics.rows() != plain.matches() || !Arrays.equals(orderOfItem, plain.orderOfItem())) {
            throw new IllegalStateException(statistics.algorithm() + " and the HashMap found different matches");
        }
        return statistics;
    }

    private void printRow(
            String name, int threadCount, List<Duration> phases, Duration total, long rows, HashMapJoin plain) {
        print("%-18s %7d   ", name, threadCount);
        phases.forEach(phase ->
                print("%7s ", phase.isZero() ? "-" : String.format(Locale.ROOT, "%.1f", phase.toNanos() / 1e6)));
        double nanos = (double) total.toNanos();
        print(
                "%7.1f %9.0f %5.1fx%n",
                nanos / 1e6, 1e3 * rows / nanos, plain.time().toNanos() / nanos);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private void print(String format, Object... values) {
        command.commandLine().getOut().format(Locale.ROOT, format, values).flush();
    }
}
