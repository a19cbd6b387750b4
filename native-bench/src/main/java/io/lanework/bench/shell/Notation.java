package io.lanework.bench.shell;

import static io.lanework.bench.shell.DuckDbFile.literal;
import static io.lanework.bench.shell.DuckDbFile.matches;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * How a file writes numbers and times, as SQL over a cell's text. It is stricter than DuckDB's casts, which read 0x1F as 31, 1-2-3
 * as a date and 1,5 as 15 if commas separate thousands, and which round in silence.
 */
record Notation(CsvOptions options) {
    /** A date that starts with its year, the only order that needs no option. */
    static final String YEAR_FIRST = "\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?";

    private static final String ZONE = " ?(Z|UTC|[-+]\\d\\d(:?\\d\\d)?)";

    /** One way to type a cell: the condition under which it loses nothing, and the value. */
    record Reading(String fits, String value) {
        static Reading cast(String text, String type, String condition) {
            String value = "try_cast(" + text + " AS " + type + ")";
            return new Reading(condition + " AND " + value + " IS NOT NULL", value);
        }
    }

    /** The regular expression of a number. Thousands come in threes, or in India's twos. */
    String numberPattern() {
        String point = Pattern.quote(decimalSeparator());
        String grouped =
                thousands().isEmpty() ? "" : "|[1-9]\\d{0,2}(,\\d\\d)*(,\\d{3})+".replace("(,", "(" + thousands());
        return "[-+]?(((0|[1-9]\\d*" + grouped + ")(" + point + "\\d*)?|" + point
                + "\\d+)([eE][-+]?\\d+)?|(?i:nan|inf|infinity))";
    }

    String isNumber(String cell) {
        return matches(replaced(cell), numberPattern());
    }

    /** A number's text as SQL writes it. */
    String plainNumber(String cell) {
        String ungrouped = thousands().isEmpty()
                ? replaced(cell)
                : "regexp_replace(" + replaced(cell) + ", " + literal(thousands()) + ", '', 'g')";
        return "replace(" + ungrouped + ", " + literal(decimalSeparator()) + ", '.')";
    }

    /** The types for numbers with up to {@code scale} digits after the point, the best first. */
    List<Reading> numbers(String cell, int scale) {
        String number = plainNumber(cell);
        String whole = matches(number, "[-+]?\\d+");
        return List.of(
                Reading.cast(number, "BIGINT", whole),
                Reading.cast(number, "DECIMAL(38, 0)", whole),
                asDouble(cell),
                Reading.cast(
                        number,
                        "DECIMAL(38, " + Math.min(scale, 38) + ")",
                        matches(number, "[-+]?\\d*(\\.\\d{0,38})?")));
    }

    Reading asDouble(String cell) {
        return Reading.cast(plainNumber(cell), "DOUBLE", survivesAsDouble(plainNumber(cell)));
    }

    /** The types for dates and times, the best first. */
    List<Reading> times(String cell) {
        List<Reading> readings = new ArrayList<>();
        if (options.has("dateformat")) {
            Reading parsed = formatted(cell, options.text("dateformat", ""));
            readings.add(new Reading(parsed.fits, parsed.value + "::DATE"));
        }
        if (options.has("timestampformat")) {
            readings.add(formatted(cell, options.text("timestampformat", "")));
        }
        String iso = "regexp_replace(" + cell + ", '^(\\d+)[/.](\\d+)[/.]', '\\1-\\2-')";
        readings.add(Reading.cast(iso, "DATE", matches(cell, YEAR_FIRST)));
        for (String unit : List.of("", "_NS")) {
            String time = "([01]?\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1," + (unit.isEmpty() ? 6 : 9) + "}0*)?)?";
            readings.add(Reading.cast(iso, "TIMESTAMP" + unit, matches(cell, YEAR_FIRST + "([T ]" + time + ")?")));
            readings.add(Reading.cast(iso, "TIMESTAMPTZ" + unit, matches(cell, YEAR_FIRST + "[T ]" + time + ZONE)));
            readings.add(Reading.cast(cell, "TIME" + unit, matches(cell, time)));
        }
        return readings;
    }

    /** By a format of {@code strptime}, whose %Y would take 24 for the year 24. */
    static Reading formatted(String cell, String format) {
        String value = "try_strptime(" + cell + ", " + literal(format) + ")";
        return new Reading(format.contains("%Y") ? "year(" + value + ") > 99" : value + " IS NOT NULL", value);
    }

    String decimalSeparator() {
        return options.text("decimal_separator", ".");
    }

    /** A regular expression, in which a space stands for the no-break ones too. */
    private String thousands() {
        return switch (options.text("thousands", "")) {
            case "" -> "";
            case " " -> "\\pZ";
            case "'" -> "['’]";
            case String other -> Pattern.quote(other);
        };
    }

    private String replaced(String cell) {
        Map<?, ?> replacements = options.map("replace");
        List<?> longestFirst = replacements.keySet().stream()
                .sorted(comparingInt(text -> -text.toString().length()))
                .toList();
        String sql = cell;
        for (Object text : longestFirst) {
            sql = "trim(replace(" + sql + ", " + literal(text) + ", " + literal(String.valueOf(replacements.get(text)))
                    + "))";
        }
        return sql;
    }

    /** Any 15 digits survive. More do if they are a double's own, printed at their shortest or to this length. */
    private static String survivesAsDouble(String number) {
        String value = "try_cast(" + number + " AS DOUBLE)";
        String shortest = digits(value + "::VARCHAR");
        String asLong = digits("printf('%.*e', least(length(" + digits(number) + "), 99)::INT - 1, " + value + ")");
        return "CASE WHEN " + matches(number, "[^eE]{1,15}") + " OR " + digits(number) + " IN ('', " + shortest
                + ") THEN true ELSE " + digits(number) + " = " + asLong + " END";
    }

    private static String digits(String number) {
        return "trim(regexp_replace(" + number + ", '[eE].*|\\D', '', 'g'), '0')";
    }
}
