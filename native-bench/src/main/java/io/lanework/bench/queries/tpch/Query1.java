package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.day;
import static io.lanework.bench.queries.tpch.TpchQueries.revenue;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;
import java.util.List;

/** The pricing summary. */
final class Query1 {
    static final String SQL = """
            SELECT l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
              sum(l_extendedprice * (1 - l_discount)), sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
              avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)
            FROM lineitem WHERE l_shipdate <= DATE '1998-09-02' GROUP BY ALL ORDER BY 1, 2""";

    private Query1() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table lineitem = engine.table("lineitem");

        Column discounted = revenue(math, lineitem);
        Column charged = math.multiply(discounted, math.add(100, lineitem.get("l_tax")));
        Table groups = engine.group(
                GroupBy.on(lineitem.get("l_returnflag"), lineitem.get("l_linestatus"))
                        .restrict(is.lessOrEqual(lineitem.get("l_shipdate"), day("1998-09-02")))
                        .sum(lineitem.get("l_quantity"))
                        .sum(lineitem.get("l_extendedprice"))
                        .sum(discounted)
                        .sum(charged)
                        .average(lineitem.get("l_quantity"))
                        .average(lineitem.get("l_extendedprice"))
                        .average(lineitem.get("l_discount"))
                        .count(),
                "flag, status, quantity, price, discounted, charged, mean_quantity, mean_price, mean_discount, count");
        for (String mean : List.of("mean_quantity", "mean_price", "mean_discount")) {
            groups = groups.with(mean, math.divide(groups.get(mean), 100));
        }
        OrderBy order = OrderBy.of(groups.get("flag")).then(groups.get("status"));
        return engine.sort(TableSort.by(order), groups);
    }
}
