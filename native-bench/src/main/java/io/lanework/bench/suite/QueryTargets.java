package io.lanework.bench.suite;

import static io.lanework.bench.suite.PageTable.DUCKDB;
import static io.lanework.bench.suite.PageTable.KERNELS;
import static io.lanework.bench.suite.Target.atLeast;
import static io.lanework.bench.suite.Target.outruns;

import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.queries.ComparisonBenchmark;
import io.lanework.bench.queries.GroupByBenchmark;
import io.lanework.bench.queries.TpchBenchmark;
import java.util.List;
import java.util.stream.Stream;

/** The targets of whole queries, and of their predicates and grouping. */
record QueryTargets(Trials trials) {
    List<Group> groups() {
        return List.of(
                Group.of("TPC-H queries, speed over DuckDB's", queries()),
                Group.of(
                        "GroupBy with a sum, speed over DuckDB's",
                        Stream.of(2, 16, 22).flatMap(log2 -> Stream.of(groupBy(log2, false), groupBy(log2, true)))),
                Group.of(
                        "Comparison with a constant, speed over a plain loop's",
                        comparison(4),
                        comparison(8).on(KERNELS)));
    }

    private Stream<Target> queries() {
        List<Target> each = Stream.of(1, 3, 6, 9, 13, 18, 21)
                .map(number -> {
                    Trial query = trials.join(TpchBenchmark.class, "run", 6_001_215, 8_661_245)
                            .with("query", number);
                    return outruns("TPC-H query " + number, query.by("LANEWORK"), query.by("DUCKDB"), 1.5)
                            .on(DUCKDB);
                })
                .toList();
        Figure mean = Figure.geometricMean(each.stream().map(Target::figure).toList());
        return Stream.concat(
                each.stream(),
                Stream.of(atLeast("TPC-H, geometric mean of seven queries", mean, 3)
                        .on(DUCKDB)));
    }

    private Target groupBy(int log2Groups, boolean dense) {
        Trial sum = trials.of(GroupByBenchmark.class, "sum", 24)
                .with("threads", trials.threads())
                .with("log2Groups", log2Groups)
                .with("dense", dense);
        return outruns(
                        "sum of 2^24 longs by 2^" + log2Groups + (dense ? " dense keys" : " random keys"),
                        sum.by("LANEWORK"),
                        sum.by("DUCKDB"),
                        2)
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
}
