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

/** How many customers have each number of orders, leaving out those with special requests. */
final class Query13 {
    static final String SQL = """
            SELECT c_count, count(*) AS custdist FROM (
              SELECT c_custkey, count(o_orderkey) AS c_count
              FROM customer LEFT JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%'
              GROUP BY c_custkey)
            GROUP BY c_count ORDER BY custdist DESC, c_count DESC""";

    private Query13() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Table orders = engine.table("orders");
        Table customer = engine.table("customer");

        Table placed = engine.join(
                Join.on(customer.get("c_custkey"), orders.get("o_custkey"))
                        .kind(JoinKind.LEFT)
                        .restrict(RIGHT, is.not(is.contains(orders.get("o_comment"), "special", "requests"))),
                customer.pick("c_custkey"),
                orders.pick("o_orderkey"));
        Table customers =
                engine.group(GroupBy.on(placed.get("c_custkey")).count(placed.get("o_orderkey")), "customer, orders");
        Table groups = engine.group(GroupBy.on(customers.get("orders")).count(), "orders, customers");
        OrderBy order = OrderBy.of(groups.get("customers"), DESCENDING).then(groups.get("orders"), DESCENDING);
        return engine.sort(TableSort.by(order), groups);
    }
}
