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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Reads a CSV file with DuckDB, whose sniffer finds the delimiter, the header and the types. The cells come as text first, since only
 * that shows what a type would lose.
 */
final class CsvFile {
    private static final String TEXT = "VARCHAR";
    private static final Map<String, Object> DEFAULTS =
            Map.of("sample_size", -1, "hive_partitioning", false, "comment", "", "quote", "\"");
    private static final Map<String, String> SYNONYMS = Map.of(
            "sep", "delim", "delimiter", "delim", "column_types", "types", "dtypes", "types", "column_names", "names");

    /** The caller's options, on top of the defaults. */
    final Map<String, Object> options = new HashMap<>(DEFAULTS);

    /** The options with all that the sniffer found, so that the reader guesses nothing and names any line that does not fit. */
    final Map<String, Object> layout = new HashMap<>();

    private CsvFile(Map<String, ?> given) {
        given.forEach((name, value) -> options.put(SYNONYMS.getOrDefault(name, name), value));
        if (option("strict_mode", "").equals("false")) {
            options.putIfAbsent("null_padding", true); // or it drops the surplus fields of a long row
        }
        if (has("null_padding")) {
            options.putIfAbsent("parallel", false); // or it refuses a line break within quotes
        }
    }

    /** @param name what the user calls the file */
    static ArrowTable read(String name, Path path, Map<String, ?> options) throws IOException, SQLException {
        try (DuckDbFile file = new DuckDbFile(path)) {
            return new CsvFile(options).read(file);
        } catch (SQLException e) {
            throw new SQLException(name + ": " + withRemedy(String.valueOf(e.getMessage())));
        }
    }

    private ArrowTable read(DuckDbFile file) throws IOException, SQLException {
        if (option("auto_detect", "").equals("false")) {
            return file.read("read_csv", options);
        }
        Map<String, String> types = sniff(file);
        Map<String, String> asText = new LinkedHashMap<>(types);
        asText.replaceAll((_, _) -> TEXT);
        layout.put("columns", asText);
        List<String> sniffed = List.copyOf(types.values());
        try (VectorSchemaRoot texts = file.read("read_csv", layout).vectors()) {
            List<CsvColumn> columns = IntStream.range(0, types.size())
                    .parallel()
                    .mapToObj(place -> new CsvColumn(this, place, texts.getVector(place), sniffed.get(place)))
                    .toList();
            columns.forEach(column -> column.misread.ifPresent(_ -> types.put(column.name, TEXT)));
            new TableHints(this, columns, texts.getRowCount()).find().forEach(IO::println);
        }
        layout.put("columns", types);
        return file.read("read_csv", layout);
    }

    /** Fills the layout, and returns each column's type. */
    private Map<String, String> sniff(DuckDbFile file) throws SQLException {
        layout.putAll(options);
        layout.keySet().removeAll(List.of("names", "types"));
        // Unless it may ignore errors, the sniffer makes any file fit: it drops the rows above a long one.
        Map<String, Object> lenient = new HashMap<>(options);
        lenient.put("ignore_errors", true);
        try (ResultSet found = file.query("*, unnest(Columns, recursive := true)", "sniff_csv", lenient)) {
            found.next();
            layout.put("auto_detect", false);
            layout.putIfAbsent("delim", found.getString("Delimiter"));
            layout.putIfAbsent("escape", found.getString("Escape").equals("\\") ? "\\" : option("quote", ""));
            layout.putIfAbsent("skip", found.getLong("SkipRows"));
            layout.putIfAbsent("header", found.getBoolean("HasHeader"));
            for (String format : List.of("dateformat", "timestampformat")) {
                String sniffed = found.getString(format);
                layout.computeIfAbsent(format, _ -> "%Y-%m-%d".equals(sniffed) ? null : sniffed); // ISO needs none
            }
            Map<String, String> types = new LinkedHashMap<>();
            do {
                types.put(found.getString("name"), found.getString("type"));
            } while (found.next());
            if (types.keySet().toString().contains("\0")) {
                throw new SQLException("the file has zero bytes, so it is not utf-8 text.");
            }
            for (Object name : givenTypes().keySet()) {
                if (types.keySet().stream().noneMatch(name.toString()::equalsIgnoreCase)) {
                    throw new SQLException(
                            "the option types names " + name + ", but the columns are " + types.keySet());
                }
            }
            return types;
        }
    }

    /** Whether the caller has chosen a column's type. */
    boolean settlesType(int place, String column) {
        return givenTypes().keySet().stream().anyMatch(name -> column.equalsIgnoreCase(name.toString()))
                || (options.get("types") instanceof List<?> first && place < first.size())
                || has("columns")
                || option("all_varchar", "").equals("true");
    }

    private Map<?, ?> givenTypes() {
        return options.get("types") instanceof Map<?, ?> types ? types : Map.of();
    }

    boolean has(String option) {
        return options.containsKey(option);
    }

    String option(String name, String otherwise) {
        return options.getOrDefault(name, otherwise).toString();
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
        Matcher line = Pattern.compile("on Line: (\\d+)").matcher(cause);
        if (cause.contains("Expected Number of Columns") && line.find()) {
            return cause + "\nIf that line is the header, pass Map.of(\"skip\", " + (Long.parseLong(line.group(1)) - 1)
                    + "). Else correct it, or for short or long rows, pass Map.of(\"null_padding\", true); for remarks,"
                    + " Map.of(\"comment\", \"#\"); for single quotes, Map.of(\"quote\", \"'\"); for one column of"
                    + " whole lines, Map.of(\"delim\", \"\").";
        }
        if (cause.matches("(?s).*(Error when sniffing|invalid state|unterminated quote).*")) {
            return cause
                    + "\nFor mixed line ends or stray quotes, pass Map.of(\"strict_mode\", false); for a title above"
                    + " the header, Map.of(\"skip\", lines); for short or long rows, Map.of(\"null_padding\", true).";
        }
        return message;
    }
}
