package io.lanework.bench.shell;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** Quotes names and values, so that DuckDB never takes them for SQL. */
final class DuckDbSql {
    private DuckDbSql() {}

    /** CSV quotes a field in the same way. */
    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String literal(Object value) {
        return switch (value) {
            case Boolean _, Integer _, Long _ -> value.toString();
            case List<?> list -> list.stream().map(DuckDbSql::literal).collect(joining(", ", "[", "]"));
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> literal(entry.getKey().toString()) + ": " + literal(entry.getValue()))
                        .collect(joining(", ", "{", "}"));
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }
}
