package io.lanework.bench.demo;

import io.lanework.bench.data.Tpch;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPhase;
import io.lanework.joins.JoinStatistics;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Simd;
import io.lanework.kernels.SimdStatus;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Joins TPC-H's orders with its line items by each algorithm, and checks and times each beside two {@link MapJoin}s. */
@Command(name = "./lanework demo", description = "Joins TPC-H orders with lineitem by each algorithm, beside two maps.")
public final class Demo implements Callable<Integer> {
    private static final int RUNS = 11;

    /** The boxed map and the key arrays take about this much heap at scale 1. */
    private static final long HEAP_BYTES_PER_SCALE = 400L << 20;

    private static final List<JoinPhase> PHASES =
            List.of(JoinPhase.PARTITION, JoinPhase.BUILD, JoinPhase.SORT, JoinPhase.MATCH);

    @Option(names = "--scale", description = "TPC-H scale factor; 1, the default, has 6,001,215 line items")
    private double scale = 1;

    @Option(names = "--threads", description = "threads for every join (default: ${DEFAULT-VALUE})")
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
        try (Arena arena = Arena.ofShared();
                ExecutorService executor = Executors.newCachedThreadPool();
                Workspace workspace =
                        Workspace.builder().parallel(executor, threads).build()) {
            CompletableFuture<SimdStatus> warmUp = Simd.warmUpAsync(executor, KernelGroup.JOINS);
            print("Generating TPC-H at scale %s ", scale);
            Tpch tpch = new Tpch(scale, () -> print("."));
            long[] orders = tpch.orderKeys();
            long[] items = tpch.lineItems(LineItem::orderKey);
            print("%nWaiting for the warm-up of the joins' kernels ...%n");
            SimdStatus kernels = warmUp.join();
            print("%s%nOf those that joins use, %s.%n", Simd.describe(), kernels);
            compare(
                    new MapJoin.Work(items, orders, executor, threads),
                    Join.on(column(items, arena), column(orders, arena)).using(workspace));
        }
        return 0;
    }

    private void compare(MapJoin.Work work, Join base) {
        long rows = (long) work.items().length + work.orders().length;
        print("%nJoining %,d line items with %,d orders. ", work.items().length, work.orders().length);
        print("Both are in key order. Times are in ms, the best of %d runs.%n%n", RUNS);
        print(
                "%-18s %7s %9s %7s %7s %7s %7s %9s %6s%n",
                "", "threads", "partition", "build", "sort", "match", "total", "M rows/s", "gain");
        int[] expected = MapJoin.HASH_MAP.run(work).orderOfItem();
        Duration plain = Duration.ZERO;
        for (MapJoin peer : MapJoin.values()) {
            List<Duration> times = best(() -> run(peer, work, expected));
            plain = peer == MapJoin.HASH_MAP ? times.getLast() : plain;
            printRow(peer.title, times, rows, plain);
        }
        for (JoinAlgorithm algorithm : EnumSet.complementOf(EnumSet.of(JoinAlgorithm.AUTO, JoinAlgorithm.INEQUALITY))) {
            printRow(algorithm.name(), best(() -> run(base.algorithm(algorithm), work, expected)), rows, plain);
        }
        print("%nEvery run found the same %,d matches as the HashMap.%n", matches(expected));
    }

    /** Each run gives the times of the {@link #PHASES}, and then its total. The best is the least disturbed by the collector, which the maps keep busy. */
    private static List<Duration> best(Supplier<List<Duration>> run) {
        return Stream.generate(run)
                .limit(RUNS)
                .min(Comparator.comparing(List::getLast))
                .orElseThrow();
    }

    private static long matches(int[] orderOfItem) {
        return Arrays.stream(orderOfItem).filter(order -> order >= 0).count();
    }

    private void checkOptions() {
        double largest = Math.min(300, Math.floor(10.0 * Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SCALE) / 10);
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

    private static List<Duration> run(MapJoin peer, MapJoin.Work work, int[] expected) {
        MapJoin.Outcome outcome = peer.run(work);
        check(Arrays.equals(outcome.orderOfItem(), expected), peer.title);
        return List.of(Duration.ZERO, outcome.build(), Duration.ZERO, outcome.match(), outcome.time());
    }

    /** Writes down the order of each line item, as the maps' joins do. */
    private static List<Duration> run(Join join, MapJoin.Work work, int[] expected) {
        int[] orderOfItem = work.noOrders();
        JoinStatistics statistics = join.forEachBatch(batch -> {
            for (int i = 0; i < batch.size(); i++) {
                orderOfItem[batch.leftRow(i)] = batch.rightRow(i);
            }
        });
        check(statistics.rows() == matches(expected) && Arrays.equals(orderOfItem, expected), statistics.algorithm());
        return Stream.concat(PHASES.stream().map(statistics::time), Stream.of(statistics.totalTime()))
                .toList();
    }

    private static void check(boolean same, Object contender) {
        if (!same) {
            throw new IllegalStateException(contender + " and the HashMap found different matches");
        }
    }

    private void printRow(String name, List<Duration> times, long rows, Duration plain) {
        print("%-18s %7d   ", name, threads);
        times.forEach(time ->
                print("%7s ", time.isZero() ? "-" : String.format(Locale.ROOT, "%.1f", time.toNanos() / 1e6)));
        double nanos = (double) times.getLast().toNanos();
        print("%9.0f %5.1fx%n", 1e3 * rows / nanos, plain.toNanos() / nanos);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a dependency
    private void print(String format, Object... values) {
        command.commandLine().getOut().format(Locale.ROOT, format, values).flush();
    }
}
