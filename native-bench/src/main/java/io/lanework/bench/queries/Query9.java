package io.lanework.bench.queries;

import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.Aggregation;
import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.joins.Join;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.LocalDate;
import java.util.List;

/** The profit on green parts, by nation and year. */
final class Query9 extends Query {
    static final String SQL = """
            SELECT n_name, year(o_orderdate) AS o_year, sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity)
            FROM part, supplier, lineitem, partsupp, orders, nation
            WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND p_partkey = l_partkey
                AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey AND p_name LIKE '%green%'
            GROUP BY ALL ORDER BY n_name, o_year DESC""";

    Query9(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        Column green = is.contains(column("p_name"), "green");
        JoinResult items = collect(join(column("l_partkey"), column("p_partkey"))
                .restrict(RIGHT, green)
                .select(LEFT, column("l_partkey"), column("l_suppkey"), column("l_orderkey"))
                .select(LEFT, column("l_extendedprice"), column("l_discount"), column("l_quantity")));
        JoinResult offers = collect(join(column("ps_partkey"), column("p_partkey"))
                .restrict(RIGHT, green)
                .select(LEFT, column("ps_partkey"), column("ps_suppkey"), column("ps_supplycost")));
        JoinResult sources = collect(join(offers.column(1), column("s_suppkey"))
                .select(LEFT, offers.column(0), offers.column(1), offers.column(2))
                .select(RIGHT, column("s_nationkey")));
        JoinResult sales = collect(join(items.column(0), sources.column(0))
                .and(items.column(1), sources.column(1))
                .select(LEFT, items.column(2), items.column(3), items.column(4), items.column(5))
                .select(RIGHT, sources.column(2), sources.column(3)));
        Join dated = join(sales.column(0), column("o_orderkey"))
                .select(LEFT, sales.column(1), sales.column(2), sales.column(3), sales.column(4), sales.column(5))
                .select(RIGHT, column("o_orderdate"));
        long[][][] values = {buffers(), buffers(), buffers(), buffers(), buffers()};
        try (Aggregation profits =
                GroupBy.on(INTS, LONGS).sum(LONGS).using(workspace).open()) {
            dated.forEachBatch(rows -> {
                long[] profit = read(rows.column(0), values[0][rows.worker()]);
                long[] discount = read(rows.column(1), values[1][rows.worker()]);
                long[] quantity = read(rows.column(2), values[2][rows.worker()]);
                long[] cost = read(rows.column(3), values[3][rows.worker()]);
                long[] year = values[4][rows.worker()];
                MemorySegment days = rows.column(5).values();
                for (int i = 0; i < rows.size(); i++) {
                    profit[i] = profit[i] * (100 - discount[i]) - cost[i] * quantity[i];
                    year[i] = LocalDate.ofEpochDay(days.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, i))
                            .getYear();
                }
                profits.add(
                        rows.worker(),
                        rows.column(4),
                        Column.of(year).slice(0, rows.size()),
                        Column.of(profit).slice(0, rows.size()));
            });
            GroupResult groups = keep(profits.finish());
            JoinResult named = collect(join(groups.column(0), column("n_nationkey"))
                    .select(RIGHT, column("n_name"))
                    .select(LEFT, groups.column(1), groups.column(2)));
            return first(
                    groups.size(),
                    OrderBy.of(named.column(0)).then(named.column(1), SortOrder.DESCENDING),
                    row -> List.of(
                            value(named.column(0), row),
                            value(named.column(1), row),
                            decimal(named.column(2), row, 4)));
        }
    }
}
