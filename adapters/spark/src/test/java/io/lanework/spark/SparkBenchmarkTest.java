package io.lanework.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

@Tag("long")
class SparkBenchmarkTest {
    @Test
    void reportsEachQueryAndTheTotal() {
        SparkBenchmark benchmark = new SparkBenchmark();
        assertThat(new CommandLine(benchmark).execute("--scale=0.01", "--queries=6,14", "--warm-up=0", "--rounds=1"))
                .isZero();
        assertThat(benchmark.table().lines().skip(2))
                .map(line -> line.replaceAll("\\d+\\.\\d\\d", "x"))
                .containsExactly(
                        "| 6 | x | x | x | x | x | x |",
                        "| 14 | x | x | x | x | x | x |",
                        "| **Total** | x | x | x | x | x | x |");
    }
}
