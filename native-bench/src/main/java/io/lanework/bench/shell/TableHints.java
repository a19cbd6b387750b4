package io.lanework.bench.shell;

import static io.lanework.bench.shell.ColumnHint.AMOUNT;
import static io.lanework.bench.shell.CsvColumn.matching;
import static io.lanework.bench.shell.Grid.quoted;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Says what in a loaded CSV file is no plain table: whole lines, titles, totals, empty rows and missing names. */
record TableHints(CsvFile file, List<CsvColumn> columns, int rows) {
    private static final Predicate<String> TOTAL =
            matching("(?i)((grand |sub-?)?total[es]?|sum|summe|gesamt|totaal):?");

    /** Whole lines, a title or a total spoil every column, so then the columns get no hints of their own. */
    List<String> find() {
        Optional<String> misshapen = rows == 0
                ? Optional.of("The file has no rows.")
                : wholeLines().or(this::title).or(this::total);
        if (misshapen.isPresent()) {
            return List.of(misshapen.get());
        }
        List<String> hints = new ArrayList<>();
        firstRow(row -> columns.size() > 1
                        && columns.stream().allMatch(cells -> cells.text(row).isEmpty()))
                .ifPresent(row -> hints.add("Row " + (row + 1) + " is empty. Delete such rows from the file."));
        if (!file.has("names")
                && !file.has("columns")
                && !file.option("header", "").equals("false")) {
            if (Boolean.FALSE.equals(file.layout.get("header"))) {
                hints.add("The first line is taken for a row. If it is a header, pass Map.of(\"header\", true).");
            } else {
                IntStream.range(0, columns.size())
                        .forEach(place -> heading(place).ifPresent(hints::add));
            }
        }
        columns.stream()
                .filter(cells -> cells.staysText)
                .forEach(cells -> new ColumnHint(cells).find().ifPresent(hints::add));
        return hints;
    }

    private Optional<String> wholeLines() {
        CsvColumn first = columns.getFirst();
        Predicate<String> hasFields = matching(columns.size() > 1 ? ".*;.*" : "(?s).*[,;\t].*");
        boolean inDoubt = hasFields.test(first.name) || (columns.size() > 1 && isUnnamed(0));
        Predicate<String> isLine =
                inDoubt ? hasFields : matching(".*[,;\t]\\S.*").and(AMOUNT.negate());
        if (file.has("delim") || !(inDoubt || columns.size() == 1) || !new ColumnHint(first).isMostly(isLine)) {
            return Optional.empty();
        }
        return firstRow(row -> isLine.test(first.text(row)))
                .map(row -> cell(first, row) + "several fields. Pass Map.of(\"skip\", 1), or as many lines as a title"
                        + " has; for semicolons, Map.of(\"delim\", \";\"); for stray quotes, Map.of(\"quote\", \"\").");
    }

    /** A spreadsheet pads a title with empty fields, so the header is the first row that has none. */
    private Optional<String> title() {
        List<CsvColumn> filled = columns.stream()
                .filter(cells -> cells.values().findAny().isPresent())
                .toList();
        Predicate<CsvColumn> isSpoilt = cells -> isLabel(cells, 0)
                || cells.text(0).equals(cells.name)
                || (cells != columns.getFirst() && isUnnamed(columns.indexOf(cells)));
        if (file.has("header")
                || !filled.stream().allMatch(cells -> cells.staysText)
                || filled.stream().noneMatch(isSpoilt)) {
            return Optional.empty();
        }
        long skipped = Long.parseLong(file.option("skip", "0"));
        return firstRow(row ->
                        filled.stream().noneMatch(cells -> cells.text(row).isEmpty()))
                .map(row -> cell(filled.getFirst(), row) + "the header below a title. Pass Map.of(\"skip\", "
                        + (skipped + row + 1) + "), or Map.of(\"header\", true) if it is a row.");
    }

    /** The last row is no data if it is called a total, starts unlike all others, or is a lone text below full rows. */
    private Optional<String> total() {
        int last = rows - 1;
        CsvColumn first = columns.getFirst();
        Predicate<CsvColumn> onlyGap = cells ->
                last > 1 && cells.text(last).isEmpty() && cells.values().count() == last;
        boolean isOdd = (columns.size() > 1 && (onlyGap.test(first) || isLabel(first, last)))
                || (columns.size() > 2
                        && first.staysText
                        && columns.stream().skip(1).allMatch(onlyGap));
        return columns.stream()
                .filter(cells -> isOdd
                        ? !cells.text(last).isEmpty()
                        : TOTAL.test(cells.text(last).strip()))
                .findFirst()
                .map(cells -> cell(cells, last) + "a total or a note. If so, delete such rows from the file.");
    }

    private Optional<String> heading(int place) {
        String name = columns.get(place).name;
        String stem = name.replaceFirst("_\\d+$", "");
        String rename = ". Name or delete it in the file, or pass Map.of(\"names\", List.of(...)).";
        if (isUnnamed(place)) {
            return Optional.of("Column " + quoted(name) + " has no heading" + rename);
        } else if (!stem.equals(name) && hasColumn(stem) && hasColumn(stem + "_1")) {
            return Optional.of("Column " + quoted(name) + " is named as DuckDB names a repeated heading" + rename);
        }
        return Optional.of("Column " + quoted(name) + " has a number for its heading. If the first line is a row, pass"
                        + " Map.of(\"header\", false).")
                .filter(_ -> !file.has("header") && name.matches("(?!\\d{4}$)-?\\d[\\d.,]*")); // years are common
    }

    /** DuckDB calls a column without a heading after its place. */
    private boolean isUnnamed(int place) {
        return columns.get(place).name.matches("column0*" + place);
    }

    private boolean hasColumn(String name) {
        return columns.stream().anyMatch(cells -> cells.name.equalsIgnoreCase(name));
    }

    /** Whether a row has the only word in a column of numbers. */
    private static boolean isLabel(CsvColumn column, int row) {
        return column.staysText
                && ColumnHint.WORD.and(ColumnHint.MISSING.negate()).test(column.text(row))
                && column.values().filter(AMOUNT.negate()).limit(2).count() == 1
                && column.values().anyMatch(AMOUNT);
    }

    private Optional<Integer> firstRow(IntPredicate test) {
        return IntStream.range(0, rows).filter(test).boxed().findFirst();
    }

    private static String cell(CsvColumn column, int row) {
        return "Column %s has %s in row %s, which looks like "
                .formatted(quoted(column.name), quoted(Grid.text(column.text(row))), row + 1);
    }
}
