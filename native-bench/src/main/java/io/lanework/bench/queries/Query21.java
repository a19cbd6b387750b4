package io.lanework.bench.queries;

import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import java.util.List;

/** The suppliers who alone kept an order waiting. */
final class Query21 extends Query {
    static final String SQL = """
            SELECT s_name, count(*) AS numwait FROM supplier, lineitem l1, orders, nation
            WHERE s_suppkey = l1.l_suppkey AND o_orderkey = l1.l_orderkey AND o_orderstatus = 'F' AND l1.l_receiptdate > l1.l_commitdate
                AND EXISTS (FROM lineitem l2 WHERE l2.l_orderkey = l1.l_orderkey AND l2.l_suppkey <> l1.l_suppkey)
                AND NOT EXISTS (FROM lineitem l3 WHERE l3.l_orderkey = l1.l_orderkey AND l3.l_suppkey <> l1.l_suppkey
                    AND l3.l_receiptdate > l3.l_commitdate)
                AND s_nationkey = n_nationkey AND n_name = 'SAUDI ARABIA'
            GROUP BY s_name ORDER BY numwait DESC, s_name LIMIT 100""";

    Query21(Engine engine) {
        super(engine);
    }

    @Override
    List<List<Object>> run() {

        Column orderKeys = column("l_orderkey");
        Column supplierKeys = column("l_suppkey");
        Column late = is.greater(column("l_receiptdate"), column("l_commitdate"));
        JoinResult suppliers = collect(join(column("s_nationkey"), column("n_nationkey"))
                .restrict(RIGHT, is.equal(column("n_name"), "SAUDI ARABIA"))
                .select(LEFT, column("s_suppkey"), column("s_name")));
        JoinResult items = collect(
                join(supplierKeys, suppliers.column(0)).restrict(LEFT, late).select(LEFT, orderKeys, supplierKeys));
        JoinResult finished = collect(join(items.column(0), column("o_orderkey"))
                .restrict(RIGHT, is.equal(column("o_orderstatus"), "F"))
                .order(JoinOrder.KEYS)
                .select(LEFT, items.column(0), items.column(1)));
        // All items of those orders, so that one scan serves both subqueries.
        JoinResult others = collect(join(orderKeys, finished.column(0))
                .kind(JoinKind.LEFT_SEMI)
                .select(LEFT, orderKeys, supplierKeys, late));
        JoinResult aloneLate = collect(withAnotherSupplier(finished, others)
                .restrict(RIGHT, others.column(2))
                .kind(JoinKind.LEFT_ANTI));
        JoinResult blamed = collect(withAnotherSupplier(aloneLate, others).kind(JoinKind.LEFT_SEMI));
        JoinResult named = collect(join(blamed.column(1), suppliers.column(0)).select(RIGHT, suppliers.column(1)));
        GroupResult groups =
                keep(GroupBy.on(named.column(0)).count().using(workspace).run());
        return first(
                100,
                OrderBy.of(groups.column(1), SortOrder.DESCENDING).then(groups.column(0)),
                row -> List.of(value(groups.column(0), row), value(groups.column(1), row)));
    }

    /** Both sides start with an order and a supplier. */
    private Join withAnotherSupplier(JoinResult items, JoinResult others) {
        return join(items.column(0), others.column(0))
                .where(items.column(1), Comparison.NOT_EQUAL, others.column(1))
                .select(LEFT, items.column(0), items.column(1));
    }
}
