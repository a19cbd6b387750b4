package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.revenue;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The supplier with the most revenue in a quarter. */
final class Query15 {
    static final String SQL = """
            WITH revenue AS (
              SELECT l_suppkey, sum(l_extendedprice * (1 - l_discount)) AS total FROM lineitem
              WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-04-01' GROUP BY l_suppkey)
            SELECT s_suppkey, s_name, s_address, s_phone, total FROM supplier, revenue
            WHERE s_suppkey = l_suppkey AND total = (SELECT max(total) FROM revenue) ORDER BY s_suppkey""";

    private Query15() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table supplier = engine.table("supplier");

        Table items = engine.filter(
                lineitem.pick("l_suppkey", "l_extendedprice", "l_discount"),
                is.between(lineitem.get("l_shipdate"), day("1996-01-01"), day("1996-03-31")));
        Table totals = engine.group(GroupBy.on(items.get("l_suppkey")).sum(revenue(math, items)), "supplier, total");
        long most = engine.group(GroupBy.on().max(totals.get("total")), "most")
                .get("most")
                .getLong(0);
        Table best = engine.join(
                Join.on(supplier.get("s_suppkey"), totals.get("supplier"))
                        .restrict(RIGHT, is.equal(totals.get("total"), most)),
                supplier.pick("s_suppkey", "s_name", "s_address", "s_phone"),
                totals.pick("total"));
        return engine.sort(TableSort.by(OrderBy.of(best.get("s_suppkey"))), best);
    }
}
