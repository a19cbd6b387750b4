package io.lanework.bench.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import io.lanework.bench.sort.Highway;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs trials in JMH, one after another, and tells how far it is. It holds the options that the commands share. */
public final class Lab {
    /** No input has more rows than two to the power of this. */
    public static final int WHOLE_LOG2_ROWS = 31;

    @Option(names = "--threads", description = "threads for each join")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--log2-rows",
            description = "shrink each input to at most 2^N rows; the targets are for whole inputs")
    private int log2Rows = WHOLE_LOG2_ROWS;

    @Option(names = "--forks", description = "JVMs for each figure; 0 is quick, but only tells that all works")
    private int forks = 1;

    @SuppressWarnings("unused") // picocli acts on it
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this text")
    private boolean help;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    public void checkOptions() {
        refuseIf(threads < 1 || threads > 4096, "--threads is " + threads + ", but must be from 1 to 4096");
        refuseIf(
                log2Rows < 10 || log2Rows > WHOLE_LOG2_ROWS,
                "--log2-rows is " + log2Rows + ", but must be from 10 to 31");
        refuseIf(forks < 0, "--forks is " + forks + ", but must be at least 0");
    }

    /** Refuses the options whose figures could not stand beside those of other machines. */
    public void checkOptionsToPublish() {
        refuseIf(log2Rows != WHOLE_LOG2_ROWS, "published figures are of whole inputs; leave out --log2-rows");
        refuseIf(forks == 0, "published figures have JVMs of their own; leave out --forks");
        refuseIf(threads != 2, "published figures are of two threads, not " + threads + "; pass --threads 2");
    }

    public void refuseIf(boolean refused, String message) {
        if (refused) {
            throw new ParameterException(command.commandLine(), message);
        }
    }

    public Trials trials() {
        return new Trials(threads, log2Rows);
    }

    /** Runs each distinct trial once. One that cannot run or fails does not stop the others. */
    public Results run(Stream<Trial> wanted) {
        Results results = new Results();
        PrintWriter progress = command.commandLine().getErr();
        List<Trial> trials = wanted.distinct()
                .filter(trial -> {
                    Optional<String> obstacle = obstacle(trial);
                    obstacle.ifPresent(reason -> {
                        results.skip(trial, reason);
                        progress.println("Skipping " + trial + ": " + reason);
                    });
                    return obstacle.isEmpty();
                })
                .toList();
        long start = System.nanoTime();
        double all = trials.stream().mapToDouble(Trial::guessedSeconds).sum();
        double done = 0;
        for (int index = 0; index < trials.size(); index++) {
            Trial trial = trials.get(index);
            double pace = (30 + (System.nanoTime() - start) / 1e9) / (30 + done); // the first few say little
            long left = Math.round((all - done) * pace);
            progress.format(
                            Locale.ROOT,
                            "[%d/%d, %d:%02d left] %s",
                            index + 1,
                            trials.size(),
                            left / 60,
                            left % 60,
                            trial)
                    .flush();
            progress.println(measure(trial, results));
            progress.flush();
            done += trial.guessedSeconds();
        }
        return results;
    }

    private static Optional<String> obstacle(Trial trial) {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        if (!Objects.requireNonNull(trial.width()).isAvailable()) {
            return Optional.of("this JVM has no " + trial.width()
                    + "-bit vectors; use a CPU that has, with --add-modules jdk.incubator.vector"
                    + " and, for 512 bits on Skylake, -XX:UseAVX=3");
        }
        if (trial.benchmark().contains("vqsort") && !Highway.isPresent()) {
            return Optional.of(Highway.REMEDY);
        }
        return trial.bytesNeeded() > memory
                ? Optional.of("it needs " + Math.ceilDiv(trial.bytesNeeded(), 1L << 30)
                        + " GiB of memory; use a larger machine, or shrink it with --log2-rows")
                : Optional.empty();
    }

    /** Returns the rest of the trial's line of progress. */
    private String measure(Trial trial, Results results) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        try {
            RunResult result = new Runner(
                            options(trial).build(),
                            OutputFormatFactory.createFormatInstance(
                                    new PrintStream(log, true, UTF_8), VerboseMode.NORMAL))
                    .runSingle();
            results.add(trial, result);
            return ": " + Figure.time(trial).formula().apply(_ -> result) + " ms";
        } catch (RunnerException e) {
            results.fail(trial, "see the log of " + trial);
            return " failed: " + e.getMessage() + "\n" + log.toString(UTF_8);
        }
    }

    private ChainedOptionsBuilder options(Trial trial) {
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(trial.benchmark()) + "$")
                .jvmArgsPrepend(trial.launch().flags().toArray(String[]::new))
                .jvmArgs("-XX:MaxRAMPercentage=50")
                .jvmArgsAppend(Objects.requireNonNull(trial.width()).flags().toArray(String[]::new))
                .shouldFailOnError(true);
        trial.parameters().forEach(options::param);
        if (trial.calls() == Trial.LAPS_OF_ONE_CALL) {
            return options.addProfiler(Laps.class).forks(forks);
        }
        if (trial.calls() > 0) {
            return options.forks(5 * forks).measurementIterations(trial.calls());
        }
        return options.addProfiler(GCProfiler.class)
                .addProfiler(Laps.class)
                .forks(forks)
                .warmupIterations(forks == 0 ? 0 : 4)
                .warmupTime(TimeValue.milliseconds(1500))
                .measurementIterations(forks == 0 ? 1 : 5)
                .measurementTime(TimeValue.milliseconds(forks == 0 ? 1 : 250));
    }
}
