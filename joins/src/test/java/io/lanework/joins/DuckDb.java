package io.lanework.joins;

import io.lanework.fixtures.Values;
import io.lanework.kernels.ColumnType;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The oracle that asks DuckDB. Table {@code l} has the left rows and {@code r} the right, each with its {@code id}. */
final class DuckDb implements AutoCloseable {
    private final DuckDBConnection connection;
    private final Statement statement;
    private String partners;
    private String mayBePartners;
    private String withStringsInHex;
    private int comparedColumns;

    DuckDb() throws SQLException {
        connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        statement = connection.createStatement();
        statement.execute("SET threads = 1");
    }

    void load(Problem problem) throws SQLException {
        List<Values> lefts = new ArrayList<>();
        List<Values> rights = new ArrayList<>();
        StringJoiner sure = new StringJoiner(" AND ");
        StringJoiner possible = new StringJoiner(" AND ");
        for (Problem.Equality key : problem.keys()) {
            FloatEquality floats = key.left().areFloats() ? key.floats() : FloatEquality.SQL;
            String equal = (key.nullSafe() ? "l.# IS NOT DISTINCT FROM r.#" : "l.# = r.#")
                    + (floats == FloatEquality.IEEE ? " AND isnan(l.#) IS NOT TRUE" : "");
            String column = "c" + lefts.size();
            sure.add(equal.replace("#", column));
            possible.add(
                    (key.nullSafe() ? equal : "(l.# IS NULL OR r.# IS NULL OR " + equal + ")").replace("#", column));
            lefts.add(floats == FloatEquality.RAW_BITS ? asBits(key.left()) : key.left());
            rights.add(floats == FloatEquality.RAW_BITS ? asBits(key.right()) : key.right());
        }
        for (Problem.Check check : problem.nearest() == null
                ? problem.residuals()
                : List.of(problem.nearest().times())) {
            String operator = List.of("=", "<>", "<", "<=", ">", ">=")
                    .get(Arrays.asList(Comparison.values()).indexOf(check.comparison()));
            String holds = "l.c" + lefts.size() + " " + operator + " r.c" + lefts.size();
            sure.add(holds);
            possible.add(holds);
            lefts.add(check.left());
            rights.add(check.right());
        }
        comparedColumns = lefts.size();
        withStringsInHex = IntStream.range(0, comparedColumns)
                .mapToObj(i ->
                        (lefts.get(i).type() == ColumnType.BINARY ? ", hex(c#) AS c#" : ", c#").replace("#", "" + i))
                .collect(Collectors.joining("", "id", ""));
        lefts.addAll(problem.payloads().getOrDefault(JoinSide.LEFT, List.of()));
        rights.addAll(problem.payloads().getOrDefault(JoinSide.RIGHT, List.of()));
        create("l", problem.leftRows(), row -> problem.takesPart(JoinSide.LEFT, row), lefts);
        create("r", problem.rightRows(), row -> problem.takesPart(JoinSide.RIGHT, row), rights);
        partners = sure.toString();
        mayBePartners = possible.toString();
    }

    private static Values asBits(Values floats) {
        return new Values(
                ColumnType.LONG,
                floats.rows().stream()
                        .map(value -> value == null ? null : (Object) Values.rawBits(value))
                        .toList());
    }

    private void create(String table, int rows, IntPredicate takesPart, List<Values> columns) throws SQLException {
        StringJoiner definitions = new StringJoiner(", ", "CREATE OR REPLACE TABLE " + table + " (id INTEGER, ", ")");
        for (int i = 0; i < columns.size(); i++) {
            definitions.add("c" + i + " "
                    + switch (columns.get(i).type()) {
                        case BOOLEAN -> "BOOLEAN";
                        case BYTE, SHORT, INT, LONG -> "BIGINT";
                        case FLOAT -> "FLOAT";
                        case DOUBLE -> "DOUBLE";
                        case INT128 -> "HUGEINT";
                        case BINARY -> "BLOB";
                    });
        }
        statement.execute(definitions.toString());
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (int row : IntStream.range(0, rows).filter(takesPart).toArray()) {
                appender.beginRow().append(row);
                for (Values column : columns) {
                    switch (column.rows().get(row)) {
                        case null -> appender.appendNull();
                        case Boolean value -> appender.append(value);
                        case Long value -> appender.append(value);
                        case Float value -> appender.append(value);
                        case Double value -> appender.append(value);
                        case BigInteger value ->
                            appender.appendHugeInt(
                                    value.longValue(), value.shiftRight(64).longValue());
                        case Object value -> appender.append((byte[]) value);
                    }
                }
                appender.endRow();
            }
        }
    }

    /** The query for the left and right row ids, or the mark in place of the right. */
    private String query(JoinKind kind) {
        String hasRight = "EXISTS (FROM r WHERE " + partners + ")";
        String hasLeft = "EXISTS (FROM l WHERE " + partners + ")";
        String mayHaveRight = "EXISTS (FROM r WHERE " + mayBePartners + ")";
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL ->
                "SELECT coalesce(l.id, -1), coalesce(r.id, -1) FROM l " + kind + " JOIN r ON " + partners;
            case LEFT_SEMI -> "SELECT id, -1 FROM l WHERE " + hasRight;
            case LEFT_ANTI -> "SELECT id, -1 FROM l WHERE NOT " + hasRight;
            case RIGHT_SEMI -> "SELECT -1, id FROM r WHERE " + hasLeft;
            case RIGHT_ANTI -> "SELECT -1, id FROM r WHERE NOT " + hasLeft;
            case MARK ->
                "SELECT id, CASE WHEN " + hasRight + " THEN 1 WHEN " + mayHaveRight + " THEN -1 ELSE 0 END FROM l";
            case NULL_AWARE_ANTI -> "SELECT id, -1 FROM l WHERE NOT " + mayHaveRight;
        };
    }

    /** Returns the selected values, in the form and order of {@link Selection#expected}. */
    List<String> values(Selection selection) throws SQLException {
        StringJoiner query = new StringJoiner(
                ", ",
                "SELECT b, ",
                " FROM (" + query(selection.kind()) + ") ids(a, b) LEFT JOIN l ON l.id = a LEFT JOIN r ON r.id = b");
        selection
                .picks()
                .forEach(pick ->
                        query.add((pick.side() == JoinSide.LEFT ? "l.c" : "r.c") + (comparedColumns + pick.payload())));
        List<String> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(query.toString())) {
            while (result.next()) {
                List<Object> values = new ArrayList<>();
                for (int column = 2; column < selection.picks().size() + 2; column++) {
                    values.add(
                            result.getObject(column) instanceof Blob
                                    ? result.getBytes(column)
                                    : result.getObject(column));
                }
                rows.add(selection.text(values, result.getInt(1)));
            }
        }
        return rows.stream().sorted().toList();
    }

    /** Returns the rows in {@link Row}'s order. */
    List<Row> rows(JoinKind kind) throws SQLException {
        return rows(query(kind));
    }

    /** The pairs of an as-of problem, with no regard to its residuals and tolerance. Of equal times, any may be taken. */
    List<Row> nearestRows() throws SQLException {
        // DuckDB 2.0's as-of join may take two strings for equal if one only adds zero bytes.
        String spelled = "(SELECT " + withStringsInHex + " FROM %s)";
        return rows("SELECT l.id, r.id FROM " + spelled.formatted("l") + " l ASOF JOIN " + spelled.formatted("r")
                + " r ON " + partners);
    }

    private List<Row> rows(String query) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                rows.add(new Row(result.getInt(1), result.getInt(2)));
            }
        }
        return Row.sorted(rows);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
