package io.lanework.bench.cliffs;

import io.lanework.bench.cliffs.SimulatedCores.Timeline;
import io.lanework.kernels.Simd;
import io.lanework.kernels.Workspace;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Bounds what each {@link Work} can gain from many cores on each {@link Shape}, by CPU time on {@link SimulatedCores}. */
@Command(
        name = "./lanework amdahl",
        description =
                "Bounds the speed-up of each operation on more cores than this machine has. It counts CPU time, and leaves out memory bandwidth and contention.",
        showDefaultValues = true)
public final class AmdahlBounds implements Callable<Integer> {
    /** The warm-up has so many times fewer rows and smaller caches, so that it takes the same paths. */
    private static final int WARM_UP_SCALE = 128;

    private static final int LEAST_ROWS = 1000;

    /** A join that spills gets this much memory for each left row: about a quarter of what its partitions take. */
    private static final int SPILL_LIMIT_PER_ROW = 4;

    private static final int LEAST_SPILL_LIMIT = 8 << 20;

    @Parameters(
            description = "the operations to run, of: ${COMPLETION-CANDIDATES}",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<Work> works =
            Stream.of(Work.values()).filter(Work::usesWorkers).toList();

    @Option(
            names = "--shapes",
            split = ",",
            description = "the shapes to run, of: ${COMPLETION-CANDIDATES}",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<Shape> shapes = List.of(Shape.values());

    @Option(names = "--rows", description = "the left rows")
    private int rows = 1 << 24;

    @Option(names = "--workers", description = "the cores to simulate")
    private int workers = 32;

    @Option(
            names = "--rounds",
            description = "the runs of each call, of which the quickest counts. The first has to fault its memory in")
    private int rounds = 2;

    @Option(names = "--jobs", description = "the shapes that run at once, each on one real core and in some 4 GB")
    private int jobs = 2;

    @Option(names = "--phases", description = "list the phases of each call")
    private boolean listsPhases;

    @SuppressWarnings("unused") // picocli acts on it
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this help")
    private boolean help;

    @Spec
    private CommandSpec command;

    /** One worker's nanoseconds, and those of many. */
    private record Bound(Work work, Shape shape, long alone, Timeline shared, int workers) {
        /** Amdahl's law: the serial work stays, and the rest divides evenly. */
        double amdahl() {
            return alone / (shared.serial() + (double) (shared.work() - shared.serial()) / workers);
        }

        /** Lower, since each phase also waits for its last task. */
        double byCriticalPath() {
            return (double) alone / shared.span();
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new AmdahlBounds())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException, ExecutionException {
        if (rows < LEAST_ROWS || rows > 1 << 24 || workers < 2 || rounds < 1 || jobs < 1) {
            throw new ParameterException(
                    command.commandLine(),
                    "--rows must be from 1,000 to 16,777,216, --workers at least 2, and --rounds and --jobs at least 1");
        }
        PrintWriter out = command.commandLine().getOut();
        Simd.warmUp();
        measureAll(true, _ -> {});
        out.println(
                "| Operation | Shape | One worker, ms | All workers, ms | Serial, ms | Amdahl's bound | By the critical path |");
        out.println("|---|---|--:|--:|--:|--:|--:|");
        summarize(measureAll(false, bound -> print(bound, out)), out);
        return 0;
    }

    private List<Bound> measureAll(boolean isWarmUp, Consumer<Bound> progress)
            throws InterruptedException, ExecutionException {
        List<Bound> bounds = new ArrayList<>();
        try (ExecutorService executor = Executors.newFixedThreadPool(jobs)) {
            List<Callable<List<Bound>>> ofShapes = shapes.stream()
                    .<Callable<List<Bound>>>map(shape -> () -> measure(shape, isWarmUp, progress))
                    .toList();
            for (Future<List<Bound>> ofShape : executor.invokeAll(ofShapes)) {
                bounds.addAll(ofShape.get());
            }
        }
        return bounds;
    }

    private List<Bound> measure(Shape shape, boolean isWarmUp, Consumer<Bound> progress) {
        List<Bound> bounds = new ArrayList<>();
        try (Arena arena = Arena.ofShared()) {
            Shape.Sides sides = shape.generate(isWarmUp ? Math.max(LEAST_ROWS, rows / WARM_UP_SCALE) : rows, arena);
            for (Work work : works) {
                if (work.appliesTo(shape)) {
                    bounds.add(new Bound(
                            work,
                            shape,
                            quickest(work, sides, 1, isWarmUp).work(),
                            quickest(work, sides, workers, isWarmUp),
                            workers));
                    progress.accept(bounds.getLast());
                }
            }
        }
        return bounds;
    }

    private Timeline quickest(Work work, Shape.Sides sides, int threads, boolean isWarmUp) {
        SimulatedCores cores = new SimulatedCores(ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime);
        Workspace.Builder settings = Workspace.builder().parallel(cores, threads);
        if (isWarmUp) {
            settings.cacheSizes((1 << 20) / WARM_UP_SCALE, (32 << 20) / WARM_UP_SCALE);
        }
        try (Workspace workspace = settings.build();
                Workspace spilling = settings.memoryLimit(
                                Math.max(LEAST_SPILL_LIMIT, (long) SPILL_LIMIT_PER_ROW * rows))
                        .spillDirectory(Path.of(System.getProperty("java.io.tmpdir")))
                        .build()) {
            Work.Call call = work.prepare(sides.left(), sides.right(), workspace, spilling);
            return Stream.generate(() -> {
                        call.reset().run();
                        return cores.record(() -> call.checkOnce(work));
                    })
                    .limit(rounds)
                    .min(Comparator.comparingLong(Timeline::span))
                    .orElseThrow();
        }
    }

    private synchronized void print(Bound bound, PrintWriter out) {
        out.printf(
                Locale.ROOT,
                "| %s | %s | %.1f | %.1f | %.2f | %.1f | %.1f |%n",
                bound.work,
                bound.shape,
                bound.alone / 1e6,
                bound.shared.work() / 1e6,
                bound.shared.serial() / 1e6,
                bound.amdahl(),
                bound.byCriticalPath());
        if (listsPhases) {
            for (SimulatedCores.Phase phase : bound.shared.phases()) {
                out.printf(
                        Locale.ROOT,
                        "    %.2f ms serial, then %s: %d tasks, %.1f ms in %.2f%n",
                        phase.serialBefore() / 1e6,
                        phase.name(),
                        phase.tasks(),
                        phase.work() / 1e6,
                        phase.span() / 1e6);
            }
        }
        out.flush();
    }

    /** Prints the table of the manual. */
    private void summarize(List<Bound> bounds, PrintWriter out) {
        out.printf(
                "%n| Operation | Bound, random keys | Bound, worst shape | Critical path, random keys | Critical path, worst shape |%n|---|--:|--:|--:|--:|%n");
        for (Work work : works) {
            List<Bound> ofWork =
                    bounds.stream().filter(bound -> bound.work == work).toList();
            out.println("| " + work + cells(ofWork, Bound::amdahl) + cells(ofWork, Bound::byCriticalPath) + " |");
        }
        out.flush();
    }

    private static String cells(List<Bound> ofWork, ToDoubleFunction<Bound> figure) {
        String random = ofWork.stream()
                .filter(bound -> bound.shape == Shape.RANDOM)
                .findAny()
                .map(bound -> String.format(Locale.ROOT, "%.0f", figure.applyAsDouble(bound)))
                .orElse("");
        String worst = ofWork.stream()
                .min(Comparator.comparingDouble(figure))
                .map(bound -> String.format(Locale.ROOT, "%.0f, %s", figure.applyAsDouble(bound), bound.shape))
                .orElse("");
        return " | " + random + " | " + worst;
    }
}
