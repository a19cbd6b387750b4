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

/** The customers with the largest orders. An order has one customer, date and price, so the sum that selects it is also the one to show. */
final class Query18 extends Query {
    static final String SQL = """
            SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) FROM customer, orders, lineitem
            WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
                AND c_custkey = o_custkey AND o_orderkey = l_orderkey
            GROUP BY ALL ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""";

    Query18(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        GroupResult sizes = keep(GroupBy.on(column("l_orderkey"))
                .sum(column("l_quantity"))
                .using(workspace)
                .run());
        Column isLarge = is.greater(sizes.column(1), 30_000);
        JoinResult orders = collect(join(
                        column("o_orderkey"), Selections.filter(sizes.column(0), isLarge, arena, workspace))
                .select(LEFT, column("o_custkey"), column("o_orderkey"), column("o_orderdate"), column("o_totalprice"))
                .select(RIGHT, Selections.filter(sizes.column(1), isLarge, arena, workspace)));
        JoinResult rows = collect(join(column("c_custkey"), orders.column(0))
                .select(LEFT, column("c_name"))
                .select(
                        RIGHT,
                        orders.column(0),
                        orders.column(1),
                        orders.column(2),
                        orders.column(3),
                        orders.column(4)));
        return first(
                100,
                OrderBy.of(rows.column(4), SortOrder.DESCENDING).then(rows.column(3)),
                row -> List.of(
                        value(rows.column(0), row),
                        value(rows.column(1), row),
                        value(rows.column(2), row),
                        date(rows.column(3), row),
                        decimal(rows.column(4), row, 2),
                        decimal(rows.column(5), row, 2)));
    }
}
