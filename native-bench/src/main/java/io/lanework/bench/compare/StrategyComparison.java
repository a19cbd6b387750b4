package io.lanework.bench.compare;

import io.lanework.bench.joins.Variation;
import io.lanework.bench.joins.Workload;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Lab;
import io.lanework.bench.lab.Results;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the join with payloads for every strategy on the same workloads. */
@Command(
        name = "./lanework compare",
        description = "Times every join strategy on six workloads, prints a table, and draws a chart.",
        showDefaultValues = true)
public final class StrategyComparison implements Callable<Integer> {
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

    @Option(names = "--chart", description = "the PNG file to write")
    private Path chart = Path.of("strategies.png");

    @Mixin
    private Lab lab = new Lab();

    @Spec
    private CommandSpec command;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new StrategyComparison()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        lab.checkOptions();
        lab.refuseIf(
                Files.isDirectory(chart)
                        || !Files.isWritable(chart.toAbsolutePath().resolveSibling(".")),
                "--chart is " + chart + ", but must name a file in a directory that you can write to");
        Results results = lab.run(INPUTS.stream()
                .flatMap(input -> STRATEGIES.stream()
                        .filter(strategy ->
                                input.workload == Workload.LARGE_DENSE || !NEED_DENSE_KEYS.contains(strategy))
                        .map(strategy -> trial(strategy, input))));
        Times times = new Times(STRATEGIES, INPUTS.stream().map(Input::name).toList());
        for (Input input : INPUTS) {
            for (String strategy : STRATEGIES) {
                results.value(Figure.time(trial(strategy, input)), Width.widest())
                        .ifPresent(millis -> times.put(strategy, input.name, millis.value()));
            }
        }
        command.commandLine().getOut().append(times.table()).flush();
        times.draw(chart);
        return results.anyFailed() ? 1 : 0;
    }

    private Trial trial(String strategy, Input input) {
        return lab.trials()
                .payloadJoin(input.workload, input.variation)
                .by(strategy)
                .at(Width.widest());
    }
}
