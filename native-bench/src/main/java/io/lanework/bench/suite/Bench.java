package io.lanework.bench.suite;

import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Lab;
import io.lanework.bench.lab.Results;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.lab.Width;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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
        boolean whole = full || !filters.isEmpty();
        List<Group> groups = groups(whole);
        List<Sweep> sweeps = new Sweeps(lab.trials(), whole)
                .all().stream()
                        .filter(sweep -> isWanted("Chart: " + sweep.title()))
                        .toList();
        lab.refuseIf(
                groups.isEmpty() && sweeps.isEmpty(),
                "no name contains any of " + filters + "; see them all with --full --list");
        PrintWriter out = command.commandLine().getOut();
        if (list) {
            groups.forEach(
                    group -> group.targets().forEach(target -> out.println(group.title() + ": " + target.work())));
            sweeps.forEach(sweep -> out.println("Chart: " + sweep.title()));
            return 0;
        }
        makeDirectory();
        Stream<Figure> figures = Stream.concat(
                groups.stream().flatMap(group -> group.targets().stream()).map(Target::figure),
                sweeps.stream().flatMap(sweep -> sweep.points().stream()).map(Sweep.Point::figure));
        Results results = lab.run(figures.flatMap(figure -> figure.trials().stream())
                .flatMap(trial -> widths.stream().map(trial::orAt)));
        results.writeJson(directory.resolve("results.json"));
        Report report = new Report(groups, sweeps, widths, results);
        out.println(report.text());
        Path page = directory.resolve("report.html");
        String arguments =
                String.join(" ", command.commandLine().getParseResult().originalArgs());
        report.write(page, Machine.facts(command.name() + " " + arguments, results));
        out.println("The report is " + page.toAbsolutePath());
        return results.anyFailed() ? 1 : 0;
    }

    private List<Group> groups(boolean whole) {
        Trials trials = lab.trials();
        return Stream.of(
                        new KernelTargets(trials).groups(),
                        new JoinTargets(trials).groups(),
                        new QueryTargets(trials).groups(),
                        new FirstCallTargets(trials).groups(),
                        new GuestTargets(trials).groups())
                .flatMap(List::stream)
                .filter(group -> whole || group.quick())
                .map(group -> group.keeping(this::isWanted))
                .filter(group -> !group.targets().isEmpty())
                .toList();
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
