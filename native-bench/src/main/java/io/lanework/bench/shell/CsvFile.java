package io.lanework.bench.shell;

import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a CSV file's cells with DuckDB, whose sniffer finds the delimiter and the header. Left to itself, the sniffer makes any file
 * fit: it drops the rows above a long one, and reads a ragged file as one column. The options here take those choices from it.
 * The cells come as text, since only that shows what a type would lose, and {@link CsvTable} types them.
 */
final class CsvFile {
    private static final String TEXT = "VARCHAR";
    private static final Map<String, Object> DEFAULTS =
            Map.of("sample_size", -1, "hive_partitioning", false, "comment", "", "quote", "\"");

    /** What the sniffer reports. */
    record Sniffed(String delimiter, long skippedLines, boolean hasHeader, List<String> names, List<String> types) {}

    private final DuckDbFile file;
    private final CsvOptions given;
    private final Map<String, Object> options = new HashMap<>(DEFAULTS);

    private CsvFile(DuckDbFile file, CsvOptions given) {
        this.file = file;
        this.given = given;
        options.putAll(given.forDuckDb());
        if (given.is("strict_mode", false)) {
            // A lenient reader would leave doubled quotes doubled, and drop the surplus fields of a long row.
            options.putIfAbsent("escape", options.getOrDefault("quote", ""));
            options.putIfAbsent("null_padding", true);
        }
        if (options.containsKey("null_padding")) {
            options.putIfAbsent("parallel", false); // or it refuses a line break within quotes
        }
    }

    /** @param name what the user calls the file */
    static ArrowTable read(String name, Path path, Map<String, ?> options) throws IOException, SQLException {
        try (DuckDbFile file = new DuckDbFile(path)) {
            return new CsvFile(file, CsvOptions.NONE.with(options)).read();
        } catch (SQLException e) {
            throw new SQLException(name + ": " + withRemedy(String.valueOf(e.getMessage())));
        }
    }

    private ArrowTable read() throws IOException, SQLException {
        Sniffed layout = given.is("auto_detect", false) ? new Sniffed("", 0, true, List.of(), List.of()) : layout();
        if (!given.has("auto_type_candidates")) {
            options.putIfAbsent("all_varchar", true);
        }
        CsvTable table =
                new CsvTable(file, file.call("read_csv", options), given.with(Map.of("delim", layout.delimiter)));
        if (layout.skippedLines > 0 && !given.has("skip")) {
            IO.println("The table starts in line " + (layout.skippedLines + 1) + ".");
        }
        table.leaveOutEmpty();
        new TableHints(table, given, layout, headings(layout)).find().forEach(IO::println);
        return table.toArrow();
    }

    private Sniffed layout() throws SQLException {
        // Told to ignore errors, the sniffer goes by the first line.
        Sniffed firstLine = sniff(Map.of("ignore_errors", true));
        if (firstLine.names.getFirst().contains("\0")) {
            throw new SQLException("the file has zero bytes, so it is not utf-8 text. If it is compressed, unpack it.");
        }
        if (firstLine.types.size() > 1) {
            options.putIfAbsent("delim", firstLine.delimiter);
            if (!options.containsKey("null_padding")) { // with which it skips nothing, and could not widen the table
                options.putIfAbsent("skip", firstLine.skippedLines);
            }
        }
        Sniffed whole = sniffWhole(firstLine);
        // Only a header above typed values proves that the lines before it are no rows.
        boolean headerIsSure = whole.hasHeader && !whole.types.stream().allMatch(TEXT::equals);
        if (whole.skippedLines > 0 && !options.containsKey("skip") && !headerIsSure) {
            throw new SQLException(
                    "line 1 has one field, but line " + (whole.skippedLines + 1) + " has " + whole.types.size()
                            + ". If that is the header, pass Map.of(\"skip\", " + whole.skippedLines
                            + "). For one column of whole lines, pass Map.of(\"delim\", \"\").");
        }
        return whole;
    }

    private Sniffed sniffWhole(Sniffed firstLine) throws SQLException {
        try {
            return sniff(Map.of());
        } catch (SQLException e) {
            // The sniffer only says that nothing fits. The reader names the line.
            file.query("SELECT count(*) FROM " + linesAsText(firstLine, Map.of()))
                    .close();
            throw e;
        }
    }

    /** Only the header's own line tells a name like a_1 or column2 from one that DuckDB made up for a repeated or empty heading. */
    private List<String> headings(Sniffed layout) throws SQLException {
        if (!layout.hasHeader || layout.names.stream().noneMatch(name -> name.matches(".*_\\d+|column\\d+"))) {
            return layout.names;
        }
        String lines = linesAsText(
                layout,
                Map.of("header", false, "skip", layout.skippedLines, "delim", layout.delimiter, "ignore_errors", true));
        return file.texts("SELECT unnest([*COLUMNS(*)]) FROM (FROM " + lines + " LIMIT 1)");
    }

    private String linesAsText(Sniffed layout, Map<String, Object> further) {
        Map<String, String> columns = new LinkedHashMap<>();
        layout.types.forEach(_ -> columns.put("column" + columns.size(), TEXT));
        Map<String, Object> fixed = with(Map.of("auto_detect", false, "columns", columns));
        fixed.putAll(further);
        fixed.keySet().removeAll(List.of("names", "types"));
        return file.call("read_csv", fixed);
    }

    private Sniffed sniff(Map<String, Object> further) throws SQLException {
        String fields = "Delimiter, SkipRows, HasHeader, unnest(Columns, recursive := true)";
        try (ResultSet report = file.query("SELECT " + fields + " FROM " + file.call("sniff_csv", with(further)))) {
            report.next();
            Sniffed sniffed = new Sniffed(
                    report.getString("Delimiter"),
                    report.getLong("SkipRows"),
                    report.getBoolean("HasHeader"),
                    new ArrayList<>(),
                    new ArrayList<>());
            do {
                sniffed.names.add(report.getString("name"));
                sniffed.types.add(report.getString("type"));
            } while (report.next());
            return sniffed;
        }
    }

    private Map<String, Object> with(Map<String, Object> further) {
        Map<String, Object> all = new HashMap<>(options);
        all.putAll(further);
        return all;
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
            return cause + "\nFor a title or sep= line above the header, pass Map.of(\"skip\", 1), or as many lines"
                    + " as there are; for short or long rows,"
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
