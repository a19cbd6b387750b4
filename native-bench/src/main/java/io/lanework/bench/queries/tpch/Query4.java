package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** How many of a quarter's orders had a late item, by their priority. */
final class Query4 {
    static final String SQL = """
            SELECT o_orderpriority, count(*) FROM orders
            WHERE o_orderdate >= DATE '1993-07-01' AND o_orderdate < DATE '1993-10-01'
              AND EXISTS (FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate)
            GROUP BY ALL ORDER BY o_orderpriority""";

    private Query4() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");

        Table late = engine.join(
                Join.on(orders.get("o_orderkey"), lineitem.get("l_orderkey"))
                        .kind(JoinKind.LEFT_SEMI)
                        .restrict(LEFT, is.between(orders.get("o_orderdate"), day("1993-07-01"), day("1993-09-30")))
                        .restrict(RIGHT, is.less(lineitem.get("l_commitdate"), lineitem.get("l_receiptdate"))),
                orders.pick("o_orderpriority"));
        Table groups = engine.group(GroupBy.on(late.get("o_orderpriority")).count(), "priority, count");
        return engine.sort(TableSort.by(OrderBy.of(groups.get("priority"))), groups);
    }
}
