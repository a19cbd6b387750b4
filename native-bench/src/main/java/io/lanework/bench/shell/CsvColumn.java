package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;

/** A column of a CSV file. It has DuckDB's type, unless that misreads a value: then it stays text. */
final class CsvColumn {
    /** Postcodes, phone numbers and article numbers, which would lose a zero, a plus or a letter as numbers. */
    static final Predicate<String> CODE = matching("-?0\\d+|\\+\\d{7,}|\\d+E\\d+|0[xXbB]\\w+");

    static final Predicate<String> NANOSECONDS = matching(".*:\\d\\d\\.\\d{6}0*[1-9].*");
    static final Predicate<String> ZONED = matching(".*:[\\d.]+ ?[-+A-Z].*");

    final CsvFile file;
    final String name;
    final String separators; // of decimals, and then of thousands if there is one
    final Optional<String> misread;
    final boolean staysText; // though the caller did not ask for that
    private final VarCharVector texts;

    /** @param type the one that DuckDB has sniffed, or that the caller has given */
    CsvColumn(CsvFile file, int place, FieldVector texts, String type) {
        this.file = file;
        this.texts = (VarCharVector) texts;
        name = texts.getName();
        separators = file.option("decimal_separator", ".") + file.option("thousands", "");
        boolean isGiven = file.settlesType(place, name);
        misread = isGiven ? Optional.empty() : firstMisread(type);
        staysText = misread.isPresent() || (!isGiven && type.equals("VARCHAR"));
    }

    /** DuckDB reads 0x1F as 31, 1,5 as 15 if commas separate thousands, and 04-03-24 as a day of its choice. It also rounds. */
    private Optional<String> firstMisread(String type) {
        Predicate<String> isNumber = numberWith(separators);
        Predicate<String> isCoarse = text -> !text.contains(".") || !NANOSECONDS.test(text);
        return switch (type) {
            // Nothing but F or NO is more likely a sex or a country.
            case "BOOLEAN" -> values().findFirst().filter(_ -> values().allMatch(matching("[fF]|NO")));
            case "BIGINT", "HUGEINT", "BIGNUM" -> firstNot(isNumber.and(text -> text.length() <= 38)); // Arrow's most
            case "DOUBLE" -> firstNot(isNumber.and(this::survivesAsDouble)).or(this::ambiguousPoint);
            case "DATE" -> firstNot(hasSureDate("dateformat"));
            case "TIME" -> firstNot(isCoarse);
            case "TIMESTAMP" -> firstNot(isCoarse.and(hasSureDate("timestampformat")));
            case "TIMESTAMP WITH TIME ZONE" ->
                firstNot(isCoarse.and(hasSureDate("timestampformat")).and(ZONED));
            default -> Optional.empty();
        };
    }

    /** Any 15 digits survive as a double. More do if they are the double's own, at its shortest or to this length. */
    private boolean survivesAsDouble(String text) {
        if (text.length() <= 15 && !text.contains("e") && !text.contains("E")) {
            return true;
        }
        String plain = plain(text);
        double value = Double.parseDouble(plain);
        if (!Double.isFinite(value) || (text.contains("E") && CODE.test(text))) {
            return false;
        } else if (plain.equals(Double.toString(value))) {
            return true;
        }
        BigDecimal written = new BigDecimal(plain).stripTrailingZeros();
        return written.compareTo(BigDecimal.valueOf(value)) == 0
                || written.compareTo(new BigDecimal(value).round(new MathContext(written.precision()))) == 0;
    }

    /** Spreadsheets write semicolons where the comma is the decimal sign, and there 1.200 is twelve hundred. */
    Optional<String> ambiguousPoint() {
        return firstNot(text -> !text.contains("."))
                .filter(_ -> values().allMatch(matching("-?(\\d{1,3}|[1-9]\\d{0,2}\\.\\d{3})")))
                .filter(_ -> !file.has("decimal_separator") && ";".equals(file.layout.get("delim")));
    }

    /** Without a format, only a date that starts with its year is sure. A format's %Y would take 24 for the year 24. */
    private Predicate<String> hasSureDate(String option) {
        String format = file.option(option, "");
        return matching(format.isEmpty() ? "\\d{4}.*" : format.contains("%Y") ? ".*\\d{4}.*" : ".*");
    }

    /** Thousands come in threes, or in India's twos. */
    static Predicate<String> numberWith(String separators) {
        String whole = "(0|[1-9]\\d*+|[1-9]\\d{0,2}(%2$s\\d\\d){0,20}(%2$s\\d{3}){1,20}|(?=%1$s\\d))";
        return matching(("[-+]?(" + whole + "(%1$s\\d*+)?([eE][-+]?\\d{1,4})?|(?i:nan|inf|infinity))")
                .formatted(Pattern.quote(separators.substring(0, 1)), Pattern.quote(separators.substring(1))));
    }

    /** A number as Java writes it. */
    String plain(String text) {
        String ungrouped = separators.length() > 1 ? text.replace(separators.substring(1), "") : text;
        return ungrouped.strip().replace(separators.charAt(0), '.');
    }

    /** The text of a cell, which is empty for a null. */
    String text(int row) {
        return texts.isNull(row) ? "" : new String(texts.get(row), UTF_8);
    }

    Stream<String> values() {
        return IntStream.range(0, texts.getValueCount())
                .filter(row -> !texts.isNull(row))
                .mapToObj(this::text);
    }

    Optional<String> firstNot(Predicate<String> test) {
        return values().filter(text -> !test.test(text.strip())).findFirst();
    }

    static Predicate<String> matching(String pattern) {
        return Pattern.compile(pattern).asMatchPredicate();
    }
}
