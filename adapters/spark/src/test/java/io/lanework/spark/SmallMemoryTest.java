package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.joins.Join;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.spark.internal.TaskMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@OnEveryPath
@Tag("slow")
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

    /** Another consumer of the task asks for more than a table that is being built has left. */
    @Test
    void spillsWhenSparkAsks(@TempDir Path directory) throws IOException {
        try (SparkSession spark = Sessions.withLanework("local[1]")
                .config("spark.memory.offHeap.enabled", true)
                .config("spark.memory.offHeap.size", "24m")
                .getOrCreate()) {
            String files = directory.toString();
            List<Boolean> outcome = spark.range(0, 1, 1, 1)
                    .javaRDD()
                    .flatMap(_ -> {
                        TaskContext task = TaskContext.get();
                        Column keys = Column.of(new long[1 << 20]);
                        Workspace workspace = TaskMemory.of(
                                        task, Workspace.builder().spillDirectory(Path.of(files)))
                                .workspace();
                        Join join =
                                Join.on(keys, keys).select(JoinSide.RIGHT, keys).using(workspace);
                        try (JoinTable.Builder builder =
                                JoinTable.builder(join, JoinSide.RIGHT).allowSpilling()) {
                            builder.add(keys, keys);
                            TaskMemory other = TaskMemory.of(task, Workspace.builder());
                            boolean isGranted = other.acquireMemory(20 << 20) == 20 << 20;
                            other.freeMemory(other.getUsed());
                            try (JoinTable table = builder.build()) {
                                return List.of(isGranted, table.isSpilled(), table.size() == keys.size())
                                        .iterator();
                            }
                        }
                    })
                    .collect();
            assertThat(outcome).containsExactly(true, true, true);
        }
    }
}
