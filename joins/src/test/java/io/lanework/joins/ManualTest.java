package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example of docs/embedding.md. */
@Tag("once")
class ManualTest {
    @Test
    void streaming() {
        Column keys = Column.empty(ColumnType.LONG);
        Join join =
                Join.on(keys, keys).select(JoinSide.LEFT, keys).select(JoinSide.RIGHT, Column.empty(ColumnType.BINARY));
        List<String> columns = new ArrayList<>();
        try (JoinTable.Builder builder = JoinTable.builder(join, JoinSide.RIGHT)) {
            builder.add(Column.of(new long[] {3, 5}), Column.of("three", "five"));
            builder.add(Column.of(new long[] {7}), Column.of("seven"));
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                Column wanted = Column.of(new long[] {7, 9, 3});
                probe.start(wanted, wanted);
                for (JoinBatch batch = probe.nextBatch(); batch != null; batch = probe.nextBatch()) {
                    columns.add(batch.column(0) + " " + batch.column(1));
                }
            }
        }
        assertThat(columns).containsExactly(Column.of(new long[] {7, 3}) + " " + Column.of("seven", "three"));
    }

    @Test
    void rangeJoins() {
        Column times = Column.of(new long[] {5, 10, 20});
        Column starts = Column.of(new long[] {0, 10});
        Column ends = Column.of(new long[] {11, 20});
        Join join = Join.withoutKeys()
                .where(times, Comparison.GREATER_OR_EQUAL, starts)
                .where(times, Comparison.LESS, ends);

        assertThat(Row.sorted(Row.collect(join))).isEqualTo(Row.pairs(0, 0, 1, 0, 1, 1));
        assertThat(join.explain()).contains("INEQUALITY", "  range ");
    }

    @Test
    void asOfJoins() {
        Column tradeSymbols = Column.of("A", "B", "A");
        Column tradeTimes = Column.of(new long[] {2_000, 3_000, 9_000});
        Column quoteSymbols = Column.of("A", "A", "B");
        Column quoteTimes = Column.of(new long[] {1_000, 2_000, 4_000});
        Join join = Join.on(tradeSymbols, quoteSymbols)
                .asOf(tradeTimes, Comparison.GREATER_OR_EQUAL, quoteTimes)
                .tolerance(5_000)
                .kind(JoinKind.LEFT);

        assertThat(Row.sorted(Row.collect(join))).isEqualTo(Row.pairs(0, 1, 1, -1, 2, -1));
    }
}
