package io.lanework.bench.shell;

import static java.util.stream.Collectors.joining;

import io.lanework.arrow.ArrowTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;

/** A DuckDB in memory that reads one file. The path, the options and the file's texts reach it as literals, never as SQL or a pattern. */
final class DuckDbFile implements AutoCloseable {
    private static final int BATCH_ROWS = 1 << 17;

    private final String path;
    private final Connection duckDb;

    DuckDbFile(Path file) throws SQLException {
        path = file.toString().replaceAll("[\\[*?]", "[$0]");
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
    }

    /** SQL for what a table function makes of the file. */
    String call(String function, Map<String, ?> options) {
        return options.entrySet().stream()
                .map(option -> ", " + identifier(option.getKey()) + " = " + literal(option.getValue()))
                .collect(joining("", function + "(" + literal(path), ")"));
    }

    ArrowTable table(String sql) throws IOException, SQLException {
        try (DuckDBResultSet rows = (DuckDBResultSet) query(sql);
                ArrowReader reader = (ArrowReader) rows.arrowExportStream(Shell.allocator, BATCH_ROWS)) {
            return ArrowTable.readAll(reader, Shell.allocator);
        }
    }

    /** The first column of a result, with "" for null. */
    List<String> texts(String sql) throws SQLException {
        List<String> texts = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                texts.add(Objects.toString(rows.getString(1), ""));
            }
        }
        return texts;
    }

    ResultSet query(String sql) throws SQLException {
        return duckDb.createStatement().executeQuery(sql); // the statement is closed with the connection
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }

    /** SQL for whether a text matches a regular expression from end to end. */
    static String matches(String text, String pattern) {
        return "regexp_full_match(" + text + ", " + literal(pattern) + ")";
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String literal(Object value) {
        return switch (value) {
            case Boolean _, Integer _, Long _ -> value.toString();
            case List<?> list -> list.stream().map(DuckDbFile::literal).collect(joining(", ", "[", "]"));
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> literal(entry.getKey().toString()) + ": " + literal(entry.getValue()))
                        .collect(joining(", ", "{", "}"));
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }

    @Override
    public void close() throws SQLException {
        duckDb.close();
    }
}
