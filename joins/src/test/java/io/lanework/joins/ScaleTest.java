package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Joins that take minutes or many gigabytes. */
@Tag("long")
@OnEveryPath
class ScaleTest {
    private static Column longs(long count, LongUnaryOperator key, Arena arena) {
        MemorySegment values = arena.allocate(ValueLayout.JAVA_LONG, count);
        for (long row = 0; row < count; row++) {
            values.setAtIndex(ValueLayout.JAVA_LONG, row, key.applyAsLong(row));
        }
        return Column.ofLongs(values);
    }

    /** Joins sides in which left row {@code i} has the key of right row {@code i % rightRows}, and checks each pair. */
    private static JoinStatistics check(Join join, long leftRows, int rightRows) {
        LongAdder sum = new LongAdder();
        JoinStatistics statistics = join.forEachBatch(batch -> {
            long some = 0;
            for (int i = 0; i < batch.size(); i++) {
                some += batch.leftRow(i) % rightRows == batch.rightRow(i) ? batch.leftRow(i) : -1;
            }
            sum.add(some);
        });
        assertThat(List.of(statistics.rows(), sum.sum())).containsExactly(leftRows, leftRows * (leftRows - 1) / 2);
        return statistics;
    }

    private static Join join(long leftRows, int rightRows, Arena arena) {
        return Join.on(
                longs(leftRows, row -> Checksum.weight(row % rightRows), arena),
                longs(rightRows, Checksum::weight, arena));
    }

    @Test
    void joinsAColumnBeyondFourGibibytes(Sandbox sandbox) {
        long rows = (1L << 29) + 12_345;
        try (Arena arena = Arena.ofShared()) {
            Join join = join(rows, 1 << 20, arena);
            for (JoinAlgorithm algorithm :
                    List.of(JoinAlgorithm.NO_PARTITION_HASH, JoinAlgorithm.RADIX_HASH, JoinAlgorithm.M_WAY)) {
                try (Workspace workspace = sandbox.workspace(2)) {
                    check(join.algorithm(algorithm).using(workspace), rows, 1 << 20);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"NO_PARTITION_HASH, 48, 0", "RADIX_HASH, 32, 32", "M_WAY, 32, 32"})
    void memoryGrowsNoFasterThanTheInput(
            JoinAlgorithm algorithm, long bytesABuildRow, long bytesAProbeRow, Sandbox sandbox) {
        for (int times : new int[] {1, 10}) {
            try (Arena arena = Arena.ofShared();
                    Workspace workspace = sandbox.workspace(2)) {
                Join join = join(times << 25, times << 20, arena)
                        .algorithm(algorithm)
                        .using(workspace);
                assertThat(check(join, times << 25, times << 20).peakBytes())
                        .isLessThan(times * ((bytesABuildRow << 20) + (bytesAProbeRow << 25)));
            }
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void tenThousandJoinsLeaveResidentMemoryFlat(@TempDir Path directory, Sandbox sandbox) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            Join join = join(40_000, 20_000, arena);
            List<Join> ways = new ArrayList<>();
            for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
                ways.add(join.algorithm(algorithm));
                ways.add(join.algorithm(algorithm).using(sandbox.workspace(2)));
            }
            ways.add(join.tuning(JoinTuning.defaults().spill(Switch.ON))
                    .using(sandbox.own(sandbox.parallel(2).spillDirectory(directory))));
            long warm = 0;
            for (int turn = -3000; turn < 10_000; turn++) {
                warm = turn == 0 ? residentBytes() : warm;
                try (JoinResult result =
                        ways.get(Math.floorMod(turn, ways.size())).run()) {
                    assertThat(result.size()).isEqualTo(40_000);
                }
            }
            // One slab lost by each join would be 640 MiB.
            assertThat(residentBytes() - warm).isLessThan(64 << 20);
        }
    }

    private static long residentBytes() throws IOException {
        System.gc();
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(each -> each.startsWith("VmRSS"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) << 10;
    }
}
