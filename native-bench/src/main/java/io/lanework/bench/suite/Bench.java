package io.lanework.bench.suite;

import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Lab;
import io.lanework.bench.lab.Results;
import io.lanework.bench.lab.Width;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Checks the targets on this machine. */
@Command(
        name = "./lanework bench",
        description =
                "Measures Lanework beside its peers, and writes a report. The quick suite takes about ten minutes.",
        showDefaultValues = true)
public final class Bench implements Callable<Integer> {
    @Parameters(
            paramLabel = "FILTER",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "run the targets and charts, of the full suite, whose names contain any of these texts")
    private List<String> filters = List.of();

    @Option(names = "--full", description = "run every target, which takes about two hours")
    private boolean full;

    @Option(
            names = "--vectors",
            split = ",",
            paramLabel = "WIDTH",
            converter = WidthConverter.class,
            description = "the paths to compare: 512, 256, 128 or scalar")
    private List<Width> widths = List.of(Width.widest());

    @Option(names = "--list", description = "name the targets and charts, and run nothing")
    private boolean list;

    @Option(names = "--out", description = "the directory for report.html, results.json and the charts")
    private Path directory = Path.of("bench-report");

    @Option(
            names = "--publish",
            description =
                    "run the rows of docs/benchmarks.md, which takes about 25 minutes, and write their figures there")
    private boolean publish;

    @Option(
            names = "--cpu",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "the column that --publish writes, such as 'AMD Zen 5'; the kind of vectors is added to it")
    private String cpu = "";

    @Mixin
    private Lab lab = new Lab();

    @Spec
    private CommandSpec command;

    static final class WidthConverter implements ITypeConverter<Width> {
        @Override
        public Width convert(String text) {
            return Width.parse(text);
        }
    }

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench()).execute(arguments));
    }

    /** A missed target is a finding. Only a crash or a wrong answer fails the command. */
    @Override
    public Integer call() throws IOException {
        lab.checkOptions();
        boolean whole = full || publish || !filters.isEmpty();
        List<Group> groups = groups(whole);
        List<Sweep> sweeps = new Sweeps(lab.trials(), whole)
                .all().stream()
                        .filter(sweep -> !publish && isWanted("Chart: " + sweep.title()))
                        .toList();
        lab.refuseIf(
                groups.isEmpty() && sweeps.isEmpty(),
                "no name contains any of " + filters + "; see them all with " + (publish ? "--publish" : "--full")
                        + " --list");
        PrintWriter out = command.commandLine().getOut();
        if (list) {
            groups.forEach(group -> group.targets().forEach(target -> out.println(group.nameOf(target))));
            sweeps.forEach(sweep -> out.println("Chart: " + sweep.title()));
            return 0;
        }
        Page page = new Page(Path.of(""));
        if (publish) {
            checkPublishing(page);
        }
        makeDirectory();
        Stream<Figure> figures = Stream.concat(
                groups.stream().flatMap(group -> group.targets().stream()).map(Target::figure),
                sweeps.stream().flatMap(sweep -> sweep.points().stream()).map(Sweep.Point::figure));
        Results results = lab.run(figures.flatMap(figure -> figure.trials().stream())
                .flatMap(trial -> widths.stream().map(trial::orAt)));
        results.writeJson(directory.resolve("results.json"));
        if (publish) {
            String column = Machine.column(cpu);
            Map<String, Double> measured = measured(groups, results);
            page.publish(column, measured);
            out.println("Wrote " + measured.size() + " figures to the column '" + column + "' of docs/benchmarks.md");
        }
        Report report = new Report(groups, sweeps, widths, results);
        out.println(report.text());
        Path file = directory.resolve("report.html");
        String arguments =
                String.join(" ", command.commandLine().getParseResult().originalArgs());
        report.write(file, Machine.facts(command.name() + " " + arguments, results));
        out.println("The report is " + file.toAbsolutePath());
        return results.anyFailed() ? 1 : 0;
    }

    private List<Group> groups(boolean whole) {
        return Group.all(lab.trials()).stream()
                .filter(group -> whole || group.quick())
                .map(group ->
                        group.keeping(target -> isWanted(group.nameOf(target)) && (!publish || target.isOnPage())))
                .filter(group -> !group.targets().isEmpty())
                .toList();
    }

    private void checkPublishing(Page page) {
        lab.checkOptionsToPublish();
        lab.refuseIf(
                !widths.equals(List.of(Width.widest())),
                "published figures are of the widest vectors; leave out --vectors");
        lab.refuseIf(
                !cpu.matches("\\w[\\w .+-]*"),
                "--publish needs this CPU's name in letters, digits and spaces, as in --cpu 'AMD Zen 5'");
        // The benchmarks' JVMs inherit the environment's options.
        for (String setting : List.of("lanework.simd", "lanework.vectorBits", "lanework.checked")) {
            lab.refuseIf(
                    System.getProperty(setting) != null,
                    "published figures are of the default mode; take -D" + setting + " out of the JVM's options");
        }
        try {
            page.check();
        } catch (IOException e) {
            lab.refuseIf(true, "--publish must run in the root of a checkout whose pages are intact: " + e);
        }
    }

    /** The figure of each work. What was skipped or failed has none. */
    private static Map<String, Double> measured(List<Group> groups, Results results) {
        Map<String, Double> figures = new HashMap<>();
        groups.stream()
                .flatMap(group -> group.targets().stream())
                .forEach(target -> results.value(target.figure(), Width.widest())
                        .ifPresent(estimate -> figures.put(target.work(), estimate.value())));
        return figures;
    }

    private boolean isWanted(String name) {
        return filters.isEmpty()
                || filters.stream()
                        .anyMatch(filter -> name.toLowerCase(Locale.ROOT).contains(filter.toLowerCase(Locale.ROOT)));
    }

    private void makeDirectory() {
        try {
            lab.refuseIf(
                    !Files.isWritable(Files.createDirectories(directory)),
                    "--out is " + directory + ", which you cannot write to");
        } catch (IOException e) {
            lab.refuseIf(true, "--out is " + directory + ", which cannot be made a directory: " + e);
        }
    }
}
