package io.lanework.bench.lab;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One benchmark method with one value for each parameter.
 *
 * @param rows the rows that one call reads
 * @param width null while it is left to the user
 * @param calls the first calls that each new JVM times, 0 to time the steady state, or {@link #LAPS_OF_ONE_CALL}
 * @param sitting trials that differ only in this are each run, at different times
 */
public record Trial(
        String benchmark,
        Map<String, String> parameters,
        long rows,
        @Nullable Width width,
        Launch launch,
        int calls,
        String sitting) {
    /** For a benchmark that starts new JVMs itself, and reports their times as {@link Laps}. */
    public static final int LAPS_OF_ONE_CALL = -1;

    /** Enough for a workload's generator, its columns and the largest scratch memory. */
    private static final long BYTES_PER_ROW = 40;

    public static Trial of(Class<?> type, String method, int log2Rows) {
        return new Trial(type.getName() + "." + method, Map.of(), 1L << log2Rows, null, Launch.USUAL, 0, "")
                .with("log2Rows", log2Rows);
    }

    public Trial with(String parameter, Object value) {
        Map<String, String> changed = new TreeMap<>(parameters);
        changed.put(parameter, value.toString());
        return new Trial(benchmark, changed, rows, width, launch, calls, sitting);
    }

    public Trial by(Object contender) {
        return with("contender", contender);
    }

    /** The same case for another method of the benchmark. */
    public Trial method(String method) {
        return new Trial(
                benchmark.substring(0, benchmark.lastIndexOf('.') + 1) + method,
                parameters,
                rows,
                width,
                launch,
                calls,
                sitting);
    }

    public Trial reading(long count) {
        return new Trial(benchmark, parameters, count, width, launch, calls, sitting);
    }

    public Trial at(Width fixed) {
        return new Trial(benchmark, parameters, rows, fixed, launch, calls, sitting);
    }

    public Trial launched(Launch other) {
        return new Trial(benchmark, parameters, rows, width, other, calls, sitting);
    }

    public Trial calling(int count) {
        return new Trial(benchmark, parameters, rows, width, launch, count, sitting);
    }

    Trial in(String other) {
        return new Trial(benchmark, parameters, rows, width, launch, calls, other);
    }

    /** A peer has all that the CPU offers, whatever Lanework is held to. */
    public Trial asPeer() {
        return at(Width.widest()).launched(Launch.PEER);
    }

    public Trial orAt(Width chosen) {
        return at(Objects.requireNonNullElse(width, chosen));
    }

    long bytesNeeded() {
        return BYTES_PER_ROW * rows;
    }

    /** Only the proportions matter, since the time left is scaled by the time taken so far. */
    double guessedSeconds() {
        double start = calls != 0 ? 25 : launch == Launch.PEER ? 5 : 15;
        return start + rows / (parameters.containsValue("DUCKDB") ? 2e6 : 7e6);
    }

    @Override
    public String toString() {
        return benchmark.replaceFirst(".*\\.(\\w+)Benchmark", "$1")
                + parameters.entrySet().stream().map(Object::toString).collect(Collectors.joining(" ", " ", ""))
                + (width == null ? "" : " vectors=" + width)
                + (launch == Launch.USUAL ? "" : " launch=" + launch);
    }
}
