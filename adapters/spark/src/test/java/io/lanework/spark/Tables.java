package io.lanework.spark;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.OrderGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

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

    static void tpch(SparkSession spark, double scale) {
        view(
                spark,
                "customer",
                "c_custkey BIGINT, c_name STRING, c_mktsegment STRING",
                new CustomerGenerator(scale, 1, 1),
                row -> RowFactory.create(row.customerKey(), row.name(), row.marketSegment()));
        view(
                spark,
                "orders",
                "o_orderkey BIGINT, o_custkey BIGINT, o_orderdate INT, o_orderpriority STRING, o_comment STRING",
                new OrderGenerator(scale, 1, 1),
                row -> RowFactory.create(
                        row.orderKey(), row.customerKey(), row.orderDate(), row.orderPriority(), row.comment()));
        view(
                spark,
                "lineitem",
                "l_orderkey BIGINT, l_suppkey BIGINT, l_price BIGINT, l_shipdate INT, l_late BOOLEAN",
                new LineItemGenerator(scale, 1, 1),
                row -> RowFactory.create(
                        row.orderKey(),
                        row.supplierKey(),
                        row.extendedPriceInCents(),
                        row.shipDate(),
                        row.receiptDate() > row.commitDate()));
    }

    private static <T> void view(
            SparkSession spark, String name, String columns, Iterable<T> source, Function<T, Row> convert) {
        List<Row> rows = new ArrayList<>();
        source.forEach(row -> rows.add(convert.apply(row)));
        spark.createDataFrame(rows, StructType.fromDDL(columns))
                .localCheckpoint()
                .createOrReplaceTempView(name);
    }
}
