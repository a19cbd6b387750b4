package io.lanework.bench.suite;

import static io.lanework.bench.lab.Calls.beforeFullSpeed;
import static io.lanework.bench.lab.Calls.steady;
import static io.lanework.bench.lab.Calls.total;
import static io.lanework.bench.suite.Target.atMost;
import static io.lanework.bench.suite.Target.reported;

import io.lanework.bench.guest.WarmUpBenchmark;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Launch;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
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
                Group.of(
                        "New JVM, a small first call: ms more than the JDK's",
                        Stream.of(3, 14).flatMap(this::smallCalls)),
                Group.of("New JVM, a warm-up", warmUps()));
    }

    private Stream<Target> firstCalls() {
        Stream<Target> sorts = Stream.of(4, 8)
                .flatMap(bytes -> Stream.of("ARRAY", "SEGMENT").flatMap(storage -> {
                    Trial sort = trials.firstSorts(bytes, storage);
                    String name = "sorts of " + Words.keys(bytes, 20) + ", " + Words.words(storage);
                    return fromTheStart(
                            name, sort, "Arrays.sort's", sort.by("JDK").asPeer(), 1.5);
                }));
        Stream<Target> joins = JOINS.stream().flatMap(algorithm -> {
            Trial join = trials.firstJoins(algorithm);
            return fromTheStart(
                    algorithm + " joins", join, "that under required", join.launched(Launch.REQUIRED), 1.25);
        });
        return Stream.concat(sorts, joins);
    }

    private static Stream<Target> fromTheStart(String name, Trial trial, String peerName, Trial peer, double bound) {
        Stream<Figure> ratios = IntStream.rangeClosed(1, trial.calls())
                .mapToObj(calls ->
                        total(trial, calls).timesPlus(1, -LOADING_MILLIS).over(total(peer, calls)));
        return Stream.of(
                atMost(
                        name + ": the worst total so far, less 150 ms, over " + peerName,
                        Figure.greatest(ratios),
                        bound),
                atMost(name + ": ms before full speed", beforeFullSpeed(trial), 3000));
    }

    private Stream<Target> smallCalls(int log2Rows) {
        Trial sort = trials.firstSorts(8, "ARRAY").with("log2Rows", log2Rows).calling(1);
        Trial join = trials.firstJoins("AUTO")
                .with("log2Rows", log2Rows)
                .with("probesAKey", 1)
                .calling(1);
        return Stream.of(smallCall("sort", sort, "JDK", log2Rows), smallCall("join", join, "HASH_MAP", log2Rows));
    }

    private static Target smallCall(String work, Trial trial, String peer, int log2Rows) {
        Figure excess = total(trial, 1).minus(total(trial.by(peer).asPeer(), 1));
        return atMost(work + " of 2^" + log2Rows + " rows", excess, LOADING_MILLIS);
    }

    private Stream<Target> warmUps() {
        return Stream.of(
                atMost("everything, ms", warmUp("ALL"), 5000),
                atMost("the sorts, ms", warmUp("SORTS"), 1500),
                reported("the joins, ms", warmUp("JOINS")),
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
