package io.lanework.bench.shell;

import static io.lanework.bench.shell.CsvOptions.source;
import static io.lanework.bench.shell.DuckDbFile.literal;
import static io.lanework.bench.shell.DuckDbFile.matches;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says what in a loaded CSV file is no plain table: titles, totals, missing names, and columns that stayed text.
 *
 * @param headings the header's fields as the file has them
 */
record TableHints(CsvTable table, CsvOptions given, CsvFile.Sniffed layout, List<String> headings) {
    private static final String TOTAL = "(?i)(grand |sub-?)?totals?:?|sum:?|summe:?|gesamt:?|totale:?|totaal:?";
    private static final int MOST_ROWS = 50;

    /** A misplaced header or total spoils every column, so then the columns get no hints of their own. */
    List<String> find() throws SQLException {
        Optional<String> misplaced = title();
        if (misplaced.isEmpty()) {
            misplaced = totals();
        }
        if (misplaced.isPresent()) {
            return List.of(misplaced.get());
        }
        List<String> hints = header();
        for (CsvColumn column : table.columns) {
            if (table.stayedText(column)) {
                new ColumnHint(column, table.options).find().ifPresent(hints::add);
            }
        }
        return hints;
    }

    private Optional<String> title() throws SQLException {
        if (given.has("header") || given.has("names") || !table.columns.stream().allMatch(table::stayedText)) {
            return Optional.empty();
        }
        List<CsvColumn> filled = new ArrayList<>();
        for (CsvColumn column : table.columns) {
            if (column.any("true")) {
                filled.add(column);
            }
            if (isLabelOfNumbers(column, 1)) {
                return title(column, "nth = 1", Map.of());
            }
        }
        if (filled.isEmpty()) {
            return Optional.empty();
        }
        CsvColumn first = filled.getFirst();
        if (table.names.size() == 1 && !given.has("delim")) {
            // With lines of text above and below a table, the sniffer takes each line for one field.
            String hasFields = matches(first.cell(), ".*[,;\t].*") + " AND NOT contains(" + first.cell() + ", "
                    + literal(layout.delimiter()) + ")";
            return 2 * first.count(hasFields) > first.count("true")
                    ? title(
                            first,
                            hasFields + " AND " + matches(first.cell(), ".*\\pL.*"),
                            Map.of("null_padding", true))
                    : Optional.empty();
        }
        // A spreadsheet pads a title with empty fields, so the header is the first row that has none.
        return table.columns.stream().skip(1).anyMatch(table::isUnnamed)
                        && (layout.hasHeader() || table.count("nth = 1") == 0)
                ? title(
                        first,
                        filled.stream()
                                .map(column -> column.cell() + " IS NOT NULL")
                                .collect(joining(" AND ")),
                        Map.of())
                : Optional.empty();
    }

    private Optional<String> title(CsvColumn column, String isHeader, Map<String, ?> further) throws SQLException {
        long row = table.aggregate("min(nth) FILTER (" + isHeader + ")");
        long lines = layout.skippedLines() + row - (layout.hasHeader() ? 0 : 1);
        return row == 0 || lines == 0
                ? Optional.empty()
                : Optional.of(cell(column, row) + ", which looks like the header below a title. Pass "
                        + source(new CsvOptions(Map.of("skip", lines))
                                .with(further)
                                .values())
                        + ", or Map.of(\"header\", true) if the first line is the header.");
    }

