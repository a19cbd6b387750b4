package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SparkBenchmarkTest {
    @Test
    @Tag("long")
    void getsTheSameAnswersOnATinyInput(@TempDir Path directory) {
        SparkBenchmark benchmark = new SparkBenchmark(Sessions.stock("local[2]"), directory, 1 << 10);
        try {
            for (SparkBenchmark.Query query : SparkBenchmark.Query.values()) {
                assertThat(benchmark.time(query, 0, 1)).containsOnlyKeys(SparkBenchmark.Contender.values());
            }
        } finally {
            benchmark.stop();
        }
    }
}
