package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.revenue;
import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;
import static io.lanework.sort.SortOrder.DESCENDING;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The unshipped orders of the highest value. */
final class Query3 {
    static final String SQL = """
            SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) AS revenue, o_orderdate, o_shippriority
            FROM customer, orders, lineitem
            WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey
              AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
            GROUP BY ALL ORDER BY revenue DESC, o_orderdate LIMIT 10""";

    private Query3() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");
        Table customer = engine.table("customer");

        Table open = engine.join(
                Join.on(orders.get("o_custkey"), customer.get("c_custkey"))
                        .restrict(LEFT, is.less(orders.get("o_orderdate"), day("1995-03-15")))
                        .restrict(RIGHT, is.equal(customer.get("c_mktsegment"), "BUILDING")),
                orders.pick("o_orderkey", "o_orderdate", "o_shippriority"));
        Table items = engine.join(
                Join.on(lineitem.get("l_orderkey"), open.get("o_orderkey"))
                        .restrict(LEFT, is.greater(lineitem.get("l_shipdate"), day("1995-03-15"))),
                lineitem.pick("l_extendedprice", "l_discount"),
                open);
        Table groups = engine.group(
                GroupBy.on(items.get("o_orderkey"), items.get("o_orderdate"), items.get("o_shippriority"))
                        .sum(revenue(math, items)),
                "order, date, priority, revenue");
        OrderBy order = OrderBy.of(groups.get("revenue"), DESCENDING).then(groups.get("date"));
        return engine.sort(TableSort.by(order).limit(10), groups.pick("order", "revenue", "date", "priority"));
    }
}
