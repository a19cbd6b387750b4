package io.lanework.bench.queries.tpch;

import static io.lanework.joins.JoinSide.RIGHT;
import static io.lanework.sort.SortOrder.DESCENDING;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The customers with the largest orders. */
final class Query18 {
    static final String SQL = """
            SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity)
            FROM customer, orders, lineitem
            WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 300)
              AND c_custkey = o_custkey AND o_orderkey = l_orderkey
            GROUP BY ALL ORDER BY o_totalprice DESC, o_orderdate LIMIT 100""";

    private Query18() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");
        Table customer = engine.table("customer");

        Table sizes =
                engine.group(GroupBy.on(lineitem.get("l_orderkey")).sum(lineitem.get("l_quantity")), "order, quantity");
        Table large = engine.join(
                Join.on(orders.get("o_orderkey"), sizes.get("order"))
                        .kind(JoinKind.LEFT_SEMI)
                        .restrict(RIGHT, is.greater(sizes.get("quantity"), 300_00)),
                orders.pick("o_custkey", "o_orderkey", "o_orderdate", "o_totalprice"));
        Table named =
                engine.join(Join.on(customer.get("c_custkey"), large.get("o_custkey")), customer.pick("c_name"), large);
        Table items = engine.join(
                Join.on(named.get("o_orderkey"), lineitem.get("l_orderkey")), named, lineitem.pick("l_quantity"));
        Table groups = engine.group(
                GroupBy.on(
                                items.get("c_name"),
                                items.get("o_custkey"),
                                items.get("o_orderkey"),
                                items.get("o_orderdate"),
                                items.get("o_totalprice"))
                        .sum(items.get("l_quantity")),
                "name, customer, order, date, price, quantity");
        OrderBy order = OrderBy.of(groups.get("price"), DESCENDING).then(groups.get("date"));
        return engine.sort(TableSort.by(order).limit(100), groups);
    }
}
