package io.lanework.bench.suite;

import static io.lanework.bench.joins.Workload.A;
import static io.lanework.bench.joins.Workload.B;
import static io.lanework.bench.joins.Workload.FOUR_MILLION;
import static io.lanework.bench.joins.Workload.LARGE;
import static io.lanework.bench.joins.Workload.LARGE_DENSE;
import static io.lanework.bench.joins.Workload.MEDIUM;
import static io.lanework.bench.joins.Workload.SMALL;
import static io.lanework.bench.joins.Workload.TPCH_ORDERS;
import static io.lanework.bench.joins.Workload.TPCH_PARTS;
import static io.lanework.bench.lab.Figure.greatest;
import static io.lanework.bench.lab.Figure.least;
import static io.lanework.bench.lab.Figure.ratio;
import static io.lanework.bench.lab.Figure.time;
import static io.lanework.bench.suite.PageTable.COPY;
import static io.lanework.bench.suite.PageTable.DUCKDB;
import static io.lanework.bench.suite.Target.atLeast;
import static io.lanework.bench.suite.Target.atMost;
import static io.lanework.bench.suite.Target.beside;
import static io.lanework.bench.suite.Target.outruns;
import static io.lanework.bench.suite.Target.reported;
import static io.lanework.bench.suite.Words.words;

import io.lanework.bench.joins.Payload;
import io.lanework.bench.joins.RestrictedJoinBenchmark;
import io.lanework.bench.joins.SemiJoinBenchmark;
import io.lanework.bench.joins.TwoKeyJoinBenchmark;
import io.lanework.bench.joins.Variation;
import io.lanework.bench.joins.Workload;
import io.lanework.bench.joins.YardstickBenchmark;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Launch;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The speed targets of joins. */
record JoinTargets(Trials trials) {
    List<Group> groups() {
        return List.of(
                Group.quick(
                        "Join that returns columns, speed over DuckDB's",
                        Stream.of(
                                selecting(SMALL, 5),
                                selecting(MEDIUM, 8),
                                selecting(LARGE, 8),
                                selecting(TPCH_ORDERS, 5),
                                selecting(TPCH_PARTS, 2))),
                Group.of(
                        "Join that returns row ids, speed over DuckDB's",
                        fetching(SMALL, 3),
                        fetching(MEDIUM, 3),
                        fetching(LARGE, 2)),
                Group.of("Materialization, milliseconds", materialization()),
                Group.of("Without the README's settings, the time over that with them", settings()),
                Group.of("Variations of the medium join, speed over DuckDB's", variations()),
                Group.of(
                        "Join on one thread, speed over fastutil's map",
                        Stream.of(SMALL, MEDIUM, LARGE).map(this::againstFastutil)),
                Group.of("Workloads A and B", papers()),
                Group.of("Semi joins and two keys", semiJoinsAndTwoKeys()),
                Group.of("A restricted join, time over that of filtering first", restricted()),
                Group.of("AUTO, time over the best fixed algorithm's", planner()),
                Group.of("Skewed or patterned keys, time over that of random keys", patterns()),
                Group.of(
                        "Two threads, speed over one's",
                        twoThreads("sort of 2^24 longs", trials.sort(8, 24)),
                        twoThreads("large join", trials.payloadJoin(LARGE))));
    }

    private Stream<Target> settings() {
        Stream<Map.Entry<String, Trial>> works = Stream.concat(
                Stream.of(SMALL, MEDIUM, LARGE)
                        .map(workload -> Map.entry(words(workload) + " join", trials.payloadJoin(workload))),
                Stream.of(Map.entry("sort of 2^24 longs", trials.sort(8, 24))));
        return works.flatMap(work -> {
            Trial usual = work.getValue();
            Trial denied = usual.launched(Launch.NO_NATIVE_ACCESS);
            return Stream.of(
                    reported(work.getKey() + ", checked scratch", ratio(usual.launched(Launch.CHECKED), usual)),
                    reported(work.getKey() + ", no native access", ratio(denied, usual)),
                    reported(work.getKey() + ", no reused workspace", ratio(usual.with("reused", false), usual)),
                    reported(work.getKey() + ", neither", ratio(denied.with("reused", false), usual)));
        });
    }

