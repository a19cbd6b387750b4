package io.lanework.bench.joins;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** DuckDB, with both tables loaded and the query prepared. It chooses its own plan. */
final class DuckDbJoin implements AutoCloseable {
    private final DuckDBConnection connection;
    private final PreparedStatement query;

    DuckDbJoin(Tables tables, int[] leftPayloads, int[] rightPayloads, int threads) throws SQLException {
        connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        execute("SET threads = " + threads);
        execute("SET preserve_insertion_order = false");
        load("l", tables.left(), leftPayloads);
        load("r", tables.right(), rightPayloads);
        String keys = IntStream.range(0, tables.left().size())
                .mapToObj(key -> "k" + key)
                .collect(Collectors.joining(", "));
        query = connection.prepareStatement("SELECT sum(l.payload), sum(r.payload) FROM l JOIN r USING (" + keys + ")");
    }

    private void load(String table, List<Column> keys, int[] payloads) throws SQLException {
        StringJoiner columns = new StringJoiner(", ", "CREATE TABLE " + table + " (payload INTEGER NOT NULL, ", ")");
        for (int key = 0; key < keys.size(); key++) {
            ColumnType type = keys.get(key).type();
            columns.add(
                    "k" + key + (type == ColumnType.INT ? " INTEGER" : type == ColumnType.LONG ? " BIGINT" : " VARCHAR")
                            + (keys.get(key).nullCount() == 0 ? " NOT NULL" : ""));
        }
        execute(columns.toString());
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (int row = 0; row < payloads.length; row++) {
                appender.beginRow().append(payloads[row]);
                for (Column key : keys) {
                    switch (key.get(row)) {
                        case null -> appender.appendNull();
                        case Integer value -> appender.append(value.intValue());
                        case Long value -> appender.append(value.longValue());
                        case Object value -> appender.append(new String((byte[]) value, UTF_8));
                    }
                }
                appender.endRow();
            }
        }
        execute("ANALYZE " + table);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the sum of the left payloads less that of the right. */
    long run() throws SQLException {
        try (ResultSet sums = query.executeQuery()) {
            sums.next();
            return sums.getLong(1) - sums.getLong(2);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
