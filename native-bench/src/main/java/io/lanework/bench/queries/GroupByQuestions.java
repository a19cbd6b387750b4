package io.lanework.bench.queries;

import io.lanework.aggregate.GroupBy;
import io.lanework.bench.data.RandomTables;
import io.lanework.bench.data.Table;
import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.TableSort;
import java.util.List;
import java.util.function.BiFunction;

/** The group-by questions of the db-benchmark, on the table of {@link RandomTables#forGroupBys}. */
final class GroupByQuestions {
    static final List<Query> ALL = List.of(
            question(1, "SELECT id1, sum(v1) FROM x GROUP BY id1", GroupByQuestions::sumByFewStrings),
            question(2, "SELECT id1, id2, sum(v1) FROM x GROUP BY id1, id2", GroupByQuestions::sumByTwoStrings),
            question(3, "SELECT id3, sum(v1), avg(v3) FROM x GROUP BY id3", GroupByQuestions::sumAndMeanByManyStrings),
            question(4, "SELECT id4, avg(v1), avg(v2), avg(v3) FROM x GROUP BY id4", GroupByQuestions::meansByFewInts),
            question(5, "SELECT id6, sum(v1), sum(v2), sum(v3) FROM x GROUP BY id6", GroupByQuestions::sumsByManyInts),
            question(
                    6,
                    "SELECT id4, id5, median(v3), stddev(v3) FROM x GROUP BY id4, id5",
                    GroupByQuestions::medianAndDeviation),
            question(7, "SELECT id3, max(v1) - min(v2) FROM x GROUP BY id3", GroupByQuestions::range),
            question(8, """
                    SELECT id6, v3 FROM (
                      SELECT id6, v3, row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place
                      FROM x WHERE v3 IS NOT NULL)
                    WHERE place <= 2""", GroupByQuestions::largestTwo),
            question(9, "SELECT id2, id4, pow(corr(v1, v2), 2) FROM x GROUP BY id2, id4", GroupByQuestions::regression),
            question(
                    10,
                    "SELECT id1, id2, id3, id4, id5, id6, sum(v3), count(*) FROM x GROUP BY ALL",
                    GroupByQuestions::sumAndCountBySixKeys));

    private GroupByQuestions() {}

    private static Query question(int number, String sql, BiFunction<Engine, Table, Table> plan) {
        return Query.table("db-benchmark group-by " + number, sql, engine -> plan.apply(engine, engine.table("x")));
    }

    private static Table sumByFewStrings(Engine engine, Table x) {
        return engine.group(GroupBy.on(x.get("id1")).sum(x.get("v1")), "id1, v1");
    }

    private static Table sumByTwoStrings(Engine engine, Table x) {
        return engine.group(GroupBy.on(x.get("id1"), x.get("id2")).sum(x.get("v1")), "id1, id2, v1");
    }

    private static Table sumAndMeanByManyStrings(Engine engine, Table x) {
        return engine.group(GroupBy.on(x.get("id3")).sum(x.get("v1")).average(x.get("v3")), "id3, v1, v3");
    }

    private static Table meansByFewInts(Engine engine, Table x) {
        GroupBy means = GroupBy.on(x.get("id4"))
                .average(x.get("v1"))
                .average(x.get("v2"))
                .average(x.get("v3"));
        return engine.group(means, "id4, v1, v2, v3");
    }

    private static Table sumsByManyInts(Engine engine, Table x) {
        GroupBy sums =
                GroupBy.on(x.get("id6")).sum(x.get("v1")).sum(x.get("v2")).sum(x.get("v3"));
        return engine.group(sums, "id6, v1, v2, v3");
    }

    private static Table medianAndDeviation(Engine engine, Table x) {
        GroupBy statistics =
                GroupBy.on(x.get("id4"), x.get("id5")).median(x.get("v3")).standardDeviation(x.get("v3"));
        return engine.group(statistics, "id4, id5, median, deviation");
    }

    private static Table range(Engine engine, Table x) {
        Table groups = engine.group(GroupBy.on(x.get("id3")).max(x.get("v1")).min(x.get("v2")), "id3, max, min");
        return groups.pick("id3").with("range", engine.arithmetic().subtract(groups.get("max"), groups.get("min")));
    }

    private static Table largestTwo(Engine engine, Table x) {
        OrderBy order = OrderBy.of(x.get("id6")).then(x.get("v3"), SortOrder.DESCENDING);
        Column hasValue = engine.predicates().isNotNull(x.get("v3"));
        return engine.sort(TableSort.by(order).restrict(hasValue).limitPerGroup(1, 2), x.pick("id6", "v3"));
    }

    private static Table regression(Engine engine, Table x) {
        Table groups = engine.group(
                GroupBy.on(x.get("id2"), x.get("id4")).correlation(x.get("v1"), x.get("v2")), "id2, id4, r");
        return groups.pick("id2", "id4").with("r2", engine.arithmetic().multiply(groups.get("r"), groups.get("r")));
    }

    private static Table sumAndCountBySixKeys(Engine engine, Table x) {
        GroupBy keys = GroupBy.on(x.get("id1"), x.get("id2"), x.get("id3"), x.get("id4"), x.get("id5"), x.get("id6"));
        return engine.group(keys.sum(x.get("v3")).count(), "id1, id2, id3, id4, id5, id6, v3, count");
    }
}