    private Stream<Target> variations() {
        Trial medium = trials.payloadJoin(MEDIUM);
        return Stream.of(
                besideDuckDb("medium join, 8 duplicates a key", medium.with("variation", Variation.DUPLICATES_8)),
                besideDuckDb("medium join, 10% nulls", medium.with("variation", Variation.NULLS_10)),
                besideDuckDb(
                        "medium join, returning an int of 32 random bits", medium.with("payload", Payload.FULL_INT)),
                againstDuckDb(
                                "medium join, returning a 20-byte string of each side",
                                medium.with("payload", Payload.STRING),
                                2)
                        .on(DUCKDB),
                againstDuckDb(
                                "join of 2^22 build rows, returning three ints of each side",
                                trials.payloadJoin(FOUR_MILLION).with("payload", Payload.THREE_INTS),
                                4)
                        .on(DUCKDB),
                againstDuckDb(
                                "medium join, 10% of the probe rows match",
                                medium.with("variation", Variation.MATCH_10), 3)
                        .on(DUCKDB),
                againstDuckDb("medium join on two longs", medium.with("keys", "TWO_LONGS"), 3)
                        .on(DUCKDB),
                againstDuckDb("medium join on strings of about 18 bytes", medium.with("keys", "STRINGS"), 2.5)
                        .on(DUCKDB));
    }

    private static Target againstDuckDb(String work, Trial join, double factor) {
        return outruns(work, join, join.by("DUCKDB"), factor);
    }

    private Target selecting(Workload workload, double factor) {
        return againstDuckDb(words(workload) + " join", trials.payloadJoin(workload), factor)
                .on(DUCKDB);
    }

    private Target fetching(Workload workload, double factor) {
        return againstDuckDb(
                words(workload), trials.payloadJoin(workload).with("payload", Payload.FETCHED_INT), factor);
    }

    /** Each way, as the payload widens and the matches thin out. Without partitions, the probe side stays in place. */
    private Stream<Target> materialization() {
        return Stream.of(Payload.INT, Payload.THREE_INTS, Payload.EIGHT_INTS)
                .flatMap(payload -> Stream.of(Variation.NONE, Variation.MATCH_10)
                        .flatMap(variation -> Stream.of(
                                        "AUTO", "RADIX_HASH+EARLY", "RADIX_HASH+LATE", "NO_PARTITION_HASH+IN_PLACE")
                                .map(way -> reported(
                                        payload + ", " + variation + ", " + way,
                                        time(trials.payloadJoin(FOUR_MILLION, variation)
                                                .with("payload", payload)
                                                .by(way))))));
    }

    private static Target besideDuckDb(String work, Trial join) {
        return beside(work, join, join.by("DUCKDB"));
    }

    private Target againstFastutil(Workload workload) {
        Trial join = trials.rowIdJoin(workload).with("threads", 1);
        return outruns(words(workload), join, join.by("FASTUTIL"), 2.5);
    }

    private Stream<Target> papers() {
        Trial radix = trials.rowIdJoin(B).with("threads", 2).by("RADIX_HASH");
        Trial mway = radix.by("M_WAY");
        Trial copy = trials.join(YardstickBenchmark.class, "copy", B.probeRows(), B.rows())
                .with("threads", 2)
                .asPeer();
        return Stream.of(
                atMost("workload B by RADIX_HASH, over a copy", ratio(radix, copy), 6.5)
                        .on(COPY),
                atMost("workload B by M_WAY, over a copy", ratio(mway, copy), 14)
                        .on(COPY),
                outruns("B, M_WAY: speed over that of vqsort and a merge", mway, copy.method("vqsortAndMerge"), 1),
                reported("B, radix join: million rows a second", Figure.throughput(radix)),
                reported("A: million rows a second", Figure.throughput(trials.rowIdJoin(A))));
    }

