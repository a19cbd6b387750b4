package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.revenue;
import static io.lanework.bench.queries.tpch.TpchQueries.year;
import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The trade between two nations, by year. */
final class Query7 {
    static final String SQL = """
            SELECT n1.n_name, n2.n_name, year(l_shipdate), sum(l_extendedprice * (1 - l_discount))
            FROM supplier, lineitem, orders, customer, nation n1, nation n2
            WHERE s_suppkey = l_suppkey AND o_orderkey = l_orderkey AND c_custkey = o_custkey
              AND s_nationkey = n1.n_nationkey AND c_nationkey = n2.n_nationkey
              AND (n1.n_name = 'FRANCE' AND n2.n_name = 'GERMANY' OR n1.n_name = 'GERMANY' AND n2.n_name = 'FRANCE')
              AND l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
            GROUP BY ALL ORDER BY 1, 2, 3""";

    private Query7() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");
        Table customer = engine.table("customer");
        Table supplier = engine.table("supplier");
        Table nation = engine.table("nation");

        Column isEither = is.in(nation.get("n_name"), "FRANCE", "GERMANY");
        Table sellers = engine.join(
                Join.on(supplier.get("s_nationkey"), nation.get("n_nationkey")).restrict(RIGHT, isEither),
                supplier.pick("s_suppkey"),
                nation.pick("n_name").named("from"));
        Table buyers = engine.join(
                Join.on(customer.get("c_nationkey"), nation.get("n_nationkey")).restrict(RIGHT, isEither),
                customer.pick("c_custkey"),
                nation.pick("n_name").named("to"));

        Table sold = engine.join(
                Join.on(lineitem.get("l_suppkey"), sellers.get("s_suppkey"))
                        .restrict(LEFT, is.between(lineitem.get("l_shipdate"), day("1995-01-01"), day("1996-12-31"))),
                lineitem.pick("l_orderkey", "l_shipdate", "l_extendedprice", "l_discount"),
                sellers.pick("from"));
        Table bought = engine.join(
                Join.on(orders.get("o_custkey"), buyers.get("c_custkey")),
                orders.pick("o_orderkey"),
                buyers.pick("to"));
        Table trade = engine.join(
                Join.on(sold.get("l_orderkey"), bought.get("o_orderkey"))
                        .where(sold.get("from"), Comparison.NOT_EQUAL, bought.get("to")),
                sold.pick("from", "l_shipdate", "l_extendedprice", "l_discount"),
                bought.pick("to"));

        Table groups = engine.group(
                GroupBy.on(trade.get("from"), trade.get("to"), year(math, trade.get("l_shipdate")))
                        .sum(revenue(math, trade)),
                "from, to, year, revenue");
        OrderBy order = OrderBy.of(groups.get("from")).then(groups.get("to")).then(groups.get("year"));
        return engine.sort(TableSort.by(order), groups);
    }
}
