package io.lanework.bench.queries.tpch;

import static io.lanework.joins.JoinSide.RIGHT;

import io.lanework.bench.data.Table;
import io.lanework.bench.queries.Engine;
import io.lanework.bench.queries.Query;
import io.lanework.joins.Join;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** The list of the queries, and the expressions that several of them have. */
public final class TpchQueries {
    public static final List<Query> ALL = List.of(
            query(1, Query1.SQL, Query1::plan),
            query(2, Query2.SQL, Query2::plan),
            query(3, Query3.SQL, Query3::plan),
            query(4, Query4.SQL, Query4::plan),
            query(6, Query6.SQL, Query6::plan),
            query(7, Query7.SQL, Query7::plan),
            query(8, Query8.SQL, Query8::plan),
            query(9, Query9.SQL, Query9::plan),
            query(11, Query11.SQL, Query11::plan),
            query(13, Query13.SQL, Query13::plan),
            query(15, Query15.SQL, Query15::plan),
            query(18, Query18.SQL, Query18::plan),
            query(20, Query20.SQL, Query20::plan),
            query(21, Query21.SQL, Query21::plan));

    private TpchQueries() {}

    private static Query query(int number, String sql, Function<Engine, Table> plan) {
        return Query.report("TPC-H query " + number, sql, plan);
    }

    static int day(String date) {
        return (int) LocalDate.parse(date).toEpochDay();
    }

    /** The year of each date from 1970 to 2099, in which every four years have 1,461 days. */
    static Column year(Arithmetic math, Column days) {
        return math.add(1970, math.divide(math.add(math.multiply(days, 4), 2), 1461));
    }

    /** {@code l_extendedprice * (1 - l_discount)}, with four decimals. */
    static Column revenue(Arithmetic math, Table items) {
        return math.multiply(items.get("l_extendedprice"), math.subtract(100, items.get("l_discount")));
    }

    /** Some columns of the suppliers in one nation. */
    static Table suppliersIn(Engine engine, String name, String... columns) {
        Table supplier = engine.table("supplier");
        Table nation = engine.table("nation");
        return engine.join(
                Join.on(supplier.get("s_nationkey"), nation.get("n_nationkey"))
                        .restrict(RIGHT, engine.predicates().equal(nation.get("n_name"), name)),
                supplier.pick(columns));
    }

    /** The keys and the names of the nations in one region. */
    static Table nationsIn(Engine engine, String name) {
        Table nation = engine.table("nation");
        Table region = engine.table("region");
        return engine.join(
                Join.on(nation.get("n_regionkey"), region.get("r_regionkey"))
                        .restrict(RIGHT, engine.predicates().equal(region.get("r_name"), name)),
                nation.pick("n_nationkey", "n_name"));
    }
}
