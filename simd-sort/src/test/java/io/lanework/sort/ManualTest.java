package io.lanework.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortingNetwork.Exchange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The examples of docs/sorts.md. */
class ManualTest {
    @Test
    void sortingATable() {
        Column cities = Column.of("Oslo", "Lima", "Oslo", "Lima", "Oslo");
        Column amounts = Column.of(new int[] {5, 7, 9, 8, 6});
        Column sellers = Column.of("Ada", "Bo", "Cy", "Di", "Ed");
        TableSort sort = TableSort.by(OrderBy.of(cities).then(amounts, SortOrder.DESCENDING))
                .select(cities, sellers);
        try (SortResult best = sort.limitPerGroup(1, 2).run()) {
            assertThat(IntStream.range(0, best.size()).mapToObj(best.column(1)::getString))
                    .containsExactly("Di", "Bo", "Cy", "Ed");
        }
    }

    @Test
    void sortingBatches() {
        TableSort byTime = TableSort.by(OrderBy.of(Column.empty(ColumnType.LONG)))
                .selectKeys()
                .select(Column.empty(ColumnType.BINARY));
        List<String> events = new ArrayList<>();
        try (Sorter sorter = byTime.open()) {
            sorter.add(Column.of(new long[] {30, 10}), Column.of("stop", "start"));
            sorter.add(Column.of(new long[] {20}), Column.of("pause"));
            sorter.finish(rows -> IntStream.range(0, rows.size())
                    .mapToObj(rows.column(1)::getString)
                    .forEach(events::add));
        }
        assertThat(events).containsExactly("start", "pause", "stop");
    }

    @Test
    void sortingInPlace() {
        long[] keys = {30, 10, 30, 20};
        int[] payloads = {0, 1, 2, 3};
        Sorts.sort(Entries.of(keys).withPayloads(payloads), SortOrder.DESCENDING, Workspace.temporary());
        assertThat(keys).containsExactly(30, 30, 20, 10);
        assertThat(payloads).containsExactly(0, 2, 3, 1);
    }

    @Test
    void argsortAndTopK() {
        Column city = Column.of("Oslo", "Lima", null, "Lima");
        OrderBy order = OrderBy.of(city).then(Column.of(new int[] {5, 7, 9, 8}), SortOrder.DESCENDING);
        assertThat(Sorts.argsort(order)).containsExactly(3, 1, 0, 2);
        assertThat(Sorts.topK(order, 2)).containsExactly(3, 1);
        assertThat(order).hasToString("4 rows by BINARY ascending, then INT descending");
    }

    @Test
    void merging() {
        List<Entries> runs = List.of(Entries.of(new long[] {1, 4, 6}), Entries.of(new long[] {2, 4}));
        long[] piece = new long[4];
        try (MergeCursor cursor = Merges.open(runs, SortOrder.ASCENDING, Workspace.temporary())) {
            assertThat(cursor.next(Entries.of(piece))).isEqualTo(4);
            assertThat(piece).containsExactly(1, 2, 4, 4);
            assertThat(cursor.next(Entries.of(piece))).isOne();
            assertThat(piece).startsWith(6);
        }
    }

    @Test
    void networks() {
        List<Exchange> neighbours = List.of(new Exchange(0, 1), new Exchange(2, 3));
        assertThat(SortingNetwork.ofSize(4).stages())
                .containsExactly(neighbours, List.of(new Exchange(0, 3), new Exchange(1, 2)), neighbours);
    }
}
