package io.lanework.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Gives DuckDB the input that Lanework gets. */
public final class DuckDbTables {
    private DuckDbTables() {}

    /** Opens a database in memory. */
    public static DuckDBConnection open(int threads) throws SQLException {
        DuckDBConnection connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        execute(connection, "SET threads = " + threads);
        return connection;
    }

    /** Copies columns of ints, longs, doubles and text to a new table. */
    public static void create(DuckDBConnection connection, String table, List<String> names, List<Column> columns)
            throws SQLException {
        StringJoiner definitions = new StringJoiner(", ", "CREATE TABLE " + table + " (", ")");
        for (int i = 0; i < columns.size(); i++) {
            definitions.add(names.get(i)
                    + switch (columns.get(i).type()) {
                        case INT -> " INTEGER";
                        case LONG -> " BIGINT";
                        case DOUBLE -> " DOUBLE";
                        default -> " VARCHAR";
                    }
                    + (columns.get(i).nullCount() == 0 ? " NOT NULL" : ""));
        }
        execute(connection, definitions.toString());
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (int row = 0; row < columns.getFirst().size(); row++) {
                appender.beginRow();
                for (Column column : columns) {
                    switch (column.get(row)) {
                        case null -> appender.appendNull();
                        case Integer value -> appender.append(value.intValue());
                        case Long value -> appender.append(value.longValue());
                        case Double value -> appender.append(value.doubleValue());
                        case Object value -> appender.append(new String((byte[]) value, UTF_8));
                    }
                }
                appender.endRow();
            }
        }
        execute(connection, "ANALYZE " + table);
    }

    public static void execute(DuckDBConnection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
