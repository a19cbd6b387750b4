package io.lanework.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The tables of TPC-H as Parquet files, with money as decimals, and its 22 queries as its generator's jar has them. */
final class Tpch {
    static final int QUERIES = 22;

    private static final int FILES_OF_A_TABLE = 2;

    private Tpch() {}

    /** Writes the tables that the directory lacks, and gives each session views of all. */
    static void load(List<SparkSession> sessions, double scale, Path directory) {
        for (TpchTable<?> table : TpchTable.getTables()) {
            String name = table.getTableName();
            Path files = directory.resolve("scale-" + scale).resolve(name);
            if (!Files.exists(files.resolve("_SUCCESS"))) {
                FlatMapFunction<Long, Row> generate = part -> rows(TpchTable.getTable(name), scale, part.intValue());
                sessions.getFirst()
                        .range(1, FILES_OF_A_TABLE + 1, 1, FILES_OF_A_TABLE)
                        .flatMap(generate, Encoders.row(schema(table)))
                        .write()
                        .mode(SaveMode.Overwrite)
                        .parquet(files.toString());
            }
            sessions.forEach(spark -> spark.read().parquet(files.toString()).createOrReplaceTempView(name));
        }
    }

    private static StructType schema(TpchTable<?> table) {
        StructType schema = new StructType();
        for (TpchColumn<?> column : table.getColumns()) {
            schema = schema.add(
                    column.getColumnName(),
                    switch (column.getType().getBase()) {
                        case INTEGER -> "INT";
                        case IDENTIFIER -> "BIGINT";
                        case DATE -> "DATE";
                        case DOUBLE -> "DECIMAL(15, 2)";
                        case VARCHAR -> "STRING";
                    });
        }
        return schema;
    }

    private static <E extends TpchEntity> Iterator<Row> rows(TpchTable<E> table, double scale, int part) {
        return StreamSupport.stream(
                        table.createGenerator(scale, part, FILES_OF_A_TABLE).spliterator(), false)
                .map(row -> RowFactory.create(table.getColumns().stream()
                        .map(column -> value(column, row))
                        .toArray()))
                .iterator();
    }

    private static <E extends TpchEntity> Object value(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case INTEGER -> column.getInteger(row);
            case IDENTIFIER -> column.getIdentifier(row);
            case DATE -> Date.valueOf(LocalDate.ofEpochDay(column.getDate(row)));
            case DOUBLE -> BigDecimal.valueOf(Math.round(100 * column.getDouble(row)), 2);
            case VARCHAR -> column.getString(row);
        };
    }

    static Dataset<Row> query(SparkSession spark, int number) {
        try (InputStream file = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            String script = new String(file.readAllBytes(), UTF_8)
                    .replaceAll("--.*", "")
                    .replaceAll("decimal '(.*?)'", "$1")
                    .replace("REPLACE VIEW", "REPLACE TEMP VIEW")
                    .strip();
            return Stream.of(script.split(";")).map(spark::sql).toList().getLast();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
