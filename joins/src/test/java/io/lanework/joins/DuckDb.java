package io.lanework.joins;

import io.lanework.kernels.ColumnType;
import java.math.BigInteger;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The oracle that asks DuckDB. Table {@code l} has the left rows and {@code r} the right, each with its {@code id}. */
final class DuckDb implements AutoCloseable {
    private final DuckDBConnection connection;
    private final Statement statement;
    private String partners;
    private String mayBePartners;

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
        for (Problem.Check check : problem.residuals()) {
            String operator = List.of("=", "<>", "<", "<=", ">", ">=")
                    .get(Arrays.asList(Comparison.values()).indexOf(check.comparison()));
            String holds = "l.c" + lefts.size() + " " + operator + " r.c" + lefts.size();
            sure.add(holds);
            possible.add(holds);
            lefts.add(check.left());
            rights.add(check.right());
        }
        create("l", problem.leftRows(), lefts);
        create("r", problem.rightRows(), rights);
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

    private void create(String table, int rows, List<Values> columns) throws SQLException {
        StringJoiner definitions = new StringJoiner(", ", "CREATE OR REPLACE TABLE " + table + " (id INTEGER, ", ")");
        for (int i = 0; i < columns.size(); i++) {
            definitions.add("c" + i + " "
                    + switch (columns.get(i).type()) {
                        case INT, LONG -> "BIGINT";
                        case FLOAT -> "FLOAT";
                        case DOUBLE -> "DOUBLE";
                        case INT128 -> "HUGEINT";
                        case BINARY -> "BLOB";
                    });
        }
        statement.execute(definitions.toString());
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (int row = 0; row < rows; row++) {
                appender.beginRow().append(row);
                for (Values column : columns) {
                    switch (column.rows().get(row)) {
                        case null -> appender.appendNull();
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

    /** Returns the rows in {@link Row}'s order. */
    List<Row> rows(JoinKind kind) throws SQLException {
        String hasRight = "EXISTS (FROM r WHERE " + partners + ")";
        String hasLeft = "EXISTS (FROM l WHERE " + partners + ")";
        String mayHaveRight = "EXISTS (FROM r WHERE " + mayBePartners + ")";
        String query = switch (kind) {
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
