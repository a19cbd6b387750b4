package io.lanework.bench.cliffs;

import io.lanework.kernels.Simd;
import io.lanework.kernels.Workspace;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Times each operation along each axis of its input, and lists the cells that stand out. */
@Command(
        name = "./lanework cliffs",
        description =
                "Times each operation on many kinds of input, each beside a plain one. Lists each cell that takes too long for that, or grows faster than its job.",
        showDefaultValues = true)
public final class Cliffs implements Callable<Integer> {
    private static final long SPILL_LIMIT = 8 << 20;
    private static final int ROUNDS = 6;

    /** An operator's cells get at least so much time for each row: about half a second in all. Code that runs once a batch takes longer to be compiled. */
    private static final long NANOS_PER_ROW = 500;

    @Parameters(
            description = "the operations to run, of: ${COMPLETION-CANDIDATES}",
            completionCandidates = Names.class,
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<String> operations = Names.ALL;

    @Option(
            names = "--axes",
            split = ",",
            description = "the axes to run, of: ${COMPLETION-CANDIDATES}",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<Axis> axes = List.of(Axis.values());

    @Option(
            names = "--rows",
            description =
                    "the left rows. SHAPE runs at this size and ten times that, and the other axes at three times")
    private int rows = 400_000;

    @Option(names = "--threads", description = "the threads of each call")
    private int threads = 2;

    @SuppressWarnings("unused") // picocli acts on it
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this help")
    private boolean help;

    @Spec
    private CommandSpec command;

    /** The operations of all axes. */
    static final class Names implements Iterable<String> {
        static final List<String> ALL = Stream.concat(Stream.of(Work.values()), Stream.of(TimedOperator.values()))
                .map(Object::toString)
                .distinct()
                .toList();

        @Override
        public Iterator<String> iterator() {
            return ALL.iterator();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Cliffs())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() {
        if (rows < 1000 || rows > 3_000_000 || threads < 1) {
            throw new ParameterException(
                    command.commandLine(), "--rows must be from 1,000 to 3,000,000, and --threads at least 1");
        }
        if (!Names.ALL.containsAll(operations)) {
            throw new ParameterException(
                    command.commandLine(), "the operations are " + operations + ", but must be among " + Names.ALL);
        }
        PrintWriter out = command.commandLine().getOut();
        Simd.warmUp();
        List<String> cliffs = new ArrayList<>();
        try (ExecutorService executor = Executors.newCachedThreadPool();
                Workspace workspace =
                        Workspace.builder().parallel(executor, threads).build();
                Workspace spilling = Workspace.builder()
                        .parallel(executor, threads)
                        .memoryLimit(SPILL_LIMIT)
                        .spillDirectory(Path.of(System.getProperty("java.io.tmpdir")))
                        .build()) {
            for (Axis axis : axes) {
                if (axis != Axis.SHAPE) {
                    run(axis, workspace, out, cliffs);
                } else if (!chosen(Work.values()).isEmpty()) {
                    ShapeGrid.run(chosen(Work.values()), rows, workspace, spilling, out, cliffs);
                }
            }
        }
        out.println(cliffs.isEmpty() ? "\nNo cell stands out." : "\nThese cells stand out:");
        cliffs.forEach(out::println);
        out.flush();
        return 0;
    }

    private <T extends Enum<T>> List<T> chosen(T[] all) {
        return Stream.of(all)
                .filter(operation -> operations.contains(operation.name()))
                .toList();
    }

    private void run(Axis axis, Workspace workspace, PrintWriter out, List<String> cliffs) {
        out.printf(
                Locale.ROOT,
                "%n| Operation | %s | ms | Held against | Ratio | Allowed |%n|---|---|--:|---|--:|--:|%n",
                axis);
        try (Samples samples = new Samples(3 * rows, workspace)) {
            for (TimedOperator operator : chosen(TimedOperator.values())) {
                Map<Cell, Work.Call> calls = new LinkedHashMap<>();
                axis.cells(operator, samples).forEach(cell -> calls.put(cell, cell.call()));
                Map<Cell, Timing> timings = Timing.inTurn(
                        calls,
                        ROUNDS,
                        calls.isEmpty() ? 0 : (axis == Axis.BATCHES ? 4 : 1) * NANOS_PER_ROW * samples.rows);
                timings.forEach((cell, timing) -> {
                    out.printf(Locale.ROOT, "| %s | %s | %.2f |", operator, cell.input(), timing.nanos() / 1e6);
                    Cell plain = cell.plain();
                    if (plain == null) {
                        out.println(" | | |");
                        return;
                    }
                    double ratio = timing.over(Objects.requireNonNull(timings.get(plain)));
                    out.printf(Locale.ROOT, " %s | %.2f | %.1f |%n", plain.input(), ratio, cell.allowance());
                    if (ratio > cell.allowance()) {
                        cliffs.add(String.format(Locale.ROOT, "- %s: %.1f times %s", cell, ratio, plain.input()));
                    }
                });
                out.flush();
            }
        }
    }
}
