package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.Database;
import io.lanework.bench.data.RandomTables;
import io.lanework.bench.data.Table;
import io.lanework.bench.data.TpchTables;
import io.lanework.bench.queries.tpch.TpchQueries;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some queries, and the tables that they read. */
public enum QuerySet {
    TPCH(6_000_000),
    DB_BENCHMARK_GROUP_BYS(10_000_000),
    DB_BENCHMARK_JOINS(10_000_000),
    SUMS_BY_RANDOM_KEYS(1 << QuerySet.MOST_LOG2_KEYS),
    SUMS_BY_DENSE_KEYS(1 << QuerySet.MOST_LOG2_KEYS),
    AS_OF_JOINS(10_000_000),
    RANGE_JOINS(10_000_000),
    STRINGS(4_000_000);

    private static final int MOST_LOG2_KEYS = 24;

    /** At a smaller scale, some of TPC-H's queries find no row. */
    private static final double MIN_SCALE = 0.01;

    /** Those of the largest table. */
    public final int rows;

    QuerySet(int rows) {
        this.rows = rows;
    }

    /** Makes the tables, in a smaller size if the largest would have more than so many rows. */
    public Database generate(long mostRows, Arena arena) {
        int size = (int) Math.min(rows, mostRows);
        RandomTables random = new RandomTables(arena);
        return switch (this) {
            case TPCH -> TpchTables.generate(Math.max((double) size / rows, MIN_SCALE), arena);
            case DB_BENCHMARK_GROUP_BYS -> random.forGroupBys(size);
            case DB_BENCHMARK_JOINS -> random.forJoins(size);
            case STRINGS -> random.forStrings(size);
            case SUMS_BY_RANDOM_KEYS -> random.forSums(size, MOST_LOG2_KEYS, false);
            case SUMS_BY_DENSE_KEYS -> random.forSums(size, MOST_LOG2_KEYS, true);
            case AS_OF_JOINS -> random.forAsOfJoins(size);
            case RANGE_JOINS -> random.forRangeJoins(size);
        };
    }

    public List<Query> queries() {
        return switch (this) {
            case TPCH -> TpchQueries.ALL;
            case DB_BENCHMARK_GROUP_BYS -> GroupByQuestions.ALL;
            case DB_BENCHMARK_JOINS -> JoinQuestions.ALL;
            case AS_OF_JOINS -> InequalityQuestions.AS_OF;
            case RANGE_JOINS -> InequalityQuestions.RANGES;
            case SUMS_BY_RANDOM_KEYS -> sums("random").toList();
            case STRINGS -> StringQuestions.ALL;
            case SUMS_BY_DENSE_KEYS ->
                Stream.concat(Stream.of(total()), sums("dense")).toList();
        };
    }

    private static Query total() {
        return Query.report(
                "sum of 2^24 longs with no key",
                "SELECT sum(v) FROM x",
                engine -> engine.group(GroupBy.on().sum(engine.table("x").get("v")), "sum"));
    }

    private static Stream<Query> sums(String kind) {
        return IntStream.rangeClosed(0, MOST_LOG2_KEYS / 2)
                .map(power -> 2 * power)
                .mapToObj(log2 -> Query.table(
                        "sum of 2^24 longs by 2^" + log2 + " " + kind + " keys",
                        "SELECT k" + log2 + ", sum(v)::BIGINT FROM x GROUP BY ALL",
                        engine -> {
                            Table x = engine.table("x");
                            return engine.group(GroupBy.on(x.get("k" + log2)).sum(x.get("v")), "key, sum");
                        }));
    }
}
