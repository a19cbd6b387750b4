package io.lanework.bench.suite;

import com.github.mustachejava.DefaultMustacheFactory;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Results;
import io.lanework.bench.lab.Width;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The outcome of a suite, as text and as a page that needs no other file. */
record Report(List<Group> groups, List<Sweep> sweeps, List<Width> widths, Results results) {
    record Table(String title, List<Row> rows) {}

    record Row(String work, String bound, List<Cell> cells) {}

    record Cell(String figure, String verdict) {
        /** The first word of the verdict. */
        String style() {
            return verdict.replaceFirst("\\W.*", "");
        }
    }

    private List<Table> tables() {
        return groups.stream()
                .map(group -> new Table(
                        group.title(), group.targets().stream().map(this::row).toList()))
                .toList();
    }

    private Row row(Target target) {
        return new Row(
                target.work(),
                target.describeBound(),
                widths.stream()
                        .map(width -> results.value(target.figure(), width)
                                .map(value -> new Cell(value.toString(), target.verdict(value)))
                                .orElseGet(() -> new Cell(
                                        "",
                                        results.excuse(target.figure(), width).orElseThrow())))
                        .toList());
    }

    /** Returns Markdown. */
    String text() {
        StringBuilder text = new StringBuilder();
        for (Table table : tables()) {
            text.append("\n| ").append(table.title).append(" | Target |");
            widths.forEach(width -> text.append(" Vectors: ").append(width).append(" | |"));
            text.append("\n|---|---|").repeat("--:|---|", widths.size()).append('\n');
            for (Row row : table.rows) {
                text.append("| ")
                        .append(row.work)
                        .append(" | ")
                        .append(row.bound)
                        .append(" |");
                row.cells.forEach(cell -> text.append(' ')
                        .append(cell.figure)
                        .append(" | ")
                        .append(cell.verdict)
                        .append(" |"));
                text.append('\n');
            }
        }
        return text.toString();
    }

    /** Writes the page, and beside it each chart. */
    void write(Path page, Map<String, String> facts) throws IOException {
        List<Map<String, String>> charts = new ArrayList<>();
        for (Sweep sweep : sweeps) {
            byte[] png = Charts.png(sweep, widths, results);
            Files.write(
                    page.resolveSibling(sweep.title().toLowerCase(Locale.ROOT).replace(' ', '-') + ".png"), png);
            charts.add(Map.of("title", sweep.title(), "png", Base64.getEncoder().encodeToString(png)));
        }
        List<Map<String, String>> times = results.measuredTrials().stream()
                .map(trial -> Map.of(
                        "trial",
                        trial.toString(),
                        "time",
                        results.value(Figure.time(trial), widths.getFirst())
                                .orElseThrow()
                                .toString()))
                .toList();
        List<Map<String, String>> header = facts.entrySet().stream()
                .map(fact -> Map.of("name", fact.getKey(), "value", fact.getValue()))
                .toList();
        try (Writer out = Files.newBufferedWriter(page)) {
            new DefaultMustacheFactory()
                    .compile("report.mustache")
                    .execute(
                            out,
                            Map.of(
                                    "facts", header, "widths", widths, "tables", tables(), "charts", charts, "times",
                                    times));
        }
    }
}
