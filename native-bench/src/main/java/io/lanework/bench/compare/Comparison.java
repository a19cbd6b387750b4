package io.lanework.bench.compare;

import io.lanework.bench.joins.PayloadJoinBenchmark;
import io.lanework.bench.joins.Variation;
import io.lanework.bench.joins.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs {@link PayloadJoinBenchmark} for every strategy on the same workloads. */
@Command(
        name = "./lanework compare",
        description = "Times every join strategy on six workloads, prints a table, and draws a chart.",
        showDefaultValues = true)
public final class Comparison implements Callable<Integer> {
    private record Input(String name, Workload workload, Variation variation) {}

    private static final List<Input> INPUTS = List.of(
            new Input("small", Workload.SMALL, Variation.NONE),
            new Input("medium", Workload.MEDIUM, Variation.NONE),
            new Input("large", Workload.LARGE, Variation.NONE),
            new Input("large, dense", Workload.LARGE_DENSE, Variation.NONE),
            new Input("large, Zipf 1.5", Workload.LARGE, Variation.ZIPF_15),
            new Input("large, sorted", Workload.LARGE, Variation.SORTED));

    private static final List<String> STRATEGIES = List.of(
            "AUTO",
            "NOP",
            "NOPA",
            "CHT",
            "PRB",
            "PRO",
            "PRL",
            "PRA",
            "CPRL",
            "CPRA",
            "PRL+PLAIN",
            "PRL+PRIVATE_ONE_SCAN",
            "PRL+SHARED_ONE_SCAN",
            "PRL+ROBIN_HOOD",
            "PRL+HOPSCOTCH",
            "PRL+CUCKOO",
            "M_WAY",
            "M_PASS",
            "MPSM");

    private static final List<String> NEED_DENSE_KEYS = List.of("NOPA", "PRA", "CPRA");

    @Option(names = "--threads", description = "threads for each join")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--log2-rows", description = "shrink workloads with more than 2^N probe rows")
    private int log2Rows = 26;

    @Option(names = "--forks", description = "JVMs for each figure; 0 is quick, but only tells that all works")
    private int forks = 1;

    @Option(names = "--chart", description = "the PNG file to write")
    private Path chart = Path.of("strategies.png");

    @SuppressWarnings("unused") // picocli acts on it
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this text")
    private boolean help;

    @Spec
    private CommandSpec command;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Comparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, RunnerException {
        checkOptions();
        Times times = new Times(STRATEGIES, INPUTS.stream().map(Input::name).toList());
        for (Input input : INPUTS) {
            for (String strategy : STRATEGIES) {
                if (input.workload == Workload.LARGE_DENSE || !NEED_DENSE_KEYS.contains(strategy)) {
                    double millis = measure(strategy, input);
                    times.put(strategy, input.name, millis);
                    command.commandLine()
                            .getErr()
                            .format(Locale.ROOT, "%-16s %-21s %8.1f ms%n", input.name, strategy, millis)
                            .flush();
                }
            }
        }
        command.commandLine().getOut().append(times.table()).flush();
        times.draw(chart);
        return 0;
    }

    private void checkOptions() {
        refuseIf(threads < 1 || threads > 4096, "--threads is " + threads + ", but must be from 1 to 4096");
        refuseIf(log2Rows < 10, "--log2-rows is " + log2Rows + ", but must be at least 10");
        refuseIf(forks < 0, "--forks is " + forks + ", but must be at least 0");
        refuseIf(
                Files.isDirectory(chart)
                        || !Files.isWritable(chart.toAbsolutePath().resolveSibling(".")),
                "--chart is " + chart + ", but must name a file in a directory that you can write to");
    }

    private void refuseIf(boolean refused, String message) {
        if (refused) {
            throw new ParameterException(command.commandLine(), message);
        }
    }

    /** Returns the median of a strategy's iterations, since a noisy machine only ever adds time. */
    private double measure(String strategy, Input input) throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(PayloadJoinBenchmark.class.getName())
                .param("contender", strategy)
                .param("workload", input.workload.name())
                .param("variation", input.variation.name())
                .param("threads", String.valueOf(threads))
                .param("log2Rows", String.valueOf(log2Rows))
                .forks(forks)
                .warmupIterations(2)
                .measurementIterations(3)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        if (forks == 0) {
            options.mode(Mode.SingleShotTime);
        }
        return new Runner(options.build())
                .runSingle()
                .getPrimaryResult()
                .getStatistics()
                .getPercentile(50);
    }
}
