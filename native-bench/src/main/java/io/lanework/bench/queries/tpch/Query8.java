package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.nationsIn;
import static io.lanework.bench.queries.tpch.TpchQueries.revenue;
import static io.lanework.bench.queries.tpch.TpchQueries.year;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** Brazil's share of America's market for one type of part, by year. */
final class Query8 {
    static final String SQL = """
            SELECT year(o_orderdate),
              sum(CASE WHEN n2.n_name = 'BRAZIL' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
                / sum(l_extendedprice * (1 - l_discount))
            FROM part, supplier, lineitem, orders, customer, nation n1, nation n2, region
            WHERE p_partkey = l_partkey AND s_suppkey = l_suppkey AND l_orderkey = o_orderkey AND o_custkey = c_custkey
              AND c_nationkey = n1.n_nationkey AND n1.n_regionkey = r_regionkey AND r_name = 'AMERICA'
              AND s_nationkey = n2.n_nationkey AND o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
              AND p_type = 'ECONOMY ANODIZED STEEL'
            GROUP BY ALL ORDER BY 1""";

    private Query8() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table orders = engine.table("orders");
        Table customer = engine.table("customer");
        Table part = engine.table("part");
        Table supplier = engine.table("supplier");
        Table nation = engine.table("nation");

        Table items = engine.join(
                Join.on(lineitem.get("l_partkey"), part.get("p_partkey"))
                        .restrict(RIGHT, is.equal(part.get("p_type"), "ECONOMY ANODIZED STEEL")),
                lineitem.pick("l_orderkey", "l_suppkey", "l_extendedprice", "l_discount"));
        Table dated = engine.join(
                Join.on(items.get("l_orderkey"), orders.get("o_orderkey"))
                        .restrict(RIGHT, is.between(orders.get("o_orderdate"), day("1995-01-01"), day("1996-12-31"))),
                items.pick("l_suppkey", "l_extendedprice", "l_discount"),
                orders.pick("o_custkey", "o_orderdate"));
        Table buyers = engine.join(
                Join.on(
                        customer.get("c_nationkey"),
                        nationsIn(engine, "AMERICA").get("n_nationkey")),
                customer.pick("c_custkey"));
        Table market = engine.join(Join.on(dated.get("o_custkey"), buyers.get("c_custkey")), dated);
        Table sellers = engine.join(
                Join.on(supplier.get("s_nationkey"), nation.get("n_nationkey")),
                supplier.pick("s_suppkey"),
                nation.pick("n_name"));
        Table sales = engine.join(
                Join.on(market.get("l_suppkey"), sellers.get("s_suppkey")),
                market.pick("o_orderdate", "l_extendedprice", "l_discount"),
                sellers.pick("n_name"));

        Column volume = revenue(math, sales);
        Column fromBrazil = math.ifElse(is.equal(sales.get("n_name"), "BRAZIL"), volume, 0);
        Table years = engine.group(
                GroupBy.on(year(math, sales.get("o_orderdate"))).sum(fromBrazil).sum(volume), "year, brazil, all");
        Column share = math.divide(math.cast(years.get("brazil"), ColumnType.DOUBLE), years.get("all"));
        return engine.sort(
                TableSort.by(OrderBy.of(years.get("year"))), years.pick("year").with("share", share));
    }
}
