package io.lanework.arrow;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.util.AutoCloseables;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** DuckDB, as the source of batches and as the oracle. Closing it fails if any Arrow memory is left. */
final class Duck implements AutoCloseable {
    final BufferAllocator allocator = new RootAllocator();
    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    Duck() throws SQLException {}

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The result as one batch. */
    ArrowTable query(String sql) throws SQLException, IOException {
        ArrowReader reader = read(sql);
        return ArrowTable.of(reader.getVectorSchemaRoot(), reader);
    }

    /** A reader that has loaded the result's first batch. */
    ArrowReader read(String sql) throws SQLException, IOException {
        Statement statement = connection.createStatement();
        open.push(statement);
        ArrowReader reader =
                (ArrowReader) ((DuckDBResultSet) statement.executeQuery(sql)).arrowExportStream(allocator, 1 << 18);
        open.push(reader);
        reader.loadNextBatch();
        return reader;
    }

    /** Each row as text, read by Arrow alone. */
    static List<String> rows(VectorSchemaRoot batch) {
        return IntStream.range(0, batch.getRowCount())
                .mapToObj(row -> Arrays.deepToString(batch.getFieldVectors().stream()
                        .map(vector -> vector.getObject(row))
                        .toArray()))
                .toList();
    }

    List<String> rows(String sql) throws SQLException, IOException {
        return rows(query(sql).vectors());
    }

    @Override
    public void close() throws SQLException {
        try (allocator;
                connection) {
            AutoCloseables.closeNoChecked(AutoCloseables.all(open));
        }
    }
}
