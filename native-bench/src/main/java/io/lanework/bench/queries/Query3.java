package io.lanework.bench.queries;

import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import java.util.List;

/** The unshipped orders of the highest value. */
final class Query3 extends Query {
    static final String SQL = """
            SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
            FROM customer, orders, lineitem
            WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
                AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
            GROUP BY ALL ORDER BY revenue DESC, o_orderdate LIMIT 10""";

    Query3(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        JoinResult orders = collect(join(column("o_custkey"), column("c_custkey"))
                .restrict(LEFT, is.less(column("o_orderdate"), day("1995-03-15")))
                .restrict(RIGHT, is.equal(column("c_mktsegment"), "BUILDING"))
                .select(LEFT, column("o_orderkey"), column("o_orderdate"), column("o_shippriority")));
        // Few of these orders' items are shipped late, so the other columns are fetched only after that test.
        JoinResult items = collect(join(column("l_orderkey"), orders.column(0))
                .select(LEFT, column("l_shipdate"))
                .withRowIds());
        Column unshipped = is.greater(items.column(0), day("1995-03-15"));
        Column itemRows = Selections.filter(Column.ofInts(items.leftRows()), unshipped, arena, workspace);
        Column orderRows = Selections.filter(Column.ofInts(items.rightRows()), unshipped, arena, workspace);
        long[] revenue = read(take(column("l_extendedprice"), itemRows), new long[itemRows.size()]);
        long[] discount = read(take(column("l_discount"), itemRows), new long[revenue.length]);
        for (int i = 0; i < revenue.length; i++) {
            revenue[i] *= 100 - discount[i];
        }
        GroupResult groups = keep(GroupBy.on(
                        take(orders.column(0), orderRows),
                        take(orders.column(1), orderRows),
                        take(orders.column(2), orderRows))
                .sum(Column.of(revenue))
                .using(workspace)
                .run());
        return first(
                10,
                OrderBy.of(groups.column(3), SortOrder.DESCENDING).then(groups.column(1)),
                row -> List.of(
                        value(groups.column(0), row),
                        decimal(groups.column(3), row, 4),
                        date(groups.column(1), row),
                        value(groups.column(2), row)));
    }

    private Column take(Column column, Column rows) {
        return Selections.take(column, rows, arena, workspace);
    }
}
