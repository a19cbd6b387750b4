package io.lanework.aggregate;

import io.lanework.fixtures.Values;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Asks DuckDB. Table {@code t} has an {@code id} and the columns {@code c0}, {@code c1} and so on. */
final class Oracle implements AutoCloseable {
    private final DuckDBConnection connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    private final Statement statement = connection.createStatement();

    Oracle() throws SQLException {
        statement.execute("SET threads = 1");
    }

    void load(List<Values> columns) throws SQLException {
        StringJoiner definitions = new StringJoiner(", ", "CREATE OR REPLACE TABLE t (id INTEGER, ", ")");
        for (int i = 0; i < columns.size(); i++) {
            definitions.add("c" + i + " "
                    + switch (columns.get(i).type()) {
                        case BYTE, SHORT, INT, LONG -> "BIGINT";
                        case INT128 -> "HUGEINT";
                        case BINARY -> "BLOB";
                        case BOOLEAN, FLOAT, DOUBLE -> columns.get(i).type().name();
                    });
        }
        statement.execute(definitions.toString());
        try (DuckDBAppender appender = connection.createAppender("t")) {
            for (int row = 0; row < columns.getFirst().rows().size(); row++) {
                appender.beginRow().append(row);
                for (Values column : columns) {
                    switch (column.rows().get(row)) {
                        case null -> appender.appendNull();
                        case Boolean value -> appender.append(value);
                        case Long value -> appender.append(value);
                        case Float value -> appender.append(value);
                        case Double value -> appender.append(value);
                        case BigInteger value -> appender.append(value);
                        case Object value -> appender.append((byte[]) value);
                    }
                }
                appender.endRow();
            }
        }
    }

    List<List<Object>> rows(String sql) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(sql)) {
            for (int columns = result.getMetaData().getColumnCount(); result.next(); ) {
                rows.add(new ArrayList<>());
                for (int column = 1; column <= columns; column++) {
                    Object value = result.getObject(column);
                    rows.getLast().add(value instanceof Blob ? result.getBytes(column) : value);
                }
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
