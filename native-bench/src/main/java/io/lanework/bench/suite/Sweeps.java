package io.lanework.bench.suite;

import static io.lanework.bench.joins.Workload.LARGE;
import static io.lanework.bench.joins.Workload.MEDIUM;
import static io.lanework.bench.joins.Workload.SMALL;
import static io.lanework.bench.lab.Figure.counter;
import static io.lanework.bench.suite.Words.words;

import io.lanework.bench.joins.Variation;
import io.lanework.bench.lab.Calls;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import io.lanework.joins.JoinPhase;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The charts. Those of the quick suite have fewer points and lines. */
record Sweeps(Trials trials, boolean full) {
    private record Step(String category, Trial trial) {}

    List<Sweep> all() {
        return Stream.of(firstSorts(), sortSize(), joinSize(), skew(), matchRate(), fanOut(), threads(), phases())
                .map(sweep -> full ? sweep.inItsOwnSitting() : sweep)
                .toList();
    }

    private Sweep firstSorts() {
        List<Sweep.Point> points = Stream.of("Lanework", "Arrays.sort")
                .flatMap(name -> {
                    Trial sorts = trials.firstSorts(4, "ARRAY");
                    Trial trial =
                            name.equals("Lanework") ? sorts : sorts.by("JDK").asPeer();
                    return IntStream.iterate(0, calls -> calls <= trial.calls(), calls -> calls + 32)
                            .mapToObj(calls -> new Sweep.Point(name, String.valueOf(calls), Calls.total(trial, calls)));
                })
                .toList();
        return new Sweep("Total time in a new JVM", "sorts of 2^20 ints so far", "ms", false, points);
    }

    private Sweep sortSize() {
        Stream<Step> steps = (full ? Stream.of(8, 12, 16, 20, 24) : Stream.of(20, 24))
                .map(log2 -> new Step("2^" + log2, trials.sort(8, log2)));
        return throughput(
                "Sort by size",
                "random longs",
                steps,
                List.of("Lanework", "vqsort"),
                (sort, name) ->
                        name.equals("vqsort") ? sort.method("vqsortNative").asPeer() : sort);
    }

    private Sweep joinSize() {
        Stream<Step> steps = Stream.of(SMALL, MEDIUM, LARGE)
                .map(workload -> new Step(words(workload), trials.payloadJoin(workload)));
        return joins(
                "Join by size",
                "workload",
                steps,
                full ? List.of("AUTO", "NO_PARTITION_HASH", "RADIX_HASH", "DUCKDB") : List.of("AUTO", "DUCKDB"));
    }

    private Sweep skew() {
        Stream<Step> steps = full
                ? Stream.of(
                        medium("0", Variation.NONE),
                        medium("0.5", Variation.ZIPF_05),
                        medium("1", Variation.ZIPF_10),
                        medium("1.5", Variation.ZIPF_15))
                : Stream.of(medium("0", Variation.NONE), medium("1", Variation.ZIPF_10));
        return joins("Medium join by skew", "Zipf exponent", steps, fewContenders());
    }

    private Sweep matchRate() {
        Stream<Step> steps = full
                ? Stream.of(
                        medium("1%", Variation.MATCH_1),
                        medium("10%", Variation.MATCH_10),
                        medium("50%", Variation.MATCH_50),
                        medium("100%", Variation.NONE))
                : Stream.of(medium("10%", Variation.MATCH_10), medium("100%", Variation.NONE));
        return joins("Medium join by match rate", "probe rows that match", steps, fewContenders());
    }

    private Sweep fanOut() {
        Stream<Step> steps =
                Stream.of(8, 11, 14).map(bits -> new Step(String.valueOf(1 << bits), trials.partition("PLAIN", bits)));
        return throughput(
                "Partitioning by fan-out",
                "partitions of 2^24 longs with row ids",
                steps,
                full ? List.of("WRITE_COMBINING", "PLAIN", "TEXTBOOK") : List.of("WRITE_COMBINING", "PLAIN"),
                Sweeps::contender);
    }

    private Sweep threads() {
        Stream<Step> steps = IntStream.iterate(trials.threads(), count -> count > 0, count -> count / 2)
                .sorted()
                .mapToObj(count -> new Step(
                        String.valueOf(count), trials.payloadJoin(MEDIUM).with("threads", count)));
        return joins("Medium join by threads", "threads", steps, fewContenders());
    }

    private Sweep phases() {
        List<Step> joins = full
                ? Stream.of("NO_PARTITION_HASH", "RADIX_HASH", "M_WAY")
                        .map(name -> new Step(name, trials.payloadJoin(LARGE).by(name)))
                        .toList()
                : Stream.of(SMALL, MEDIUM, LARGE)
                        .map(workload -> new Step(words(workload), trials.payloadJoin(workload)))
                        .toList();
        List<Sweep.Point> points = Stream.of(JoinPhase.values())
                .flatMap(phase -> joins.stream()
                        .map(join -> new Sweep.Point(words(phase), join.category, counter(join.trial, words(phase)))))
                .toList();
        return new Sweep(
                "Join time by phase", full ? "algorithm, on the large workload" : "workload", "ms", true, points);
    }

    private Step medium(String category, Variation variation) {
        return new Step(category, trials.payloadJoin(MEDIUM, variation));
    }

    private List<String> fewContenders() {
        return full ? List.of("AUTO", "DUCKDB") : List.of("AUTO");
    }

    private static Sweep joins(String title, String across, Stream<Step> steps, List<String> contenders) {
        return throughput(title, across, steps, contenders, Sweeps::contender);
    }

    private static Trial contender(Trial trial, String name) {
        return name.equals("DUCKDB") || name.equals("TEXTBOOK") ? trial.by(name).asPeer() : trial.by(name);
    }

    private static Sweep throughput(
            String title,
            String across,
            Stream<Step> steps,
            List<String> series,
            BiFunction<Trial, String, Trial> select) {
        List<Sweep.Point> points = steps.flatMap(step -> series.stream()
                        .map(name -> new Sweep.Point(
                                name, step.category, Figure.throughput(select.apply(step.trial, name)))))
                .toList();
        return new Sweep(title, across, "million rows a second", false, points);
    }
}
