package io.lanework.spark;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The views that the tests join. */
final class Tables {
    private Tables() {}

    /** Every so many rows have key 0, and a tenth of the others have none. The rest have one of 4,000 keys from {@code shift} on. */
    static void skewed(SparkSession spark, String name, int rows, int hotEvery, int shift, SplittableRandom random) {
        spark.sql("""
                SELECT id, n, CAST(n AS INT) AS i, DATE '2020-01-01' + CAST(n AS INT) AS d, repeat('é', n %% 7) || n AS s,
                       IF(id %% 4 = 0, NULL, array(id, n)) AS list
                FROM (SELECT id, CASE WHEN id %% %d = 0 THEN 0 WHEN pmod(hash(id, %d), 10) > 0
                                      THEN %d + pmod(xxhash64(id, %2$d), 4000) END AS n FROM range(0, %d, 1, 2))
                """.formatted(hotEvery, random.nextInt(), shift, rows))
                .localCheckpoint()
                .createOrReplaceTempView(name);
    }

    /** Writes the tables of TPC-H as Parquet files, with money as decimals, and gives each session views of them. */
    static void tpch(List<SparkSession> sessions, double scale, Path directory) {
        for (TpchTable<?> table : TpchTable.getTables()) {
            String path = directory.resolve(table.getTableName()).toString();
            rowsOf(table, scale, sessions.getFirst()).coalesce(2).write().parquet(path);
            sessions.forEach(spark -> spark.read().parquet(path).createOrReplaceTempView(table.getTableName()));
        }
    }

    private static <E extends TpchEntity> Dataset<Row> rowsOf(TpchTable<E> table, double scale, SparkSession spark) {
        List<String> lines = new ArrayList<>();
        table.createGenerator(scale, 1, 1).forEach(row -> lines.add(row.toLine()));
        String schema = table.getColumns().stream()
                .map(column -> column.getColumnName()
                        + switch (column.getType().getBase()) {
                            case INTEGER -> " INT";
                            case IDENTIFIER -> " BIGINT";
                            case DATE -> " DATE";
                            case DOUBLE -> " DECIMAL(15, 2)";
                            case VARCHAR -> " STRING";
                        })
                .collect(Collectors.joining(", "));
        return spark.read().schema(schema).option("sep", "|").csv(spark.createDataset(lines, Encoders.STRING()));
    }
}
