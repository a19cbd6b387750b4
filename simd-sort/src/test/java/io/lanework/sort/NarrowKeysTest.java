package io.lanework.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.Values;
import io.lanework.kernels.ColumnType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
class NarrowKeysTest {
    @ParameterizedTest
    @EnumSource(names = {"BOOLEAN", "BYTE", "SHORT"})
    void ordersRowsAsTheJdkDoes(ColumnType type, SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 8; turn++) {
            Values values = Values.random(type, turn < 4 ? 50 : 3000, 500, random);
            boolean unsigned = turn % 2 == 0;
            boolean descending = turn % 4 < 2;
            long mask = unsigned ? (1L << (8 * Math.max(1, type.byteSize()))) - 1 : -1;
            Comparator<Object> ascending = Comparator.comparingLong(value -> Values.rawBits(value) & mask);
            int[] expected = IntStream.range(0, values.rows().size())
                    .boxed()
                    .sorted(Comparator.comparing(
                            values.rows()::get, Comparator.nullsLast(descending ? ascending.reversed() : ascending)))
                    .mapToInt(row -> row)
                    .toArray();
            SortOrder order = descending ? SortOrder.DESCENDING : SortOrder.ASCENDING;
            OrderBy by = OrderBy.of(values.toColumn(sandbox, random), unsigned ? order.unsigned() : order);
            assertThat(Sorts.argsort(by)).isEqualTo(expected);
            assertThat(Sorts.topK(by, 20)).isEqualTo(Arrays.copyOf(expected, 20));
        }
    }
}
