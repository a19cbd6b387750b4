package io.lanework.bench.shell;

import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads a CSV file with DuckDB, whose sniffer finds the delimiter, the header and the types. Left to itself, the sniffer makes any
 * file fit: it drops the rows above a long one, reads a ragged file as one column, and picks an order of day and month. The
 * options here take those choices from it.
 */
final class CsvFile {
    private static final String TEXT = "VARCHAR";
    private static final Map<String, Object> DEFAULTS =
            Map.of("sample_size", -1, "hive_partitioning", false, "comment", "", "quote", "\"");

    /** What the sniffer reports. A format is null where it needed none. */
    private record Sniffed(
            String delimiter,
            long skippedLines,
            boolean hasHeader,
            SequencedMap<String, String> types,
            @Nullable String dateFormat,
            @Nullable String timestampFormat) {}

    private final DuckDbFile file;
    private final Map<String, Object> options = new HashMap<>(DEFAULTS);

    private CsvFile(DuckDbFile file, Map<String, ?> given) {
        this.file = file;
        given.forEach(
                (name, value) -> options.put(name.equals("sep") || name.equals("delimiter") ? "delim" : name, value));
        if (Objects.equals(options.get("strict_mode"), false)) {
            options.putIfAbsent(
                    "escape",
                    options.getOrDefault("quote", "")); // a lenient sniffer would leave doubled quotes doubled
        }
    }

    /** @param name what the user calls the file */
    static ArrowTable read(String name, Path path, Map<String, ?> options) throws IOException, SQLException {
        try (DuckDbFile file = new DuckDbFile(path)) {
            return new CsvFile(file, options).read();
        } catch (SQLException e) {
            throw new SQLException(name + ": " + withRemedy(String.valueOf(e.getMessage())));
        }
    }

    private ArrowTable read() throws IOException, SQLException {
        if (Objects.equals(options.get("auto_detect"), false)) {
            return file.read("read_csv", options);
        }
        // Told to ignore errors, the sniffer goes by the first line.
        Sniffed firstLine = sniff(Map.of("ignore_errors", true));
        if (firstLine.types.size() > 1) {
            options.putIfAbsent("delim", firstLine.delimiter);
            if (!options.containsKey("null_padding")) { // with which it skips nothing, and could not widen the table
                options.putIfAbsent("skip", firstLine.skippedLines);
            }
        }
        Sniffed whole = sniffWhole(firstLine);
        // Only a header above typed values proves that the lines before it are no rows.
        boolean headerIsSure = whole.hasHeader && !whole.types.values().stream().allMatch(TEXT::equals);
        if (whole.skippedLines > 0 && !options.containsKey("skip") && !headerIsSure) {
            throw new SQLException(
                    "line 1 has one field, but line " + (whole.skippedLines + 1) + " has " + whole.types.size()
                            + ". If that is the header, pass Map.of(\"skip\", " + whole.skippedLines
                            + "). For one column of whole lines, pass Map.of(\"delim\", \"\").");
        }
        if (whole.types.containsValue("BIGNUM")) { // Arrow has no such type
            keepAsText(whole, "BIGNUM");
        }
        keepAsText(whole, "DATE", "dateformat", whole.dateFormat);
        keepAsText(whole, "TIMESTAMP", "timestampformat", whole.timestampFormat);
        ArrowTable table = file.read("read_csv", options);
        describe(whole, table.size());
        return table;
    }

    private Sniffed sniffWhole(Sniffed firstLine) throws SQLException {
        try {
            return sniff(Map.of());
        } catch (SQLException e) {
            // The sniffer only says that nothing fits. The reader names the line.
            Map<String, String> columns = new LinkedHashMap<>();
            firstLine.types.forEach((_, _) -> columns.put("column" + columns.size(), TEXT));
            Map<String, Object> fixed = with(Map.of("auto_detect", false, "columns", columns));
            fixed.keySet().removeAll(List.of("names", "column_names", "types", "column_types"));
            file.query("count(*)", "read_csv", fixed).close();
            throw e;
        }
    }

