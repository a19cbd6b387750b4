package io.lanework.radix.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.kernels.Column;
import io.lanework.radix.Partitioner;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
class RangesTest {
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void splittersAtTheStartOfTheirCellsStillCutExactly(Distribution shape, SplittableRandom random) {
        for (int count : new int[] {0, 1, 2, 3, 100, 1500}) {
            long[] sampled =
                    LongStream.of(shape.keys(8, count, random)).sorted().toArray();
            long[] splitters = RangeFunction.nearby(sampled);
            assertThat(splitters).isSorted().hasSameSizeAs(sampled);
            long[] keys = LongStream.concat(LongStream.of(sampled), LongStream.of(splitters))
                    .flatMap(key -> LongStream.of(key - 1, key, key + 1))
                    .toArray();
            int[] expected = new int[count + 1];
            for (long key : keys) {
                expected[
                        (int) LongStream.of(splitters)
                                .filter(splitter -> splitter <= key)
                                .count()]++;
            }
            assertThat(Partitioner.bySplitters(splitters).histogram(Column.of(keys)))
                    .isEqualTo(expected);
        }
    }
}
