package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import java.io.IOException;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

@OnEveryPath
class SmallMemoryTest {
    @Test
    void spillsWhenSparkGrantsTooLittle() throws IOException {
        try (SparkSession spark = Sessions.withLanework("local[1]")
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "24m")
                .config("spark.buffer.pageSize", "1m")
                .config("spark.lanework.memoryPerTask", "1g")
                .config("spark.sql.shuffle.partitions", 1)
                .getOrCreate()) {
            String sql =
                    "SELECT /*+ SHUFFLE_HASH(b) */ count(*) FROM (SELECT xxhash64(id) AS k FROM range(0, 10, 1, 2)) a JOIN (SELECT xxhash64(id) AS k FROM range(0, %d, 1, 2)) b USING (k)";
            assertThat(spark.sql(sql.formatted(1_000_000)).first().getLong(0))
                    .as("the columnar join spills")
                    .isEqualTo(10);
            assertThat(SparkEnv.get().memoryManager().executionMemoryUsed()).isZero();
            assertThat(spark.sql(sql.formatted(1000)).first().getLong(0)).isEqualTo(10);
        }
    }
}
