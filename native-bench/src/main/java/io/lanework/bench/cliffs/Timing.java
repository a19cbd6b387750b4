package io.lanework.bench.cliffs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The median time of a call, and the size of its job. */
record Timing(double nanos, long rows) {
    private static final long SHORT_NANOS = 5_000_000;
    /**
     * Times some calls, which take turns so that they share the machine's noise, and checks each answer. The first third of the rounds is
     * left out.
     *
     * @param leastNanos more rounds follow until this time has passed, since short calls are still being compiled after a few
     */
    static <K> Map<K, Timing> inTurn(Map<K, Work.Call> calls, int leastRounds, long leastNanos) {
        Map<K, List<Long>> nanos = new LinkedHashMap<>();
        long begin = System.nanoTime();
        for (int round = 0; round < leastRounds || System.nanoTime() - begin < leastNanos; round++) {
            calls.forEach((name, call) ->
                    nanos.computeIfAbsent(name, _ -> new ArrayList<>()).add(timeWarm(name, call)));
        }
        Map<K, Timing> timings = new LinkedHashMap<>();
        nanos.forEach((name, all) -> {
            List<Long> late = all.stream().skip(all.size() / 3).sorted().toList();
            timings.put(
                    name,
                    new Timing(
                            late.get(late.size() / 2),
                            Objects.requireNonNull(calls.get(name)).rows()));
        });
        return timings;
    }

    /** A short call is run again, since its time depends on whether the call before it has left the same input in the cache. */
    static long timeWarm(Object name, Work.Call call) {
        long nanos = time(name, call);
        return nanos < SHORT_NANOS ? time(name, call) : nanos;
    }

    private static long time(Object name, Work.Call call) {
        long start = System.nanoTime();
        call.check(name);
        return System.nanoTime() - start;
    }

    /** A job with more rows than another may take that much longer. One with fewer gets no credit. */
    double over(Timing plain) {
        return nanos / plain.nanos / Math.max(1, (double) rows / plain.rows);
    }
}
