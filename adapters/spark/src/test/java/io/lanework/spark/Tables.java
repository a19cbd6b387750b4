package io.lanework.spark;

import java.util.SplittableRandom;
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
}