    /** The last row is no data if it is called a total, holds the sum of a column, or is a lone text below full rows. */
    private Optional<String> totals() throws SQLException {
        if (given.has("drop_rows") && given.list("drop_rows").isEmpty()) {
            return Optional.empty();
        }
        long last = table.aggregate("max(nth)");
        List<CsvColumn> gaps = new ArrayList<>();
        boolean labelled = false;
        for (CsvColumn column : table.columns) {
            String isTotal = matches(column.cell() + "::VARCHAR", TOTAL);
            if (column.any("nth = " + last + " AND " + isTotal)) {
                return totals(column, last, column.first(MOST_ROWS, "nth", isTotal));
            }
            if (!column.any("nth = " + last) && table.count(column.cell() + " IS NULL") == 1) {
                gaps.add(column);
            }
            labelled |= isLabelOfNumbers(column, last);
        }
        CsvColumn first = table.columns.getFirst();
        if (gaps.size() > 1
                && gaps.equals(table.columns.subList(1, table.columns.size()))
                && table.stayedText(first)
                && first.any("nth = " + last)) {
            return totals(first, last, List.of("" + last));
        }
        // A few numbers may add up by chance.
        int fewestTerms = labelled || gaps.contains(first) ? 2 : 5;
        for (CsvColumn column : table.columns) {
            String number = "try_cast(" + table.value(column) + "::VARCHAR AS DOUBLE)";
            String isSum =
                    "count(*) FILTER (%1$s <> 0) > %2$s AND abs(sum(%1$s) / max(%1$s) FILTER (nth = %3$s) - 2) < 1e-12"
                            .formatted(number, fewestTerms, last);
            if (!table.stayedText(column) && table.aggregate("(" + isSum + ")::INT") == 1) {
                return totals(column, last, List.of("" + last));
            }
        }
        return Optional.empty();
    }

    private Optional<String> totals(CsvColumn column, long last, List<String> rows) throws SQLException {
        List<?> dropped = Stream.concat(
                        given.list("drop_rows").stream(), rows.stream().map(Long::valueOf))
                .toList();
        return Optional.of(cell(column, last) + ", which looks like a total or a note. Pass "
                + source(Map.of("drop_rows", dropped)) + ", or an empty list if it is data.");
    }

    /** Whether a row has a word where all other rows have numbers. */
    private boolean isLabelOfNumbers(CsvColumn column, long row) throws SQLException {
        String isNumber = matches(column.cell(), ColumnHint.NUMBER);
        return table.stayedText(column)
                && column.any("nth = " + row + " AND NOT " + matches(column.cell(), ColumnHint.MISSING + "|.*\\d.*"))
                && column.all("nth = " + row + " OR " + isNumber)
                && column.any("nth <> " + row);
    }

    private List<String> header() throws SQLException {
        List<String> hints = new ArrayList<>();
        CsvColumn first = table.columns.getFirst();
        if (!given.has("delim")
                && layout.delimiter().equals(",")
                && table.stayedText(first)
                && (!layout.hasHeader() || first.name().contains(";"))
                && first.any("true")
                && first.all("contains(" + first.cell() + ", ';')")) {
            hints.add("Column " + source(first.name())
                    + " has a semicolon in each row. Pass Map.of(\"delim\", \";\") if it separates fields.");
        } else if (given.has("names") || given.has("columns") || given.is("header", false)) {
            return hints;
        } else if (!layout.hasHeader()) {
            hints.add(
                    table.count("true") == 0
                            ? "The file has no rows."
                            : "The first line is taken for a row. If it is a header, pass Map.of(\"header\", true).");
        } else {
            for (CsvColumn column : table.columns) {
                heading(column).ifPresent(hints::add);
            }
        }
        return hints;
    }

    private Optional<String> heading(CsvColumn column) {
        int place = table.names.indexOf(column.name());
        String heading = place < headings.size() ? headings.get(place).strip() : column.name();
        String subject = "Column " + source(column.name());
        String rename = ". For other names, pass " + source(Map.of("names", table.names)) + " with yours.";
        if (table.isUnnamed(column) && !heading.equals(column.name())) {
            return Optional.of(subject + " has no heading" + rename);
        }
        if (!heading.equals(column.name()) && column.name().startsWith(heading + "_")) {
            return Optional.of(subject + " repeats the heading " + source(heading) + rename);
        }
        // Years are common headings.
        return !given.has("header") && heading.matches("(?!\\d{4}$)-?\\d[\\d.,]*")
                ? Optional.of(subject
                        + " has a number for its heading. If the first line is a row, pass Map.of(\"header\", false).")
                : Optional.empty();
    }

    private static String cell(CsvColumn column, long row) throws SQLException {
        String value = column.first(1, column.cell(), "nth = " + row).getFirst();
        return "Column " + source(column.name()) + " has " + source(Grid.text(value)) + " in row " + row;
    }
}
