package io.lanework.bench.cliffs;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.bench.lab.Laps;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Runs the cells of one {@link Axis} in turn, for a filter, a grouping, a join and a sort. The profiler {@link Laps} reports the time of each. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@WarmsUp({KernelGroup.PREDICATES, KernelGroup.JOINS, KernelGroup.AGGREGATES, KernelGroup.SORTS, KernelGroup.ARITHMETIC})
public class CellBenchmark extends Timed {
    @Param({"ENCODING", "ARROW", "BATCHES"})
    public String axis;

    @Param("20")
    public int log2Rows;

    @Param("2")
    public int threads;

    private final ExecutorService executor = Executors.newCachedThreadPool();
    private Samples samples;
    private List<Cell> cells;

    @Setup
    public void generate() {
        samples = new Samples(
                1 << log2Rows, Workspace.builder().parallel(executor, threads).build());
        cells = Stream.of(
                        TimedOperator.EQUAL,
                        TimedOperator.GROUP_BY,
                        TimedOperator.JOIN,
                        TimedOperator.JOIN_IN_BATCHES,
                        TimedOperator.TABLE_SORT)
                .flatMap(operator -> Axis.valueOf(axis).cells(operator, samples).stream())
                .toList();
    }

    /** Each call checks its answer. */
    @Benchmark
    public void round() {
        for (Cell cell : cells) {
            long nanos = Timing.timeWarm(cell, cell.call());
            Laps.record(cell.toString(), System.nanoTime() - nanos);
        }
    }

    @TearDown
    public void close() {
        samples.close();
        samples.workspace.close();
        executor.close();
    }
}
