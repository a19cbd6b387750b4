package io.lanework.bench.suite;

import static io.lanework.bench.lab.Calls.beforeFullSpeed;
import static io.lanework.bench.lab.Calls.steady;
import static io.lanework.bench.lab.Calls.total;
import static io.lanework.bench.suite.PageTable.DUCKDB;
import static io.lanework.bench.suite.PageTable.JDK;
import static io.lanework.bench.suite.PageTable.NEW_JVM;
import static io.lanework.bench.suite.Target.atLeast;
import static io.lanework.bench.suite.Target.atMost;
import static io.lanework.bench.suite.Target.reported;

import io.lanework.bench.guest.WarmUpBenchmark;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Launch;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.bench.queries.FirstQueriesBenchmark;
import io.lanework.bench.queries.Query;
import io.lanework.bench.queries.QuerySet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The targets for a new JVM: what a program gets from its first call on, and from a warm-up. */
record FirstCallTargets(Trials trials) {
    /** The allowance for loading classes. */
    private static final int LOADING_MILLIS = 150;

    private static final List<String> JOINS = List.of("RADIX_HASH", "M_WAY");

    List<Group> groups() {
        return List.of(
                Group.of("New JVM, the first calls", firstCalls()),
                Group.of("New JVM, a small first call", smallCalls()),
                Group.of("New JVM, the first queries", firstQueries()),
                Group.of("New JVM, a warm-up", warmUps()));
    }

    private Stream<Target> firstCalls() {
        Stream<Target> sorts = Stream.of(4, 8).flatMap(bytes -> {
            String name = "first sorts of " + Words.keys(bytes, 20);
            Trial arrays = trials.firstSorts(bytes, "ARRAY");
            Trial segments = arrays.by("SEGMENT");
            Trial jdk = arrays.by("JDK").asPeer();
            return Stream.of(
                    worstTotal(name, arrays, "Arrays.sort", jdk, 1.5).on(JDK),
                    slowStart(name, arrays).on(NEW_JVM),
                    worstTotal(name + " in segments", segments, "Arrays.sort", jdk, 1.5),
                    slowStart(name + " in segments", segments));
        });
        Stream<Target> joins = JOINS.stream().flatMap(algorithm -> {
            String name = "first " + algorithm + " joins";
            Trial join = trials.firstJoins(algorithm);
            return Stream.of(
                    worstTotal(name, join, "the same under required", join.launched(Launch.REQUIRED), 1.25),
                    slowStart(name, join).on(NEW_JVM));
        });
        return Stream.concat(sorts, joins);
    }

    /** The time of all calls so far, less the allowance, over the peer's, after the number of calls at which that is greatest. */
    private static Target worstTotal(String name, Trial trial, String peerName, Trial peer, double bound) {
        Stream<Figure> ratios = IntStream.rangeClosed(1, trial.calls())
                .mapToObj(calls ->
                        total(trial, calls).timesPlus(1, -LOADING_MILLIS).over(total(peer, calls)));
        return atMost(name + ", worst total less 150 ms; " + peerName, Figure.greatest(ratios), bound);
    }

    private static Target slowStart(String name, Trial trial) {
        return atMost(name + ", ms before full speed", beforeFullSpeed(trial), 3000);
    }

    private Stream<Target> smallCalls() {
        return Stream.of(
                smallSort(3),
                smallJoin(3),
                smallSort(14).on(NEW_JVM),
                smallJoin(14).on(NEW_JVM));
    }

    private Target smallSort(int log2Rows) {
        Trial sort = trials.firstSorts(8, "ARRAY").with("log2Rows", log2Rows).calling(1);
        return smallCall("first sort of 2^" + log2Rows + " rows, ms more than Arrays.sort", sort, "JDK");
    }

    private Target smallJoin(int log2Rows) {
        Trial join = trials.firstJoins("AUTO")
                .with("log2Rows", log2Rows)
                .with("probesAKey", 1)
                .calling(1);
        return smallCall("first join of 2^" + log2Rows + " rows, ms more than a HashMap", join, "HASH_MAP");
    }

    private static Target smallCall(String work, Trial trial, String peer) {
        return atMost(work, total(trial, 1).minus(total(trial.by(peer).asPeer(), 1)), LOADING_MILLIS);
    }

    private Stream<Target> firstQueries() {
        Trial mix = inNewJvms(QuerySet.TPCH);
        Stream<Target> settling = Stream.of(
                reported("first round of the TPC-H queries, ms", Figure.counter(mix, FirstQueriesBenchmark.FIRST_ROUND))
                        .on(NEW_JVM),
                atMost(
                                "rounds of the TPC-H queries, ms until within a fifth of the last",
                                Figure.counter(mix, FirstQueriesBenchmark.UNTIL_SETTLED),
                                8000)
                        .on(NEW_JVM));
        return Stream.of(
                        asFirstCalls(QuerySet.DB_BENCHMARK_GROUP_BYS, "group-bys", 0.3),
                        asFirstCalls(QuerySet.DB_BENCHMARK_JOINS, "joins", 1),
                        settling)
                .flatMap(targets -> targets);
    }

    /** The mean of a set's speeds over DuckDB's, its mean time, and then each speed. */
    private Stream<Target> asFirstCalls(QuerySet set, String questions, double factor) {
        Trial trial = inNewJvms(set);
        List<String> names = set.queries().stream().map(Query::name).toList();
        List<Target> each = names.stream()
                .map(name -> reported(
                        name + " as the first call, speed over DuckDB's",
                        Figure.counter(trial, FirstQueriesBenchmark.DUCKDB + name)
                                .over(Figure.counter(trial, name))))
                .toList();
        String work = "db-benchmark " + questions + " as a new JVM's first call, ";
        Figure speed = Figure.geometricMean(each.stream().map(Target::figure).toList());
        Figure millis = Figure.geometricMean(
                names.stream().map(name -> Figure.counter(trial, name)).toList());
        return Stream.concat(
                Stream.of(
                        atLeast(work + "geometric mean", speed, factor).on(DUCKDB),
                        reported(work + "geometric mean of ms", millis).on(NEW_JVM)),
                each.stream());
    }

    private Trial inNewJvms(QuerySet set) {
        return trials.join(FirstQueriesBenchmark.class, "start", set.rows, 12L * set.rows)
                .with("set", set)
                .calling(Trial.LAPS_OF_ONE_CALL);
    }

    private Stream<Target> warmUps() {
        return Stream.of(
                atMost("warm-up of everything, ms", warmUp("ALL"), 8000).on(NEW_JVM),
                atMost("warm-up of the sorts, ms", warmUp("SORTS"), 1500).on(NEW_JVM),
                reported("warm-up of the joins, ms", warmUp("JOINS")).on(NEW_JVM),
                eightSorts("WARM_UP", "the eight sorts after it: time over the steady time"),
                eightSorts("WARM_UP_BESIDE_SIX_BUSY_THREADS", "the same, if six busy threads ran beside it"));
    }

    private Figure warmUp(String group) {
        return total(
                trials.of(WarmUpBenchmark.class, "warmUp", 0)
                        .with("group", group)
                        .calling(1),
                1);
    }

    private Target eightSorts(String history, String name) {
        Trial sorts = trials.firstSorts(4, "ARRAY").with("after", history).calling(128);
        return atMost(name, total(sorts, 8).over(steady(sorts).timesPlus(8, 0)), 1.5);
    }
}
