package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.suppliersIn;
import static io.lanework.joins.JoinSide.LEFT;
import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The Canadian suppliers who hold more than half a year's sales of some forest part. */
final class Query20 {
    static final String SQL = """
            SELECT s_name, s_address FROM supplier, nation
            WHERE s_nationkey = n_nationkey AND n_name = 'CANADA' AND s_suppkey IN (
              SELECT ps_suppkey FROM partsupp
              WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'forest%') AND ps_availqty > (
                SELECT 0.5 * sum(l_quantity) FROM lineitem WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
                  AND l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'))
            ORDER BY s_name""";

    private Query20() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");
        Table part = engine.table("part");
        Table partsupp = engine.table("partsupp");

        Table stock = engine.join(
                Join.on(partsupp.get("ps_partkey"), part.get("p_partkey"))
                        .kind(JoinKind.LEFT_SEMI)
                        .restrict(RIGHT, is.startsWith(part.get("p_name"), "forest")),
                partsupp.pick("ps_partkey", "ps_suppkey", "ps_availqty"));
        Table items = engine.join(
                Join.on(lineitem.get("l_partkey"), stock.get("ps_partkey"))
                        .and(lineitem.get("l_suppkey"), stock.get("ps_suppkey"))
                        .restrict(LEFT, is.between(lineitem.get("l_shipdate"), day("1994-01-01"), day("1994-12-31"))),
                lineitem.pick("l_quantity"),
                stock);
        Table sales = engine.group(
                GroupBy.on(items.get("ps_partkey"), items.get("ps_suppkey"), items.get("ps_availqty"))
                        .sum(items.get("l_quantity")),
                "part, supplier, held, sold");

        // What was sold has two decimals, and what is held has none.
        Column isExcess = is.greater(math.multiply(sales.get("held"), 2_00), sales.get("sold"));
        Table suppliers = suppliersIn(engine, "CANADA", "s_suppkey", "s_name", "s_address");
        Table found = engine.join(
                Join.on(suppliers.get("s_suppkey"), sales.get("supplier"))
                        .kind(JoinKind.LEFT_SEMI)
                        .restrict(RIGHT, isExcess),
                suppliers.pick("s_name", "s_address"));
        return engine.sort(TableSort.by(OrderBy.of(found.get("s_name"))), found);
    }
}
