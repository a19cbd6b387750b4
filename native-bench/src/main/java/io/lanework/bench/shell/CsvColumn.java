package io.lanework.bench.shell;

import static io.lanework.bench.shell.DuckDbFile.matches;

import io.lanework.bench.shell.Notation.Reading;
import java.sql.SQLException;
import java.util.List;

/**
 * A column of a {@link CsvTable}, and the type that holds all of its texts without loss.
 *
 * @param cell the column's name in SQL
 * @param name the user's name for it
 */
record CsvColumn(DuckDbFile file, String cell, String name) {
    /** Postcodes, phone numbers and article numbers, which would lose a zero, a plus or an E as numbers. */
    private static final String CODE = "-?0\\d+|\\+\\d{7,}|\\d+E\\d+";

    /** SQL for the column's values. It is {@link #cell} itself if they stay text. */
    String typed(Notation notation) throws SQLException {
        if (!any("true")) {
            return cell;
        }
        if (all(notation.isNumber(cell))) {
            if (hasCodes() || hasAmbiguousPoints(notation.options())) {
                return cell;
            }
            long scale = aggregate("max(length(split_part(" + notation.plainNumber(cell) + ", '.', 2)))");
            return firstThatFits(notation.numbers(cell, (int) scale));
        }
        // A column of nothing but F or NO is more likely a sex or a country.
        if (all(matches(cell, "(?i)true|false"))
                || (all(matches(cell, "(?i)true|false|yes|no|t|f"))
                        && aggregate("count(DISTINCT " + cell + "::BOOLEAN)") == 2)) {
            return cell + "::BOOLEAN";
        }
        return any(matches(cell, "\\D*")) ? cell : firstThatFits(notation.times(cell));
    }

    private String firstThatFits(List<Reading> readings) throws SQLException {
        for (Reading reading : readings) {
            if (all(reading.fits())) {
                return reading.value();
            }
        }
        return cell;
    }

    boolean hasCodes() throws SQLException {
        return any(matches(cell, CODE));
    }

    /** Spreadsheets write semicolons where the comma is the decimal sign, and there 1.200 is twelve hundred. */
    boolean hasAmbiguousPoints(CsvOptions options) throws SQLException {
        return options.text("delim", "").equals(";")
                && !options.has("decimal_separator")
                && !options.has("thousands")
                && all(matches(cell, "-?(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3})"))
                && any("contains(" + cell + ", '.')");
    }

    /** Nulls do not count, here and below. */
    boolean all(String condition) throws SQLException {
        return !any("(" + condition + ") IS NOT TRUE");
    }

    boolean any(String condition) throws SQLException {
        return !first(1, "1", condition).isEmpty();
    }

    long count(String condition) throws SQLException {
        return aggregate("count(" + cell + ") FILTER (" + condition + ")");
    }

    /** An expression's values in the first rows that meet a condition. */
    List<String> first(int rows, String expression, String condition) throws SQLException {
        return file.texts("SELECT " + expression + " FROM cells WHERE " + cell + " IS NOT NULL AND (" + condition
                + ") LIMIT " + rows);
    }

    /** Some of an expression's values, each once, in the order in which they appear. */
    List<String> distinct(int most, String expression, String condition) throws SQLException {
        return file.texts("SELECT v FROM (SELECT nth, " + expression + " AS v FROM cells WHERE " + cell
                + " IS NOT NULL AND (" + condition + ")) GROUP BY v ORDER BY min(nth), v LIMIT " + most);
    }

    long aggregate(String expression) throws SQLException {
        return Long.parseLong(
                file.texts("SELECT coalesce(" + expression + ", 0) FROM cells").getFirst());
    }
}
