package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@Tag("once")
class OrderBeyondMemoryTest {
    @ParameterizedTest
    @EnumSource(names = {"KEYS", "LEFT_ROWS"})
    void aResultLargerThanTheLimitComesInOrder(
            JoinOrder order, SplittableRandom random, Sandbox sandbox, @TempDir Path directory) {
        int[] left = random.ints(6000, 0, 100).toArray();
        int[] right = IntStream.range(0, 5000).map(row -> row % 100).toArray();
        Workspace workspace =
                sandbox.own(sandbox.parallel(3).memoryLimit(1 << 21).spillDirectory(directory));
        LongStream.Builder found = LongStream.builder();
        int[] last = {0};
        JoinStatistics statistics = Join.on(Column.of(left), Column.of(right))
                .kind(JoinKind.LEFT)
                .order(order)
                .using(workspace)
                .forEachBatch(pairs -> {
                    for (int i = 0; i < pairs.size(); i++) {
                        int leading = order == JoinOrder.KEYS ? left[pairs.leftRow(i)] : pairs.leftRow(i);
                        assertThat(leading >= last[0]).isTrue();
                        last[0] = leading;
                        found.add((long) pairs.leftRow(i) * right.length + pairs.rightRow(i));
                    }
                });
        long[] expected = IntStream.range(0, left.length)
                .boxed()
                .flatMapToLong(row -> LongStream.iterate(left[row], other -> other < right.length, other -> other + 100)
                        .map(other -> (long) row * right.length + other))
                .toArray();
        assertThat(Arrays.mismatch(found.build().sorted().toArray(), expected)).isNegative();
        assertThat(statistics.spilledBytes()).isPositive();
    }

    @Test
    void finishesOnMoreThreadsThanTheLimitHasRoomFor(SplittableRandom random, Sandbox sandbox, @TempDir Path spills) {
        long[] keys = random.longs(600_000, 0, 1000).toArray();
        Join join = Join.on(Column.of(keys), Column.of(LongStream.range(0, 1000).toArray()))
                .kind(JoinKind.LEFT)
                .order(JoinOrder.KEYS)
                .using(sandbox.own(sandbox.parallel(32).memoryLimit(2 << 20).spillDirectory(spills)));
        LongStream.Builder partners = LongStream.builder();
        join.forEachBatch(
                batch -> IntStream.range(0, batch.size()).map(batch::rightRow).forEach(partners::add));
        assertThat(partners.build().toArray())
                .isEqualTo(LongStream.of(keys).sorted().toArray());
    }
}
