package io.lanework.bench.queries;

import io.lanework.aggregate.Aggregation;
import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** The pricing summary. Each worker scans its share in batches, so that the computed columns stay in the cache. */
final class Query1 extends Query {
    static final String SQL = """
            SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), sum(l_extendedprice * (1 - l_discount)),
                sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
            FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY ALL ORDER BY 1, 2""";

    private static final int MORSEL = 4 * BATCH;

    Query1(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        Column shipped = is.lessOrEqual(column("l_shipdate"), day("1998-09-02"));
        GroupBy sums = GroupBy.on(STRINGS, STRINGS)
                .sum(LONGS)
                .sum(LONGS)
                .sum(LONGS)
                .sum(LONGS)
                .sum(LONGS)
                .count();
        try (Aggregation totals = sums.using(workspace).open()) {
            AtomicInteger nextMorsel = new AtomicInteger();
            CompletableFuture.allOf(IntStream.range(0, workspace.threads())
                            .mapToObj(worker -> CompletableFuture.runAsync(
                                    () -> scan(shipped, nextMorsel, totals, worker), engine.executor()))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
            GroupResult groups = keep(totals.finish());
            return first(
                    groups.size(), OrderBy.of(groups.column(0)).then(groups.column(1)), row -> summary(groups, row));
        }
    }

    private void scan(Column shipped, AtomicInteger nextMorsel, Aggregation totals, int worker) {
        long[] discounted = new long[MORSEL];
        long[] charged = new long[MORSEL];
        long[] rates = new long[MORSEL];
        for (int first; (first = nextMorsel.getAndAdd(MORSEL)) < shipped.size(); ) {
            int count = Math.min(MORSEL, shipped.size() - first);
            Column prices = column("l_extendedprice").slice(first, count);
            Column discounts = column("l_discount").slice(first, count);
            read(prices, discounted);
            read(discounts, rates);
            read(column("l_tax").slice(first, count), charged);
            for (int i = 0; i < count; i++) {
                discounted[i] *= 100 - rates[i];
                charged[i] = discounted[i] * (100 + charged[i]);
            }
            totals.addWhere(
                    worker,
                    shipped.slice(first, count),
                    column("l_returnflag").slice(first, count),
                    column("l_linestatus").slice(first, count),
                    column("l_quantity").slice(first, count),
                    prices,
                    Column.of(discounted).slice(0, count),
                    Column.of(charged).slice(0, count),
                    discounts);
        }
    }

    private static List<Object> summary(GroupResult groups, int row) {
        long count = (Long) value(groups.column(7), row);
        BigDecimal quantity = decimal(groups.column(2), row, 2);
        BigDecimal price = decimal(groups.column(3), row, 2);
        return List.of(
                value(groups.column(0), row),
                value(groups.column(1), row),
                quantity,
                price,
                decimal(groups.column(4), row, 4),
                decimal(groups.column(5), row, 6),
                quantity.doubleValue() / (double) count,
                price.doubleValue() / (double) count,
                decimal(groups.column(6), row, 2).doubleValue() / (double) count,
                count);
    }
}
