package io.lanework.bench.suite;

import static io.lanework.bench.joins.Workload.LARGE;
import static io.lanework.bench.lab.Figure.counter;
import static io.lanework.bench.lab.Figure.greatest;
import static io.lanework.bench.lab.Figure.ratio;
import static io.lanework.bench.lab.Figure.time;
import static io.lanework.bench.suite.Target.atMost;
import static io.lanework.bench.suite.Target.reported;

import io.lanework.bench.guest.CancelBenchmark;
import io.lanework.bench.guest.Job;
import io.lanework.bench.guest.PollutionBenchmark;
import io.lanework.bench.joins.SmallJoinBenchmark;
import io.lanework.bench.joins.SpillBenchmark;
import io.lanework.bench.joins.StreamedJoinBenchmark;
import io.lanework.bench.lab.Figure;
import io.lanework.bench.lab.Trial;
import io.lanework.bench.lab.Trials;
import java.util.List;
import java.util.stream.Stream;

/** The targets for life in someone else's JVM: shared profiles and memory. */
record GuestTargets(Trials trials) {
    List<Group> groups() {
        return List.of(
                Group.of(
                        "After heap segments or other column shapes, the worse time over a clean JVM's",
                        Stream.of(Job.values()).map(job -> pollution(job, "HEAP_SEGMENTS", "OTHER_SHAPES"))),
                Group.of(
                        "In a host that uses confined arenas, the time over a clean JVM's",
                        Stream.of(Job.values()).map(job -> pollution(job, "CONFINED_ARENAS"))),
                Group.of("Memory, bytes a row", memory()),
                Group.of("Inside an engine", engines()),
                Group.of("Join of 100 rows, time over a HashMap's", smallJoin(0).on(PageTable.JDK), smallJoin(1000)));
    }

    private Target smallJoin(int idleThreads) {
        Trial join = trials.of(SmallJoinBenchmark.class, "lanework", 7).with("idleThreads", idleThreads);
        return atMost(
                "warm join of 100 rows a side" + (idleThreads == 0 ? "" : ", among " + idleThreads + " idle threads")
                        + "; a HashMap",
                ratio(join, join.method("hashMap").asPeer()),
                3);
    }

    private Target pollution(Job job, String... histories) {
        Trial clean =
                trials.of(PollutionBenchmark.class, "run", 20).with("job", job).with("after", "NOTHING");
        Stream<Figure> polluted = Stream.of(histories).map(history -> time(clean.with("after", history)));
        return atMost(job.name(), greatest(polluted).over(time(clean)), 1.25);
    }

    /** That a warm kernel allocates nothing for its rows is for the tests to show. The heap figures include the code around them. */
    private Stream<Target> memory() {
        Trial sort = trials.sort(8, 24);
        Trial join = trials.payloadJoin(LARGE);
        Trial unpartitioned = join.by("NO_PARTITION_HASH");
        double buildShare = 1 - (double) LARGE.probeRows() / LARGE.rows();
        return Stream.of(
                reported("heap: sort of 2^24 longs", perRow(sort, "gc.alloc.rate.norm")),
                reported("heap: large join", perRow(join, "gc.alloc.rate.norm")),
                atMost("scratch: sort of 2^24 longs", perRow(sort, "peakBytes"), 8),
                atMost(
                        "scratch: large NO_PARTITION_HASH, by build rows",
                        perRow(unpartitioned, "peakBytes").over(Figure.constant(buildShare)),
                        48),
                atMost("scratch: large RADIX_HASH", perRow(join.by("RADIX_HASH"), "peakBytes"), 32),
                atMost("scratch: large M_WAY", perRow(join.by("M_WAY"), "peakBytes"), 32));
    }

    private static Figure perRow(Trial trial, String bytes) {
        return counter(trial, bytes).over(Figure.constant((double) trial.rows()));
    }

    private Stream<Target> engines() {
        Stream<Target> streamed = Stream.of(14, 20, 24).map(log2 -> {
            long probeRows = 1L << Math.max(25, log2 + 2);
            Trial trial = trials.join(StreamedJoinBenchmark.class, "streamed", probeRows, probeRows + (1L << log2))
                    .with("log2BuildRows", log2)
                    .with("batchRows", 1024);
            return atMost(
                    "JoinTable of 2^" + log2 + " rows, in batches of 1,024: time over that of whole columns",
                    ratio(trial, trial.method("whole")),
                    1.2);
        });
        Trial spilled = trials.join(SpillBenchmark.class, "join", LARGE.probeRows(), LARGE.rows())
                .with("limited", true);
        Stream<Figure> gaps = Stream.of(Job.SORT, Job.RADIX_HASH)
                .map(job ->
                        Figure.peak(trials.of(CancelBenchmark.class, "run", 25).with("job", job), "longestGapMillis"));
        return Stream.concat(
                streamed,
                Stream.of(
                        reported(
                                "large join that spills, in a tenth of its size: time over that in memory",
                                ratio(spilled, spilled.with("limited", false))),
                        reported(
                                "sort or join of 2^25 rows: the longest ms without a look at the cancel flag",
                                greatest(gaps))));
    }
}
