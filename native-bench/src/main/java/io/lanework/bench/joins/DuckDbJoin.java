package io.lanework.bench.joins;

import io.lanework.bench.data.DuckDbTables;
import io.lanework.kernels.Column;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;

/** DuckDB, with both tables loaded and the query prepared. It chooses its own plan. */
final class DuckDbJoin implements AutoCloseable {
    private final DuckDBConnection connection;
    private final PreparedStatement query;

    DuckDbJoin(Tables tables, Tables payloads, Payload payload, int threads) throws SQLException {
        connection = DuckDbTables.open(threads);
        DuckDbTables.execute(connection, "SET preserve_insertion_order = false");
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
        List<String> names = IntStream.range(0, all.size())
                .mapToObj(i -> i < keys.size() ? "k" + i : "p" + (i - keys.size()))
                .toList();
        DuckDbTables.create(connection, table, names, all);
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
