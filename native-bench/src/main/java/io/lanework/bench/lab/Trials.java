package io.lanework.bench.lab;

import io.lanework.bench.guest.FirstJoinsBenchmark;
import io.lanework.bench.guest.FirstSortsBenchmark;
import io.lanework.bench.joins.PayloadJoinBenchmark;
import io.lanework.bench.joins.RowIdJoinBenchmark;
import io.lanework.bench.joins.Variation;
import io.lanework.bench.joins.Workload;
import io.lanework.bench.radix.PartitionBenchmark;
import io.lanework.bench.sort.SortBenchmark;

/** Makes the common trials, for the threads and the largest size that the user chose. */
public record Trials(int threads, int mostLog2Rows) {
    public Trial of(Class<?> benchmark, String method, int log2Rows) {
        return Trial.of(benchmark, method, Math.min(log2Rows, mostLog2Rows));
    }

    /** Lanework's sort of random keys in native memory, on one thread. */
    public Trial sort(int keyBytes, int log2Rows) {
        return of(SortBenchmark.class, "laneworkNative", log2Rows)
                .with("keyBytes", keyBytes)
                .with("shape", "RANDOM");
    }

    /** The first 256 sorts of 2^20 keys in a new JVM. */
    public Trial firstSorts(int keyBytes, String contender) {
        return of(FirstSortsBenchmark.class, "sort", 20)
                .with("keyBytes", keyBytes)
                .by(contender)
                .calling(256);
    }

    /** The first 32 joins of 2^18 with 2^22 rows in a new JVM. */
    public Trial firstJoins(String contender) {
        return of(FirstJoinsBenchmark.class, "join", 22).by(contender).calling(32);
    }

    public Trial partition(String contender, int bits) {
        return of(PartitionBenchmark.class, "partition", 24).by(contender).with("bits", bits);
    }

    /** A join benchmark, whose whole input has so many rows on its larger side and in all. */
    public Trial join(Class<?> benchmark, String method, long largerSide, long rows) {
        double scale = Math.min(1, Math.pow(2, mostLog2Rows) / largerSide);
        return of(benchmark, method, 31).with("threads", threads).reading(Math.round(scale * rows));
    }

    public Trial payloadJoin(Workload workload, Variation variation) {
        return join(PayloadJoinBenchmark.class, workload).with("variation", variation);
    }

    public Trial payloadJoin(Workload workload) {
        return payloadJoin(workload, Variation.NONE);
    }

    public Trial rowIdJoin(Workload workload) {
        return join(RowIdJoinBenchmark.class, workload);
    }

    private Trial join(Class<?> benchmark, Workload workload) {
        return join(benchmark, "join", workload.probeRows(), workload.rows())
                .with("workload", workload)
                .by("AUTO");
    }
}