    private Stream<Target> semiJoinsAndTwoKeys() {
        Trial semi = trials.join(SemiJoinBenchmark.class, "join", 4_800_000, 9_600_000)
                .with("keys", "ALL_DISTINCT")
                .by("ADAPTIVE");
        Trial twoKeys = trials.join(TwoKeyJoinBenchmark.class, "join", 2_880_000, 3_168_000)
                .with("order", "AUTO");
        List<Figure> orders = List.of(time(twoKeys.with("firstKey", "ITEM")), time(twoKeys.with("firstKey", "TICKET")));
        return Stream.of(
                atLeast(
                        "semi join: speed over that of distinct and an inner join",
                        ratio(semi.by("DISTINCT_THEN_INNER"), semi),
                        1.9),
                adaptive("all distinct", semi),
                adaptive("few distinct", semi.with("keys", "FEW_DISTINCT")),
                atMost(
                        "two keys: the slower order's time over the faster's",
                        greatest(orders.stream()).over(least(orders.stream())),
                        1.1));
    }

    private Stream<Target> restricted() {
        return Stream.of(1, 20, 70).map(percent -> {
            Trial join = trials.join(RestrictedJoinBenchmark.class, "restricted", MEDIUM.probeRows(), MEDIUM.rows())
                    .with("percent", percent);
            return atMost(
                    "medium join, " + percent + "% of the probe rows", ratio(join, join.method("filteredFirst")), 1);
        });
    }

    private static Target adaptive(String keys, Trial semi) {
        return atMost(
                "semi join, " + keys + ": time over the better fixed setting's",
                overBest(semi, "DROPPING_DUPLICATES", "KEEPING_DUPLICATES"),
                1.1);
    }

    /** The merge joins contend only where the input is sorted; {@code ./lanework compare} shows how far behind they are elsewhere. */
    private Stream<Target> planner() {
        return Stream.concat(
                Stream.of(SMALL, MEDIUM, LARGE, LARGE_DENSE, TPCH_ORDERS, TPCH_PARTS)
                        .flatMap(workload -> Stream.of(Payload.INT, Payload.FETCHED_INT)
                                .map(payload -> atMost(
                                        words(workload) + ", " + payload,
                                        overBest(
                                                trials.payloadJoin(workload).with("payload", payload),
                                                "NO_PARTITION_HASH",
                                                "RADIX_HASH"),
                                        1.15))),
                Stream.of(Variation.ZIPF_10, Variation.MATCH_10, Variation.SORTED)
                        .map(variation -> {
                            Trial join = trials.payloadJoin(MEDIUM, variation);
                            Figure figure = variation == Variation.SORTED
                                    ? overBest(join, "NO_PARTITION_HASH", "RADIX_HASH", "M_WAY")
                                    : overBest(join, "NO_PARTITION_HASH", "RADIX_HASH");
                            return atMost("medium, " + variation, figure, 1.15);
                        }));
    }

    private static Figure overBest(Trial trial, String... contenders) {
        return time(trial).over(least(Stream.of(contenders).map(trial::by).map(Figure::time)));
    }

    private Stream<Target> patterns() {
        return Stream.of(Variation.ZIPF_05, Variation.ZIPF_15, Variation.STRIDED, Variation.ONE_PARTITION)
                .map(variation -> atMost(
                        "large, " + variation,
                        ratio(trials.payloadJoin(LARGE, variation), trials.payloadJoin(LARGE)),
                        2));
    }

    private static Target twoThreads(String work, Trial trial) {
        return atLeast(work, ratio(trial.with("threads", 1), trial.with("threads", 2)), 1.7);
    }
}
