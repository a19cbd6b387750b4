package io.lanework.bench.shell;

import static io.lanework.bench.shell.CsvOptions.source;
import static io.lanework.bench.shell.DuckDbFile.literal;
import static io.lanework.bench.shell.DuckDbFile.matches;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a column of mostly numbers or dates stayed text. It tries each notation on the column before it names its options. */
final class ColumnHint {
    /** The usual words for no value, and a spreadsheet's errors. */
    static final String MISSING = "(?i)|n/?a|n\\.a\\.|null|none|nil|unknown|missing|tbd|\\\\N|[-–—?.]+|#[a-z/0]+[!?]?";

    private static final int MOST_WORDS = 5;
    private static final String UNIT = "[A-Z]{0,2}\\p{Sc}|%";
    private static final String UNIT_BEFORE = UNIT + "|USD|EUR|GBP|CHF";
    private static final String UNIT_AFTER = UNIT + "|\\pZ\\pL{1,3}";
    private static final Map<String, String> SIGNS = Map.of("−", "-", "(", "-", ")", "");
    private static final List<Map<String, String>> SEPARATORS = List.of(
            Map.of(),
            Map.of("decimal_separator", ","),
            Map.of("thousands", ","),
            Map.of("decimal_separator", ",", "thousands", "."),
            Map.of("thousands", " "),
            Map.of("decimal_separator", ",", "thousands", " "),
            Map.of("thousands", "'"));

    /** A number in any of these notations. */
    static final String NUMBER = SEPARATORS.stream()
            .map(separators -> new Notation(CsvOptions.NONE.with(separators)).numberPattern())
            .collect(joining("|", "[-−(]?(" + UNIT_BEFORE + ")?\\pZ*[−(]?(", ")\\pZ*(" + UNIT_AFTER + ")?[-)]?"));

    private static final String DATE = "(" + Notation.YEAR_FIRST
            + "|(\\d\\d?[-/.]\\d\\d?[-/.]|\\d\\d?[- ]\\pL{3,9}[- ]|\\pL{3,9} \\d\\d?, )(\\d\\d){1,2})([T ]\\d\\d?:.*)?";
    private static final List<String> DATE_FORMATS = Stream.concat(
                    Stream.of("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d")
                            .flatMap(order -> Stream.of("/", ".", "-").map(mark -> order.replace("/", mark))),
                    Stream.of("%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"))
            .flatMap(format -> Stream.of(format, format.replace('Y', 'y')))
            .toList();
    private static final List<String> TIME_FORMATS = List.of(" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p");

    private final CsvColumn column;
    private final String cell;
    private final CsvOptions options;

    /** The options that the column needs in any notation. */
    private final Map<String, Object> needed = new HashMap<>();

    /** SQL for whether a cell is a word that would be read as null. */
    private String isWord = "false";

    ColumnHint(CsvColumn column, CsvOptions options) {
        this.column = column;
        this.options = options;
        cell = column.cell();
    }

    /** Nothing for a column of plain text or of codes. */
    Optional<String> find() throws SQLException {
        if (!column.any(matches(cell, ".*\\d.*"))) {
            return Optional.empty();
        }
        long present = column.count("NOT " + matches(cell, MISSING));
        if (2 * column.count(matches(cell, NUMBER)) > present && !column.hasCodes()) {
            return Optional.of(forNumbers());
        }
        return 2 * column.count(matches(cell, DATE)) > present ? Optional.of(forDates()) : Optional.empty();
    }

