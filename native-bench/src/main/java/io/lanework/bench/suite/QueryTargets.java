package io.lanework.bench.suite;

import static io.lanework.bench.suite.PageTable.DUCKDB;
import static io.lanework.bench.suite.PageTable.KERNELS;
import static io.lanework.bench.suite.Target.atLeast;
import static io.lanework.bench.suite.Target.outruns;

import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.queries.ArithmeticBenchmark;
import io.lanework.bench.queries.ComparisonBenchmark;
import io.lanework.bench.queries.Query;
import io.lanework.bench.queries.QueryBenchmark;
import io.lanework.bench.queries.QuerySet;
import java.util.List;
import java.util.stream.Stream;

/** The targets of whole queries, and of their predicates and arithmetic. */
record QueryTargets(Trials trials) {
    List<Group> groups() {
        return List.of(
                Group.of("Whole queries, speed over DuckDB's", wholeQueries()),
                Group.of("Strings, speed over DuckDB's", each(QuerySet.STRINGS, 2).stream()),
                Group.of(
                        "GroupBy with a sum, speed over DuckDB's",
                        Stream.of(QuerySet.SUMS_BY_DENSE_KEYS, QuerySet.SUMS_BY_RANDOM_KEYS)
                                .flatMap(set -> each(set, 2).stream())),
                Group.of(
                        "As-of joins and range joins, speed over DuckDB's",
                        each(QuerySet.AS_OF_JOINS, 10).getFirst(),
                        each(QuerySet.AS_OF_JOINS, 3).getLast(),
                        each(QuerySet.RANGE_JOINS, 6).getFirst(),
                        each(QuerySet.RANGE_JOINS, 6).getLast()),
                Group.of(
                        "Comparison with a constant, speed over a plain loop's",
                        comparison(4),
                        comparison(8).on(KERNELS)),
                Group.of(
                        "Arithmetic, speed over a plain loop's",
                        Stream.of(4, 8)
                                .flatMap(bytes -> Stream.of(arithmetic("ADD", bytes), arithmetic("MULTIPLY", bytes)))));
    }

    private Stream<Target> wholeQueries() {
        List<Target> tpch = each(QuerySet.TPCH, 1.5);
        List<Target> groupBys = each(QuerySet.DB_BENCHMARK_GROUP_BYS, 1.5);
        List<Target> joins = each(QuerySet.DB_BENCHMARK_JOINS, 3);
        List<Target> all =
                Stream.of(tpch, groupBys, joins).flatMap(List::stream).toList();
        Stream<Target> means = Stream.of(
                mean("all queries, geometric mean", all, 2.5),
                mean("TPC-H queries, geometric mean", tpch, 3),
                mean("db-benchmark group-bys, geometric mean", groupBys, 2.5),
                mean("db-benchmark joins, geometric mean", joins, 3.5));
        return Stream.concat(means, all.stream());
    }

    /** One trial for each contender times all queries of the set. */
    private List<Target> each(QuerySet set, double factor) {
        Trial round = trials.join(QueryBenchmark.class, "round", set.rows, 12L * set.rows)
                .with("set", set);
        return set.queries().stream()
                .map(Query::name)
                .map(name -> atLeast(
                                name,
                                Figure.counter(round.by("DUCKDB").asPeer(), name)
                                        .over(Figure.counter(round.by("LANEWORK"), name)),
                                factor)
                        .on(DUCKDB))
                .toList();
    }

    private static Target mean(String work, List<Target> targets, double factor) {
        return atLeast(
                        work,
                        Figure.geometricMean(
                                targets.stream().map(Target::figure).toList()),
                        factor)
                .on(DUCKDB);
    }

    private Target comparison(int valueBytes) {
        Trial less = trials.of(ComparisonBenchmark.class, "less", 15).with("valueBytes", valueBytes);
        return outruns(
                "comparison of " + Words.keys(valueBytes, 15) + " with a constant; a plain loop",
                less.by("LANEWORK"),
                less.by("PLAIN_LOOP"),
                4);
    }

    private Target arithmetic(String operator, int valueBytes) {
        Trial trial = trials.of(ArithmeticBenchmark.class, "compute", 15)
                .with("operator", operator)
                .with("valueBytes", valueBytes);
        Target target = outruns(
                Words.words(operator) + " " + Words.keys(valueBytes, 15) + "; a plain loop that checks for overflow",
                trial.by("LANEWORK"),
                trial.by("PLAIN_LOOP"),
                1);
        return operator.equals("MULTIPLY") ? target.on(KERNELS) : target;
    }
}
