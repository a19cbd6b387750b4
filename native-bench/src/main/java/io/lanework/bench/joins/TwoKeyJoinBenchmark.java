package io.lanework.bench.joins;

import io.lanework.bench.data.StoreSales;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.JoinTuning.PredicateOrder;
import io.lanework.kernels.Column;
import io.trino.tpcds.column.StoreReturnsColumn;
import io.trino.tpcds.column.StoreSalesColumn;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** The join of the query derived from TPC-DS 93: store sales with their returns, on item and ticket, named in either order. */
public class TwoKeyJoinBenchmark extends TimedJoin {
    /** Generating is slow, so the cases of one JVM share the tables. */
    private static final Map<Integer, List<LongArrayList>> GENERATED = new HashMap<>();

    public enum FirstKey {
        ITEM,
        TICKET
    }

    @Param
    public FirstKey firstKey;

    @Param({"AUTO", "BY_SELECTIVITY", "AS_WRITTEN"})
    public PredicateOrder order;

    private LongSupplier run = () -> 0;

    @Override
    void prepare() {
        List<LongArrayList> columns = GENERATED.computeIfAbsent(
                (int) Math.min(StoreSales.ALL_TICKETS, (1L << log2Rows) / 12), TwoKeyJoinBenchmark::generate);
        Map<List<Long>, Integer> returns = new HashMap<>();
        for (int row = 0; row < columns.get(2).size(); row++) {
            returns.put(List.of(columns.get(2).getLong(row), columns.get(3).getLong(row)), row);
        }
        expected = IntStream.range(0, columns.getFirst().size())
                .mapToLong(row -> row
                        ^ returns.getOrDefault(
                                List.of(
                                        columns.get(0).getLong(row),
                                        columns.get(1).getLong(row)),
                                -1))
                .sum();
        List<Column> keys = columns.stream()
                .map(values -> KeyForm.longs(values.size(), values::getLong, arena))
                .toList();
        Tables itemFirst = new Tables(keys.subList(0, 2), keys.subList(2, 4));
        Tables tables = firstKey == FirstKey.ITEM
                ? itemFirst
                : new Tables(itemFirst.left().reversed(), itemFirst.right().reversed());
        Join join =
                tables.join().kind(JoinKind.LEFT).tuning(JoinTuning.defaults().predicateOrder(order));
        run = () -> sum(join, TimedJoin::readRowIds);
    }

    /** Returns the items and the tickets of the sales, and then those of the returns. */
    private static List<LongArrayList> generate(int tickets) {
        List<LongArrayList> columns =
                Stream.generate(LongArrayList::new).limit(4).toList();
        StoreSales.generate(
                tickets,
                sale -> {
                    columns.get(0).add(Long.parseLong(sale.get(StoreSalesColumn.SS_ITEM_SK.getPosition())));
                    columns.get(1).add(Long.parseLong(sale.get(StoreSalesColumn.SS_TICKET_NUMBER.getPosition())));
                },
                back -> {
                    columns.get(2).add(Long.parseLong(back.get(StoreReturnsColumn.SR_ITEM_SK.getPosition())));
                    columns.get(3).add(Long.parseLong(back.get(StoreReturnsColumn.SR_TICKET_NUMBER.getPosition())));
                });
        return columns;
    }

    @Benchmark
    public void join() {
        verify(run.getAsLong());
    }
}
