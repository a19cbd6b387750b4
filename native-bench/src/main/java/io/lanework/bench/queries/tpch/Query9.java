package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.revenue;
import static io.lanework.bench.queries.tpch.TpchQueries.year;
import static io.lanework.joins.JoinSide.RIGHT;
import static io.lanework.sort.SortOrder.DESCENDING;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The profit on green parts, by nation and year. */
final class Query9 {
    static final String SQL = """
            SELECT n_name, year(o_orderdate) AS o_year,
              sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity)
            FROM part, supplier, lineitem, partsupp, orders, nation
            WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND p_partkey = l_partkey
              AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey AND p_name LIKE '%green%'
            GROUP BY ALL ORDER BY n_name, o_year DESC""";

    private Query9() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");
        Table part = engine.table("part");
        Table partsupp = engine.table("partsupp");
        Table supplier = engine.table("supplier");
        Table nation = engine.table("nation");

        Column isGreen = is.contains(part.get("p_name"), "green");
        Table offers = engine.join(
                Join.on(partsupp.get("ps_partkey"), part.get("p_partkey")).restrict(RIGHT, isGreen),
                partsupp.pick("ps_partkey", "ps_suppkey", "ps_supplycost"));
        Table sellers = engine.join(
                Join.on(supplier.get("s_nationkey"), nation.get("n_nationkey")),
                supplier.pick("s_suppkey"),
                nation.pick("n_name"));
        Table sources = engine.join(
                Join.on(offers.get("ps_suppkey"), sellers.get("s_suppkey")), offers, sellers.pick("n_name"));
        Table items = engine.join(
                Join.on(lineitem.get("l_partkey"), sources.get("ps_partkey"))
                        .and(lineitem.get("l_suppkey"), sources.get("ps_suppkey")),
                lineitem.pick("l_orderkey", "l_extendedprice", "l_discount", "l_quantity"),
                sources.pick("ps_supplycost", "n_name"));
        Table sales = engine.join(
                Join.on(items.get("l_orderkey"), orders.get("o_orderkey")),
                items.pick("l_extendedprice", "l_discount", "l_quantity", "ps_supplycost", "n_name"),
                orders.pick("o_orderdate"));

        Column cost = math.multiply(sales.get("ps_supplycost"), sales.get("l_quantity"));
        Column profit = math.subtract(revenue(math, sales), cost);
        Table groups = engine.group(
                GroupBy.on(sales.get("n_name"), year(math, sales.get("o_orderdate")))
                        .sum(profit),
                "nation, year, profit");
        OrderBy order = OrderBy.of(groups.get("nation")).then(groups.get("year"), DESCENDING);
        return engine.sort(TableSort.by(order), groups);
    }
}
