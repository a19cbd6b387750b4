package io.lanework.bench.queries.tpch;

import static io.lanework.bench.queries.tpch.TpchQueries.nationsIn;
import static io.lanework.joins.JoinSide.RIGHT;
import static io.lanework.sort.SortOrder.DESCENDING;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.sort.OrderBy;
import io.lanework.sort.TableSort;

/** The cheapest European supplier of each brass part of one size. */
final class Query2 {
    static final String SQL = """
            SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment
            FROM part, supplier, partsupp, nation, region
            WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND p_size = 15 AND p_type LIKE '%BRASS'
              AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'EUROPE'
              AND ps_supplycost = (
                SELECT min(ps_supplycost) FROM partsupp, supplier, nation, region
                WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey
                  AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'EUROPE')
            ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100""";

    private Query2() {}

    static Table plan(Engine engine) {
        Predicates is = engine.predicates();
        Table part = engine.table("part");
        Table partsupp = engine.table("partsupp");
        Table supplier = engine.table("supplier");

        Table nations = nationsIn(engine, "EUROPE");
        Table suppliers = engine.join(
                Join.on(supplier.get("s_nationkey"), nations.get("n_nationkey")), supplier, nations.pick("n_name"));
        Column isWanted = is.and(is.equal(part.get("p_size"), 15), is.endsWith(part.get("p_type"), "BRASS"));
        Table offers = engine.join(
                Join.on(partsupp.get("ps_partkey"), part.get("p_partkey")).restrict(RIGHT, isWanted),
                partsupp.pick("ps_suppkey", "ps_supplycost"),
                part.pick("p_partkey", "p_mfgr"));
        Table european = engine.join(Join.on(offers.get("ps_suppkey"), suppliers.get("s_suppkey")), offers, suppliers);

        Table least =
                engine.group(GroupBy.on(european.get("p_partkey")).min(european.get("ps_supplycost")), "part, cost");
        Table best = engine.join(
                Join.on(european.get("p_partkey"), least.get("part"))
                        .and(european.get("ps_supplycost"), least.get("cost")),
                european.pick(
                        "s_acctbal", "s_name", "n_name", "p_partkey", "p_mfgr", "s_address", "s_phone", "s_comment"));
        OrderBy order = OrderBy.of(best.get("s_acctbal"), DESCENDING)
                .then(best.get("n_name"))
                .then(best.get("s_name"))
                .then(best.get("p_partkey"));
        return engine.sort(TableSort.by(order).limit(100), best);
    }
}
