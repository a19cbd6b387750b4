package io.lanework.bench.data;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;

/**
 * Tables by name.
 *
 * @param conversions for each column that DuckDB holds in another type, the SQL that makes it of ours, written {@code #}
 */
public record Database(Map<String, Table> tables, Map<String, String> conversions) {
    /** Creates the same tables in DuckDB. */
    public void copyTo(DuckDBConnection connection) throws SQLException {
        for (Map.Entry<String, Table> entry : tables.entrySet()) {
            String table = entry.getKey();
            List<String> names = entry.getValue().names();
            if (Collections.disjoint(names, conversions.keySet())) {
                DuckDbTables.create(connection, table, names, entry.getValue().columns());
            } else {
                DuckDbTables.create(connection, "raw", names, entry.getValue().columns());
                String typed = names.stream()
                        .map(name -> conversions.getOrDefault(name, "#").replace("#", name) + " AS " + name)
                        .collect(Collectors.joining(", "));
                DuckDbTables.execute(
                        connection,
                        "CREATE TABLE " + table + " AS SELECT " + typed + " FROM raw; DROP TABLE raw; ANALYZE "
                                + table);
            }
        }
    }
}
