package io.lanework.bench.shell;

import static io.lanework.bench.shell.DuckDbSql.identifier;
import static io.lanework.bench.shell.DuckDbSql.literal;
import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** Calls DuckDB's table functions on one file. The path and the options reach it as literals, never as SQL or a pattern. */
final class DuckDbFile implements AutoCloseable {
    private static final int BATCH_ROWS = 1 << 17;

    private final String path;
    private final Connection duckDb;

    DuckDbFile(Path file) throws SQLException {
        path = file.toString().replaceAll("[\\[*?]", "[$0]");
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    ArrowTable read(String function, Map<String, ?> options) throws IOException, SQLException {
        try (DuckDBResultSet rows = (DuckDBResultSet) query("*", function, options);
                ArrowReader reader = (ArrowReader) rows.arrowExportStream(Shell.allocator, BATCH_ROWS)) {
            return ArrowTable.readAll(reader, Shell.allocator);
        }
    }

    /** Selects {@code columns} from what {@code function} makes of the file. */
    ResultSet query(String columns, String function, Map<String, ?> options) throws SQLException {
        String arguments = options.entrySet().stream()
                .map(option -> ", " + identifier(option.getKey()) + " = " + literal(option.getValue()))
                .collect(joining());
        Statement statement = duckDb.createStatement(); // closed with the connection
        return statement.executeQuery(
                "SELECT " + columns + " FROM " + function + "(" + literal(path) + arguments + ")");
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }
}
