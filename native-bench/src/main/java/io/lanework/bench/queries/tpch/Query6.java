package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;

/** The revenue that dropping some discounts would have brought. */
final class Query6 {
    static final String SQL = """
            SELECT sum(l_extendedprice * l_discount) FROM lineitem
            WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
              AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24""";

    private Query6() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");

        Column isWanted = is.and(
                is.between(lineitem.get("l_shipdate"), day("1994-01-01"), day("1994-12-31")),
                is.between(lineitem.get("l_discount"), 5, 7),
                is.less(lineitem.get("l_quantity"), 24_00));
        Table items = engine.filter(lineitem.pick("l_extendedprice", "l_discount"), isWanted);
        Column gain = math.multiply(items.get("l_extendedprice"), items.get("l_discount"));
        return engine.group(GroupBy.on().sum(gain), "revenue");
    }
}
