package io.lanework.bench.joins;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.joins.Join;
import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinStatistics;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** What the join benchmarks share: a workspace, memory for the columns, and a checksum that every run must reach. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp(KernelGroup.JOINS)
public abstract class TimedJoin extends Timed {
    /** Caps the larger side. The default leaves every workload whole. */
    @Param("31")
    public int log2Rows;

    @Param("2")
    public int threads;

    /** Whether the workspace keeps its memory from one join to the next. */
    @Param("true")
    public boolean reused;

    final Arena arena = Arena.ofShared();
    final ExecutorService executor = Executors.newCachedThreadPool();
    Workspace workspace = Workspace.temporary();

    /** The checksum, found without Lanework. */
    long expected;

    /** Of the last run, unless that was a peer's. */
    @Nullable
    JoinStatistics statistics;

    @Setup
    public final void open() throws SQLException {
        workspace = newWorkspace().build();
        prepare();
    }

    final Workspace.Builder newWorkspace() {
        return Workspace.builder().parallel(executor, threads);
    }

    abstract void prepare() throws SQLException;

    /** Runs a join, and adds up what {@code consumer} makes of each batch. */
    final long sum(Join join, ToLongFunction<JoinBatch> consumer) {
        LongAdder sum = new LongAdder();
        statistics = join.using(workspace).forEachBatch(batch -> sum.add(consumer.applyAsLong(batch)));
        if (!reused) {
            workspace.trim();
        }
        return sum.sum();
    }

    /** Reads every pair of row ids, in a way that tells if two were mixed up. */
    static long readRowIds(JoinBatch batch) {
        return readRowIds(batch, 0);
    }

    static long readRowIds(JoinBatch batch, int firstLeftRow) {
        long sum = 0;
        for (int i = 0; i < batch.size(); i++) {
            sum += (firstLeftRow + batch.leftRow(i)) ^ batch.rightRow(i);
        }
        return sum;
    }

    final void verify(long checksum) {
        check(checksum == expected, "the checksum of the joined rows");
    }

    void closePeer() throws SQLException {}

    @TearDown
    public final void close() throws SQLException {
        closePeer();
        workspace.close();
        executor.close();
        arena.close();
    }
}
