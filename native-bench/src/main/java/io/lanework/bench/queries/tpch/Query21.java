package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.suppliersIn;
import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;
import static io.lanework.sort.SortOrder.DESCENDING;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The suppliers who alone kept an order waiting. */
final class Query21 {
    static final String SQL = """
            SELECT s_name, count(*) AS numwait FROM supplier, lineitem l1, orders, nation
            WHERE s_suppkey = l1.l_suppkey AND o_orderkey = l1.l_orderkey AND o_orderstatus = 'F'
              AND l1.l_receiptdate > l1.l_commitdate AND s_nationkey = n_nationkey AND n_name = 'SAUDI ARABIA'
              AND EXISTS (FROM lineitem l2 WHERE l2.l_orderkey = l1.l_orderkey AND l2.l_suppkey <> l1.l_suppkey)
              AND NOT EXISTS (FROM lineitem l3 WHERE l3.l_orderkey = l1.l_orderkey AND l3.l_suppkey <> l1.l_suppkey
                AND l3.l_receiptdate > l3.l_commitdate)
            GROUP BY s_name ORDER BY numwait DESC, s_name LIMIT 100""";

    private Query21() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");

        Column isLate = is.greater(lineitem.get("l_receiptdate"), lineitem.get("l_commitdate"));
        Table suppliers = suppliersIn(engine, "SAUDI ARABIA", "s_suppkey", "s_name");
        Table late = engine.join(
                Join.on(lineitem.get("l_suppkey"), suppliers.get("s_suppkey")).restrict(LEFT, isLate),
                lineitem.pick("l_orderkey"),
                suppliers);
        Table finished = engine.join(
                Join.on(late.get("l_orderkey"), orders.get("o_orderkey"))
                        .restrict(RIGHT, is.equal(orders.get("o_orderstatus"), "F")),
                late);
        Table shared = engine.join(withAnotherSupplier(finished, lineitem).kind(JoinKind.LEFT_SEMI), finished);
        Table blamed = engine.join(
                withAnotherSupplier(shared, lineitem).kind(JoinKind.LEFT_ANTI).restrict(RIGHT, isLate),
                shared.pick("s_name"));
        Table groups = engine.group(GroupBy.on(blamed.get("s_name")).count(), "name, count");
        OrderBy order = OrderBy.of(groups.get("count"), DESCENDING).then(groups.get("name"));
        return engine.sort(TableSort.by(order).limit(100), groups);
    }

    private static Join withAnotherSupplier(Table items, Table lineitem) {
        return Join.on(items.get("l_orderkey"), lineitem.get("l_orderkey"))
                .where(items.get("s_suppkey"), Comparison.NOT_EQUAL, lineitem.get("l_suppkey"));
    }
}
