package io.lanework.bench.shell;

import static io.lanework.bench.shell.CsvColumn.matching;
import static io.lanework.bench.shell.CsvColumn.numberWith;
import static io.lanework.bench.shell.Grid.quoted;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says why a column of numbers or dates stays text, and which options of DuckDB read it. It names one cause at a time. */
record ColumnHint(CsvColumn column) {
    static final Predicate<String> MISSING =
            matching("(?i)n/?a|nan|-?inf(inity)?|null|none|unknown|\\\\N|[-–—?. ]*|#[a-z/0]+[!?]?");
    static final Predicate<String> WORD = matching("\\D*").or(MISSING);

    /** A number in any notation, perhaps with a currency or a unit. */
    static final Predicate<String> AMOUNT = matching("[-+−(]?([A-Z]{0,2}\\p{Sc}|USD|EUR|GBP|CHF)?\\pZ?[-−]?\\d++"
            + "([,'’\\pZ]\\d{2,3}|\\.\\d{3}){0,12}([.,]\\d+)?([eE][-+]?\\d+)?(\\pZ?[\\p{Sc}%]|\\pZ\\pL{1,3})?[-)]?");

    private static final Predicate<String> DATE = matching("(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|(\\d\\d?[-/.]\\d\\d?[-/.]"
            + "|\\d\\d?[- ]\\pL{3,9}[- ]|\\pL{3,9} \\d\\d?, )(\\d\\d){1,2})([T ]\\d\\d?:.*)?");

