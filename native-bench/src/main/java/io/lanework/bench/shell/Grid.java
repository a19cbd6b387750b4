package io.lanework.bench.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A short table of text with aligned columns. */
final class Grid {
    private static final int WIDEST_CELL = 44;

    private final List<List<String>> columns = new ArrayList<>();
    private final List<Boolean> numeric = new ArrayList<>();
    private final long rows;
    private final int shown;

    Grid(long rows, int mostShown) {
        this.rows = rows;
        shown = (int) Math.min(rows, mostShown);
    }

    /** A column of numbers is aligned to the right. */
    Grid column(String heading, IntFunction<@Nullable Object> cell) {
        List<@Nullable Object> cells =
                IntStream.range(0, shown).<@Nullable Object>mapToObj(cell).toList();
        numeric.add(cells.stream().anyMatch(value -> value instanceof Number));
        columns.add(Stream.concat(Stream.of(heading), cells.stream().map(Grid::text))
                .toList());
        return this;
    }

    static String text(@Nullable Object value) {
        String whole = switch (value) {
            case byte[] bytes -> new String(bytes, UTF_8);
            case BigDecimal decimal -> decimal.toPlainString();
            case null, default -> String.valueOf(value);
        };
        String text = whole.replaceAll("\\p{Cc}", " ");
        return text.length() > WIDEST_CELL ? text.substring(0, WIDEST_CELL - 3) + "..." : text;
    }

    /** A text as the user would type it into the shell. */
    static String quoted(String text) {
        return '"' + text.replaceAll("[\"\\\\]", "\\\\$0").replace("\t", "\\t").replaceAll("\\p{Cc}", " ") + '"';
    }

    void print() {
        for (int line = 0; line <= shown; line++) {
            StringJoiner cells = new StringJoiner("  ");
            for (int column = 0; column < columns.size(); column++) {
                String cell = columns.get(column).get(line);
                String gap = " "
                        .repeat(columns.get(column).stream()
                                        .mapToInt(String::length)
                                        .max()
                                        .orElseThrow()
                                - cell.length());
                cells.add(numeric.get(column) ? gap + cell : cell + gap);
            }
            IO.println(cells.toString().stripTrailing());
        }
        if (rows > shown || rows == 0) {
            IO.println(rows == 0 ? "no rows" : String.format(Locale.ROOT, "... %,d rows in all", rows));
        }
    }
}