    private Sniffed sniff(Map<String, Object> further) throws SQLException {
        String fields =
                "Delimiter, SkipRows, HasHeader, DateFormat, TimestampFormat, unnest(Columns, recursive := true)";
        try (ResultSet report = file.query(fields, "sniff_csv", with(further))) {
            report.next();
            Sniffed sniffed = new Sniffed(
                    report.getString("Delimiter"),
                    report.getLong("SkipRows"),
                    report.getBoolean("HasHeader"),
                    new LinkedHashMap<>(),
                    report.getString("DateFormat"),
                    report.getString("TimestampFormat"));
            do {
                sniffed.types.put(report.getString("name"), report.getString("type"));
            } while (report.next());
            return sniffed;
        }
    }

    private Map<String, Object> with(Map<String, Object> further) {
        Map<String, Object> all = new HashMap<>(options);
        all.putAll(further);
        return all;
    }

    /** Turns the columns of a type into text if their format is a guess, as any is that does not start with the full year. */
    private void keepAsText(Sniffed sniffed, String type, String option, @Nullable String format) {
        if (format != null && !format.startsWith("%Y") && !options.containsKey(option)) {
            keepAsText(sniffed, type);
        }
    }

    private void keepAsText(Sniffed sniffed, String type) {
        sniffed.types.replaceAll((_, inferred) -> inferred.startsWith(type) ? TEXT : inferred);
        options.put("types", sniffed.types);
    }

    private static void describe(Sniffed sniffed, int rows) {
        IO.println(sniffed.types.entrySet().stream()
                .map(column -> Grid.text(column.getKey()) + " " + column.getValue())
                .collect(joining(", ", rows + " rows of ", "")));
        if (sniffed.skippedLines > 0) {
            IO.println("The table starts in line " + (sniffed.skippedLines + 1) + ".");
        }
        if (sniffed.types.keySet().stream().anyMatch(name -> name.matches("column\\d+"))) {
            IO.println(
                    sniffed.hasHeader
                            ? "The header leaves columns unnamed. If it is a title, pass Map.of(\"skip\", lines)."
                            : "The first line is taken for a row. If it is a header, pass Map.of(\"header\", true).");
        }
        if (sniffed.types.values().stream().anyMatch(type -> type.equals("DOUBLE") || type.startsWith("TIMESTAMP"))) {
            IO.println(
                    "The types DOUBLE and TIMESTAMP keep 15 digits and microseconds. For more, pass the option types.");
        }
        if (sniffed.types.containsValue(TEXT)) {
            IO.println("Numbers or dates that came as VARCHAR need an option: decimal_separator, thousands, nullstr,"
                    + " dateformat or timestampformat.");
        }
    }

    /** DuckDB's cause, and in place of its long advice the options as {@code loadCsv} takes them. */
    private static String withRemedy(String message) {
        String cause = message.lines()
                .takeWhile(
                        line -> !line.isBlank() && !line.startsWith("Possible") && !line.startsWith("The search space"))
                .collect(joining("\n"));
        if (cause.contains("not utf-8")) {
            return cause + "\nPass its encoding, such as Map.of(\"encoding\", \"windows-1252\") or \"UTF-16\".";
        }
        if (cause.contains("Expected Number of Columns")) {
            return cause + "\nFor a title above the header, pass Map.of(\"skip\", lines); for short or long rows,"
                    + " Map.of(\"null_padding\", true); for remarks, Map.of(\"comment\", \"#\");"
                    + " for single quotes, Map.of(\"quote\", \"'\").";
        }
        if (cause.contains("Error when sniffing")
                || cause.contains("invalid state")
                || cause.contains("unterminated quote")) {
            return cause
                    + "\nFor mixed line ends or stray quotes, pass Map.of(\"strict_mode\", false); for a title above"
                    + " the header, Map.of(\"skip\", lines); for short or long rows, Map.of(\"null_padding\", true).";
        }
        return message;
    }
}