    private static final List<String> DATE_FORMATS = Stream.of(("%d/%m/%Y|%m/%d/%Y|%d.%m.%Y|%m.%d.%Y|%d-%m-%Y|%m-%d-%Y|"
                            + "%d %b %Y|%d-%b-%Y|%d %B %Y|%b %d, %Y|%B %d, %Y|%Y-%m-%d|%Y/%m/%d|%Y.%m.%d")
                    .split("\\|"))
            .flatMap(date -> Stream.of(date, date.replaceFirst("%Y$", "%y")).distinct())
            .flatMap(date -> Stream.of("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
                    .map(date::concat))
            .toList();

    /** Nothing for plain text or codes. */
    Optional<String> find() {
        Optional<String> padded = column.values().filter(ColumnHint::isPadded).findFirst();
        if (padded.isPresent()) {
            boolean always = isMostly(text -> text.startsWith(" "));
            Stream<String> fix =
                    always ? Stream.of(pair("delim", column.file.layout.get("delim") + " ")) : Stream.empty();
            return hint(padded, "starts or ends with a space", fix);
        }
        boolean isDates = isMostly(DATE);
        if (column.misread.filter(CsvColumn.NANOSECONDS).isPresent()) {
            String type = CsvColumn.ZONED.test(column.misread.get()) ? "TIMESTAMPTZ" : isDates ? "TIMESTAMP" : "TIME";
            return hint(column.misread, "has nanoseconds", Stream.of(type(type + "_NS")));
        } else if (!isDates && (!isMostly(AMOUNT) || isCodes())) {
            return Optional.empty();
        }
        Predicate<String> isWord = isDates ? WORD : WORD.and(numberWith(".").negate());
        List<String> words = column.values().filter(isWord).distinct().limit(6).toList();
        if (words.isEmpty()) {
            return isDates ? forDates() : forNumbers();
        }
        Object given = column.file.options.getOrDefault("nullstr", "");
        String nulls = Stream.concat(given instanceof List<?> list ? list.stream() : Stream.of(given), words.stream())
                .map(word -> quoted(word.toString()))
                .collect(joining(", ", "\"nullstr\", List.of(", ")"));
        Stream<String> fix = words.size() < 6 ? Stream.of(nulls) : Stream.empty(); // many words are rather data
        return hint(Optional.of(words.getFirst()), isDates ? "is no date" : "is no number", fix);
    }

    private Optional<String> forNumbers() {
        Optional<String> misfit = column.firstNot(numberWith(column.separators));
        if (misfit.isPresent() || column.ambiguousPoint().isPresent()) {
            Stream<String> fixes = Stream.of(".", ",", ".,", ",.", ". ", ", ", ".'")
                    .filter(signs -> column.separators.equals(".") || signs.startsWith(column.separators))
                    .filter(signs ->
                            column.values().anyMatch(text -> text.contains(signs.substring(signs.length() - 1))))
                    .filter(signs -> column.values().allMatch(numberWith(signs)))
                    .map(signs -> pair("decimal_separator", signs.substring(0, 1))
                            + (signs.length() > 1 ? ", " + pair("thousands", signs.substring(1)) : ""));
            String cause = misfit.isPresent() ? "is not a plain number" : "may have a point for decimals or thousands";
            return hint(misfit.or(column::ambiguousPoint), cause, fixes);
        }
        List<BigDecimal> numbers = column.values()
                .filter(WORD.negate())
                .map(text -> new BigDecimal(column.plain(text)))
                .toList();
        int scale = numbers.stream().mapToInt(BigDecimal::scale).reduce(0, Math::max);
        boolean fits = numbers.stream().allMatch(number -> number.precision() - number.scale() + scale <= 38);
        return hint(
                column.misread.or(() -> column.firstNot(text -> !text.startsWith("+"))),
                "has a plus, an E or more digits than a DOUBLE holds",
                fits ? Stream.of(type("DECIMAL(38, " + scale + ")"), type("DOUBLE")) : Stream.empty());
    }

    private Optional<String> forDates() {
        List<String> dates = column.values().toList();
        int[] read = DATE_FORMATS.stream()
                .mapToInt(format -> countRead(dates, format))
                .toArray();
        int most = IntStream.of(read).max().orElseThrow();
        if (most < dates.size()) {
            Optional<String> misfit = column.misread.filter(_ -> most == 0).or(() -> Optional.of(dates.get(most)));
            return hint(misfit, "is no date, or differs from the others in form or zone", Stream.empty());
        }
        Stream<String> fixes = IntStream.range(0, read.length)
                .filter(i -> read[i] == most)
                .mapToObj(DATE_FORMATS::get)
                .map(format -> pair(format.contains(":") ? "timestampformat" : "dateformat", format));
        return hint(Optional.of(dates.getFirst()), "is a date whose format must be named", fixes);
    }

    /** How many dates a format of strptime reads before it fails. */
    private static int countRead(List<String> dates, String format) {
        for (String field : "%d=d %m=M %b=MMM %B=MMMM %Y=uuuu %y=uu %H=H %I=h %M=mm %S=ss %p=a".split(" ", -1)) {
            format = format.replace(field.substring(0, 2), field.substring(3));
        }
        var parser = DateTimeFormatter.ofPattern(format, Locale.US).withResolverStyle(ResolverStyle.STRICT);
        for (int row = 0; row < dates.size(); row++) {
            try {
                parser.parse(dates.get(row));
            } catch (DateTimeException _) {
                return row;
            }
        }
        return dates.size();
    }

    /** Whether more than half of the first thousand values pass a test. Missing ones do not count. */
    boolean isMostly(Predicate<String> test) {
        List<String> sample =
                column.values().filter(MISSING.negate()).limit(1000).toList();
        return 2 * sample.stream().filter(test).count() > sample.size();
    }

    private boolean isCodes() {
        return column.values().allMatch(CsvColumn.CODE.or(WORD).or(matching("\\d+")))
                && column.values().anyMatch(CsvColumn.CODE);
    }

    private static boolean isPadded(String text) {
        return !text.isEmpty()
                && (Character.isSpaceChar(text.charAt(0)) || Character.isSpaceChar(text.charAt(text.length() - 1)));
    }

    /** @param fixes each the arguments of a Map.of */
    private Optional<String> hint(Optional<String> value, String cause, Stream<String> fixes) {
        String options = fixes.map(fix -> "Map.of(" + fix + ")").collect(joining(" or "));
        String remedy = options.isEmpty()
                ? "Correct it in the file, or pass Map.of(" + type("VARCHAR") + ") if the text is right."
                : "Pass " + options + ".";
        return value.map(text -> "Column %s stays text: %s %s. %s"
                .formatted(quoted(column.name), quoted(Grid.text(text)), cause, remedy));
    }

    private String type(String type) {
        return "\"types\", Map.of(" + pair(column.name, type) + ")";
    }

    private static String pair(String name, String value) {
        return quoted(name) + ", " + quoted(value);
    }
}
