package io.lanework.bench.suite;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.lanework.bench.lab.Lab;
import io.lanework.bench.lab.Trials;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The published figures. They are kept in {@code docs/benchmarks.json}, by CPU and work, and the tables of
 * {@code docs/benchmarks.md} and of the README are written from there. The text around the tables is left as it is.
 *
 * @param root of the checkout
 */
record Page(Path root) {
    /** The rows that the README has too. */
    static final List<String> HEADLINES = List.of(
            "small join",
            "large join",
            "all queries, geometric mean",
            "TPC-H queries, geometric mean",
            "db-benchmark group-bys, geometric mean",
            "db-benchmark joins, geometric mean",
            "sum of 2^24 longs by 2^16 random keys",
            "sort of 2^24 ints; vqsort",
            "sort of 2^24 longs; vqsort");

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    /** The targets that the page has, in the suite's order. */
    static List<Target> rows() {
        return Group.all(new Trials(2, Lab.WHOLE_LOG2_ROWS)).stream()
                .flatMap(group -> group.targets().stream())
                .filter(Target::isOnPage)
                .toList();
    }

    /** The figure of each work, for each CPU. */
    Map<String, Map<String, BigDecimal>> figures() throws IOException {
        return JSON.readValue(data().toFile(), new TypeReference<TreeMap<String, Map<String, BigDecimal>>>() {});
    }

    /** Throws what {@link #publish} would on reading, so that a long run is not made in vain. */
    void check() throws IOException {
        texts(figures());
    }

    /** Replaces the cells of one CPU that {@code measured} has, by work, and keeps all others. */
    void publish(String cpu, Map<String, Double> measured) throws IOException {
        Map<String, Map<String, BigDecimal>> figures = figures();
        measured.forEach((work, figure) ->
                figures.computeIfAbsent(cpu, _ -> new TreeMap<>()).put(work, twoDigits(figure)));
        figures.replaceAll((_, column) -> new TreeMap<>(column));
        Files.writeString(data(), JSON.writeValueAsString(figures) + "\n");
        for (Map.Entry<Path, String> text : texts(figures).entrySet()) {
            Files.writeString(text.getKey(), text.getValue());
        }
    }

    private Path data() {
        return root.resolve("docs/benchmarks.json");
    }

    /** The noise leaves no more. */
    private static BigDecimal twoDigits(double figure) {
        return new BigDecimal(String.format(Locale.ROOT, "%.2g", figure));
    }

    /** What each file is to hold. */
    private Map<Path, String> texts(Map<String, Map<String, BigDecimal>> figures) throws IOException {
        Path page = root.resolve("docs/benchmarks.md");
        Path readme = root.resolve("README.md");
        List<Target> rows = rows();
        List<Target> headlines =
                rows.stream().filter(row -> HEADLINES.contains(row.work())).toList();
        return Map.of(page, withTables(page, rows, figures), readme, withTables(readme, headlines, figures));
    }

    private static String withTables(Path file, List<Target> rows, Map<String, Map<String, BigDecimal>> figures)
            throws IOException {
        String text = Files.readString(file);
        for (PageTable table : PageTable.values()) {
            List<String> works = rows.stream()
                    .filter(row -> row.table() == table)
                    .map(Target::work)
                    .toList();
            if (!works.isEmpty()) {
                Matcher old = Pattern.compile("(?m)^\\| " + Pattern.quote(table.title()) + " \\|.*(\\R\\|.*)*")
                        .matcher(text);
                if (!old.find()) {
                    throw new IOException(file + " has no table that starts with '| " + table.title() + " |'");
                }
                text = old.replaceFirst(Matcher.quoteReplacement(markdown(table, works, figures)));
            }
        }
        return text;
    }

    private static String markdown(PageTable table, List<String> works, Map<String, Map<String, BigDecimal>> figures) {
        Stream<String> header =
                Stream.of(line(table.title(), figures.keySet().stream()), "|---|" + "--:|".repeat(figures.size()));
        Stream<String> body = works.stream()
                .map(work -> line(work, figures.values().stream().map(column -> cell(table, column.get(work)))));
        return Stream.concat(header, body).collect(Collectors.joining("\n"));
    }

    private static String line(String first, Stream<String> cells) {
        return Stream.concat(Stream.of(first), cells).collect(Collectors.joining(" | ", "| ", " |"));
    }

    private static String cell(PageTable table, @Nullable BigDecimal figure) {
        if (figure == null) {
            return "";
        }
        String number = String.format(Locale.ROOT, "%,." + Math.max(0, figure.scale()) + "f", figure);
        return table.isLoss(figure.doubleValue()) ? "**" + number + "**" : number;
    }
}
