package io.lanework.bench.joins;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.joins.Join;
import io.lanework.joins.JoinResult;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The fixed cost of a join: 100 rows a side, from describing it to closing its result, beside a {@link HashMap}. */
@WarmsUp(KernelGroup.JOINS)
public class SmallJoinBenchmark extends Timed {
    private static final int ROWS = 100;

    /** Threads of the host that only wait. Closing a shared arena would have to stop each. */
    @Param({"0", "1000"})
    public int idleThreads;

    private final long[] left = new long[ROWS];
    private final long[] right = new long[ROWS];
    private final Workspace workspace = Workspace.builder().build();
    private final Semaphore finished = new Semaphore(0);

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        Arrays.setAll(right, _ -> random.nextLong());
        Arrays.setAll(left, _ -> right[random.nextInt(ROWS)]);
        for (int i = 0; i < idleThreads; i++) {
            Thread.ofPlatform().daemon().start(finished::acquireUninterruptibly);
        }
    }

    @Benchmark
    public long lanework() {
        long checksum = 0;
        try (JoinResult result =
                Join.on(Column.of(left), Column.of(right)).using(workspace).run()) {
            for (long pair = 0; pair < result.size(); pair++) {
                checksum += (long) result.leftRow(pair) * result.rightRow(pair);
            }
        }
        return checksum;
    }

    /** It knows that the build keys are unique, and stores no result. */
    @Benchmark
    public long hashMap() {
        Map<Long, Integer> rows = HashMap.newHashMap(ROWS);
        for (int row = 0; row < ROWS; row++) {
            rows.put(right[row], row);
        }
        long checksum = 0;
        for (int row = 0; row < ROWS; row++) {
            Integer partner = rows.get(left[row]);
            if (partner != null) {
                checksum += (long) row * partner;
            }
        }
        return checksum;
    }

    @TearDown
    public void verify() {
        check(lanework() == hashMap(), "the pairs");
        finished.release(idleThreads);
        workspace.close();
    }
}
