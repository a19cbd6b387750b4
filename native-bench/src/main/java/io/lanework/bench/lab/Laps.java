package io.lanework.bench.lab;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Lets a benchmark time the parts of its call. Each part's mean milliseconds become a counter of that name. */
public final class Laps implements InternalProfiler {
    private static final Map<String, DoubleSummaryStatistics> MILLIS = new ConcurrentHashMap<>();

    public static void record(String name, long start) {
        add(name, (System.nanoTime() - start) / 1e6);
    }

    /** Notes a part that was timed elsewhere. */
    public static void add(String name, double millis) {
        MILLIS.computeIfAbsent(name, _ -> new DoubleSummaryStatistics()).accept(millis);
    }

    @Override
    public String getDescription() {
        return "The time of each part of a call";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        MILLIS.clear();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return MILLIS.entrySet().stream()
                .map(part -> new ScalarResult(part.getKey(), part.getValue().getAverage(), "ms", AggregationPolicy.AVG))
                .toList();
    }
}
