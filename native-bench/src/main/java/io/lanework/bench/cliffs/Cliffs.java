package io.lanework.bench.cliffs;

import io.lanework.kernels.Simd;
import io.lanework.kernels.Workspace;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Times each operation on each shape of input at two sizes, and lists the cells that stand out. */
@Command(
        name = "./lanework cliffs",
        description =
                "Times each operation on a grid of input shapes, at one size and at ten times that. Lists each cell that takes over twice the time of random keys, or grows faster than its job.",
        showDefaultValues = true)
public final class Cliffs implements Callable<Integer> {
    /** Calls at the smaller size are short, and a path that only one shape takes is still being compiled after a few. */
    private static final int ROUNDS_OF_SMALL = 41;

    private static final int ROUNDS_OF_LARGE = 9;

    /** Outgrowing the caches alone can make a row this much dearer. Quadratic work makes it ten times. */
    private static final double MAX_GROWTH = 4;

    private static final long SPILL_LIMIT = 8 << 20;

    @Parameters(
            description = "the operations to run, of: ${COMPLETION-CANDIDATES}",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<Work> works = List.of(Work.values());

    @Option(names = "--rows", description = "the left rows of the smaller size")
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

    /** The median time of a call, and its input and output rows. */
    private record Timing(double nanos, long rows) {
        /** A job with more rows than another may take that much longer. One with fewer gets no credit. */
        double over(Timing plain) {
            return nanos / plain.nanos / Math.max(1, (double) rows / plain.rows);
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Cliffs()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (rows < 1000 || rows > 3_000_000 || threads < 1) {
            throw new ParameterException(
                    command.commandLine(), "--rows must be from 1,000 to 3,000,000, and --threads at least 1");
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
                        .build();
                Arena arena = Arena.ofShared()) {
            Map<Shape, Shape.Sides> small = generate(rows, arena);
            Map<Shape, Shape.Sides> large = generate(10 * rows, arena);
            out.printf(
                    Locale.ROOT,
                    "| Operation | Shape | ms, %,d rows | over plain | ms, %,d rows | over plain |%n|---|---|--:|--:|--:|--:|%n",
                    rows,
                    10 * rows);
            for (Work work : works) {
                Map<Shape, Timing> ofLarge = time(work, large, ROUNDS_OF_LARGE, workspace, spilling);
                report(work, time(work, small, ROUNDS_OF_SMALL, workspace, spilling), ofLarge, out, cliffs);
            }
        }
        out.println(cliffs.isEmpty() ? "\nNo cell stands out." : "\nThese cells stand out:");
        cliffs.forEach(out::println);
        out.flush();
        return 0;
    }

    private static Map<Shape, Shape.Sides> generate(int rows, Arena arena) {
        Map<Shape, Shape.Sides> inputs = new EnumMap<>(Shape.class);
        Arrays.stream(Shape.values()).forEach(shape -> inputs.put(shape, shape.generate(rows, arena)));
        return inputs;
    }

    /** The shapes take turns, so that they share the machine's noise. */
    private static Map<Shape, Timing> time(
            Work work, Map<Shape, Shape.Sides> inputs, int rounds, Workspace workspace, Workspace spilling) {
        Map<Shape, Work.Call> calls = new EnumMap<>(Shape.class);
        Map<Shape, List<Long>> nanos = new EnumMap<>(Shape.class);
        inputs.forEach((shape, sides) -> {
            if (work.appliesTo(shape)) {
                calls.put(shape, work.prepare(sides.left(), sides.right(), workspace, spilling));
            }
        });
        for (int round = 0; round < rounds; round++) {
            calls.forEach((shape, call) -> {
                long start = System.nanoTime();
                long answer = call.run().getAsLong();
                nanos.computeIfAbsent(shape, _ -> new ArrayList<>()).add(System.nanoTime() - start);
                if (answer != call.expected()) {
                    throw new IllegalStateException(
                            "wrong answer: " + work + " on " + shape + " gave " + answer + ", not " + call.expected());
                }
            });
        }
        Map<Shape, Timing> timings = new EnumMap<>(Shape.class);
        calls.forEach((shape, call) -> timings.put(
                shape, new Timing(of(nanos, shape).stream().sorted().toList().get(rounds / 2), call.rows())));
        return timings;
    }

    private static void report(
            Work work, Map<Shape, Timing> small, Map<Shape, Timing> large, PrintWriter out, List<String> cliffs) {
        small.forEach((shape, first) -> {
            Timing second = of(large, shape);
            double firstRatio = first.over(of(small, shape.plain(work)));
            double secondRatio = second.over(of(large, shape.plain(work)));
            out.printf(
                    Locale.ROOT,
                    "| %s | %s | %.2f | %.2f | %.1f | %.2f |%n",
                    work,
                    shape,
                    first.nanos / 1e6,
                    firstRatio,
                    second.nanos / 1e6,
                    secondRatio);
            if (Math.max(firstRatio, secondRatio) > shape.allowance(work)) {
                cliffs.add(String.format(
                        Locale.ROOT,
                        "- %s on %s: %.1f and %.1f times %s",
                        work,
                        shape,
                        firstRatio,
                        secondRatio,
                        shape.plain(work)));
            }
            if (second.over(first) > MAX_GROWTH) {
                cliffs.add(String.format(
                        Locale.ROOT,
                        "- %s on %s: a row costs %.1f times as much at the larger size",
                        work,
                        shape,
                        second.over(first)));
            }
        });
        out.flush();
    }

    private static <T> T of(Map<Shape, T> map, Shape shape) {
        return Objects.requireNonNull(map.get(shape));
    }
}