    private String forNumbers() throws SQLException {
        if (column.hasAmbiguousPoints(options)) {
            return hint(
                    "contains(" + cell + ", '.')",
                    "has a point that may mark decimals or thousands",
                    List.of(Map.of("decimal_separator", "."), Map.of("decimal_separator", ",", "thousands", ".")));
        }
        Notation given = new Notation(options);
        if (column.all(given.isNumber(cell))) {
            return hint(
                    "(" + given.asDouble(cell).fits() + ") IS NOT TRUE",
                    "has more digits than a type holds, and DOUBLE would round it",
                    List.of(typed("DOUBLE"), typed("VARCHAR")));
        }
        findWords(given.isNumber(cell));
        findUnitsAndSigns();
        Map<String, Map<String, ?>> byDecimalSeparator = new LinkedHashMap<>();
        for (Map<String, String> separators : SEPARATORS) {
            Notation tried = new Notation(options.with(needed).with(separators));
            // Other columns rely on the separators that were given.
            boolean agrees = separators.keySet().stream()
                    .allMatch(
                            name -> !options.has(name) || options.text(name, "").equals(separators.get(name)));
            if (agrees
                    && !tried.decimalSeparator().equals(tried.options().text("thousands", ""))
                    && column.all(isWord + " OR " + tried.isNumber(cell))) {
                byDecimalSeparator.putIfAbsent(tried.decimalSeparator(), separators);
                if (separators.isEmpty()) {
                    break;
                }
            }
        }
        return hint("NOT " + given.isNumber(cell), "is not a plain number", List.copyOf(byDecimalSeparator.values()));
    }

    private String forDates() throws SQLException {
        findWords("false");
        String isDate = "false";
        for (Notation.Reading reading : new Notation(options).times(cell)) {
            if (column.all(isWord + " OR " + reading.fits())) {
                return hint(isWord, "is not a date", List.of(Map.of()));
            }
            // The value to name is one that differs from the first.
            if (isDate.equals("false")
                    && column.first(1, reading.fits(), "NOT " + isWord).contains("true")) {
                isDate = reading.fits();
            }
        }
        boolean timed = column.any("contains(" + cell + ", ':')");
        String option = timed ? "timestampformat" : "dateformat";
        List<Map<String, ?>> formats = new ArrayList<>();
        for (String date : options.has(option) ? List.<String>of() : DATE_FORMATS) {
            for (String time : timed ? TIME_FORMATS : List.of("")) {
                if (column.all(
                        isWord + " OR " + Notation.formatted(cell, date + time).fits())) {
                    formats.add(Map.of(option, date + time));
                }
            }
        }
        String cause = formats.isEmpty()
                ? "is no date, or none in the form of the others"
                : "is a date whose format must be named";
        return hint("(" + isDate + ") IS NOT TRUE AND NOT " + isWord, cause, formats);
    }

    private void findWords(String isValue) throws SQLException {
        List<String> words =
                column.distinct(MOST_WORDS, cell, matches(cell, "\\PN*|" + MISSING) + " AND NOT " + isValue);
        if (!words.isEmpty()) {
            needed.put(
                    "nullstr",
                    Stream.concat(options.nulls().stream(), words.stream()).toList());
            isWord = "list_contains(" + literal(words) + ", " + cell + ")";
        }
    }

    private void findUnitsAndSigns() throws SQLException {
        Map<Object, Object> replace = new HashMap<>(options.map("replace"));
        String unit = "regexp_extract(" + cell + ", " + literal(UNIT_BEFORE + "|" + UNIT_AFTER) + ")";
        List<String> units = column.distinct(2, "trim(" + unit + ")", unit + " <> '' AND NOT " + isWord);
        if (units.size() == 1) { // amounts in two units make no column of numbers
            replace.put(units.getFirst(), "");
        }
        for (Map.Entry<String, String> sign : SIGNS.entrySet()) {
            if (column.any("contains(" + cell + ", " + literal(sign.getKey()) + ") AND NOT " + isWord)) {
                replace.put(sign.getKey(), sign.getValue());
            }
        }
        if (!replace.equals(options.map("replace"))) {
            needed.put("replace", replace);
        }
    }

    private Map<String, ?> typed(String type) {
        return Map.of("types", Map.of(column.name(), type));
    }

    private String hint(String isMisfit, String cause, List<Map<String, ?>> fixes) throws SQLException {
        String misfit = column.first(1, cell, isMisfit).getFirst();
        String remedy = fixes.isEmpty()
                ? "Correct the file, or pass " + source(typed("VARCHAR")) + " if text is right."
                : fixes.stream()
                        .map(fix -> source(new CsvOptions(needed).with(fix).values()))
                        .collect(joining(" or ", "Pass ", "."));
        return "Column " + source(column.name()) + " stays text: " + source(Grid.text(misfit)) + " " + cause + ". "
                + remedy;
    }
}
