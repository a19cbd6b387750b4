package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.suppliersIn;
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

/** The parts that make up more than a ten-thousandth of the value of Germany's stock. */
final class Query11 {
    static final String SQL = """
            SELECT ps_partkey, sum(ps_supplycost * ps_availqty) AS value FROM partsupp, supplier, nation
            WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'GERMANY'
            GROUP BY ps_partkey HAVING value > (
              SELECT sum(ps_supplycost * ps_availqty) * 0.0001 FROM partsupp, supplier, nation
              WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'GERMANY')
            ORDER BY value DESC""";

    private Query11() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Arithmetic math = engine.arithmetic();
        Table partsupp = engine.table("partsupp");

        Table suppliers = suppliersIn(engine, "GERMANY", "s_suppkey");
        Table stock = engine.join(
                Join.on(partsupp.get("ps_suppkey"), suppliers.get("s_suppkey")),
                partsupp.pick("ps_partkey", "ps_supplycost", "ps_availqty"));
        Column value = math.multiply(stock.get("ps_supplycost"), stock.get("ps_availqty"));
        long total = engine.group(GroupBy.on().sum(value), "total").get("total").getLong(0);
        Table parts = engine.group(GroupBy.on(stock.get("ps_partkey")).sum(value), "part, value");
        Table important = engine.filter(parts, is.greater(parts.get("value"), total / 10_000));
        return engine.sort(TableSort.by(OrderBy.of(important.get("value"), DESCENDING)), important);
    }
}
