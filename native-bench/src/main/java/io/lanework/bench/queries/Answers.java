package io.lanework.bench.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.bench.data.Table;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Reads the answers of Lanework and DuckDB, and compares them. */
public final class Answers {
    /** Of a larger table, the size is compared, and rows sampled by their first double or else their first value. */
    private static final int MOST_ROWS = 200_000;

    private static final int SAMPLE_ONE_IN = 101;
    private static final double TOLERANCE = 1e-9;

    private Answers() {}

    /** Throws unless both give the same rows, and some. Only doubles may differ, in their tenth digit. */
    public static void check(Query query, Engine engine, DuckDBConnection duckDb) throws SQLException {
        Table answer = query.plan().apply(engine);
        String from = " FROM (" + query.sql() + ")";
        Object size = rows(duckDb, "SELECT count(*)" + from).getFirst().getFirst();
        check(query, answer.size() > 0 && size.equals((long) answer.size()), answer.size() + " rows", size);
        String sql = query.sql();
        if (answer.size() > MOST_ROWS) {
            int index = Math.max(
                    0, answer.columns().stream().map(Column::type).toList().indexOf(ColumnType.DOUBLE));
            Arithmetic math = engine.arithmetic();
            Column residues = math.remainder(math.cast(answer.column(index), ColumnType.LONG), SAMPLE_ONE_IN);
            answer = engine.filter(answer, engine.predicates().equal(residues, 0));
            sql = from + " WHERE #" + (index + 1) + "::BIGINT % " + SAMPLE_ONE_IN + " = 0";
        }
        List<List<Object>> found = rows(answer);
        List<List<Object>> expected = rows(duckDb, sql);
        check(query, found.size() == expected.size(), found.size() + " sampled rows", expected.size());
        if (!query.isReport()) {
            found.sort(Answers::compare);
            expected.sort(Answers::compare);
        }
        for (int row = 0; row < found.size(); row++) {
            List<Object> ours = found.get(row);
            List<Object> theirs = expected.get(row);
            check(
                    query,
                    ours.size() == theirs.size()
                            && IntStream.range(0, ours.size()).allMatch(i -> agree(ours.get(i), theirs.get(i))),
                    ours,
                    theirs);
        }
    }

    private static void check(Query query, boolean agree, Object found, Object expected) {
        if (!agree) {
            throw new IllegalStateException(
                    "wrong answer: " + query.name() + " gives " + found + ", and DuckDB " + expected);
        }
    }

    private static boolean agree(@Nullable Object found, @Nullable Object expected) {
        return Objects.equals(found, expected)
                || (found instanceof Double x
                        && expected instanceof Double y
                        && Math.abs(x - y) <= TOLERANCE * Math.max(Math.abs(y), 1e-3));
    }

    @SuppressWarnings("unchecked") // the values of a column have one class
    private static int compare(List<Object> a, List<Object> b) {
        return Arrays.compare(a.toArray(Comparable[]::new), b.toArray(Comparable[]::new));
    }

    static List<List<Object>> rows(Table table) {
        List<List<Object>> rows = new ArrayList<>();
        for (int row = 0; row < table.size(); row++) {
            rows.add(new ArrayList<>());
            for (Column column : table.columns()) {
                rows.getLast().add(plain(column.get(row)));
            }
        }
        return rows;
    }

    private static List<List<Object>> rows(DuckDBConnection duckDb, String sql) throws SQLException {
        try (PreparedStatement statement = duckDb.prepareStatement(sql)) {
            return rows(statement);
        }
    }

    static List<List<Object>> rows(PreparedStatement statement) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery()) {
            for (int columns = result.getMetaData().getColumnCount(); result.next(); ) {
                rows.add(new ArrayList<>());
                for (int column = 1; column <= columns; column++) {
                    rows.getLast().add(plain(result.getObject(column)));
                }
            }
        }
        return rows;
    }

    /** A decimal becomes its digits and a date its day, as the plans hold them. */
    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case byte[] bytes -> new String(bytes, UTF_8);
            case Integer number -> (long) number;
            case BigInteger number -> number.longValueExact();
            case BigDecimal decimal -> decimal.unscaledValue().longValueExact();
            case LocalDate date -> date.toEpochDay();
            case Double number when number.isNaN() -> null; // DuckDB's correlation of constants, where SQL has null
            case null, default -> value;
        };
    }
}
