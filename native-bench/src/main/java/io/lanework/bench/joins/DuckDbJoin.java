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
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** DuckDB, with both tables loaded and the query prepared. It chooses its own plan. */
final class DuckDbJoin implements AutoCloseable {
    private final DuckDBConnection connection;
    private final PreparedStatement query;

    DuckDbJoin(Tables tables, Tables payloads, Payload payload, int threads) throws SQLException {
        connection = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
        execute("SET threads = " + threads);
        execute("SET preserve_insertion_order = false");
        load("l", tables.left(), payloads.left());
        load("r", tables.right(), payloads.right());
        String keys = IntStream.range(0, tables.left().size())
                .mapToObj(key -> "k" + key)
                .collect(Collectors.joining(", "));
        StringJoiner sums = new StringJoiner(" + ");
        for (int i = 0; i < payloads.left().size(); i++) {
            sums.add("sum(" + payload.term("l.p" + i) + ") - sum(" + payload.term("r.p" + i) + ")");
        }
        query = connection.prepareStatement("SELECT " + sums + " FROM l JOIN r USING (" + keys + ")");
    }

    private void load(String table, List<Column> keys, List<Column> payloads) throws SQLException {
        List<Column> all = Stream.concat(keys.stream(), payloads.stream()).toList();
        StringJoiner columns = new StringJoiner(", ", "CREATE TABLE " + table + " (", ")");
        for (int i = 0; i < all.size(); i++) {
            ColumnType type = all.get(i).type();
            columns.add((i < keys.size() ? "k" + i : "p" + (i - keys.size()))
                    + (type == ColumnType.INT ? " INTEGER" : type == ColumnType.LONG ? " BIGINT" : " VARCHAR")
                    + (all.get(i).nullCount() == 0 ? " NOT NULL" : ""));
        }
        execute(columns.toString());
        try (DuckDBAppender appender = connection.createAppender(table)) {
            for (int row = 0; row < keys.getFirst().size(); row++) {
                appender.beginRow();
                for (Column column : all) {
                    switch (column.get(row)) {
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
            return sums.getLong(1);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
