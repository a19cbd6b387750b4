package io.lanework.bench.guest;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The longest stretch in which a job does not ask whether it is cancelled. That is the counter {@code longestGapMillis}. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp({KernelGroup.SORTS, KernelGroup.JOINS})
public class CancelBenchmark extends Timed {
    @Param
    public Job job;

    @Param("25")
    public int log2Rows;

    private final Workspace workspace = Workspace.builder().build();
    private Predicate<Workspace> run = _ -> false;

    /** JMH reports the sum over the measured iterations, and each one's own value on its line. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Gaps {
        public double longestGapMillis;
        private long lastPoll;

        boolean poll() {
            long now = System.nanoTime();
            longestGapMillis = Math.max(longestGapMillis, lastPoll == 0 ? 0 : (now - lastPoll) / 1e6);
            lastPoll = now;
            return false;
        }
    }

    @Setup
    public void prepare() {
        run = job.prepare(1 << log2Rows, SEED, Arena.ofAuto());
    }

    @Benchmark
    public void run(Gaps gaps) {
        gaps.lastPoll = 0;
        check(run.test(workspace.cancelledWhen(gaps::poll)), job.name());
        gaps.poll();
    }

    @TearDown
    public void close() {
        workspace.close();
    }
}
