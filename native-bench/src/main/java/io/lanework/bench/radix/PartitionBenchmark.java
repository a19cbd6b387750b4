package io.lanework.bench.radix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.radix.Partitioner;
import io.lanework.radix.Scatter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Random long keys with their row ids, by each way of scattering, beside the textbook's two loops over arrays. */
@WarmsUp(KernelGroup.PARTITIONING)
public class PartitionBenchmark extends Timed {
    public enum Contender {
        PLAIN,
        WRITE_COMBINING,
        /** Always on one thread and in one pass. */
        TEXTBOOK
    }

    @Param
    public Contender contender;

    @Param({"8", "11", "14"})
    public int bits;

    @Param("1")
    public int passes;

    @Param("1")
    public int threads;

    @Param("24")
    public int log2Rows;

    private long[] keys;
    private long[] outKeys;
    private int[] outRows;
    private Column column;
    private MemorySegment nativeKeys;
    private MemorySegment nativeRows;
    private ExecutorService executor;
    private Workspace workspace;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED).longs(1L << log2Rows).toArray();
        outKeys = new long[keys.length];
        outRows = new int[keys.length];
        column = Column.ofLongs(Arena.ofAuto().allocateFrom(JAVA_LONG, keys));
        nativeKeys = Arena.ofAuto().allocate(8L * keys.length, 64);
        nativeRows = Arena.ofAuto().allocate(4L * keys.length, 64);
        executor = Executors.newCachedThreadPool();
        workspace = Workspace.builder().parallel(executor, threads).build();
    }

    @Benchmark
    public int[] partition() {
        return contender == Contender.TEXTBOOK
                ? partitionInTwoLoops()
                : Partitioner.byBits(0, bits)
                        .passes(passes)
                        .scatter(Scatter.valueOf(contender.name()))
                        .using(workspace)
                        .partitionWithRows(column, nativeKeys, nativeRows);
    }

    private int[] partitionInTwoLoops() {
        int[] cursors = new int[1 << bits];
        for (long key : keys) {
            cursors[(int) key & (cursors.length - 1)]++;
        }
        for (int partition = 0, start = 0; partition < cursors.length; partition++) {
            int count = cursors[partition];
            cursors[partition] = start;
            start += count;
        }
        for (int row = 0; row < keys.length; row++) {
            long key = keys[row];
            int at = cursors[(int) key & (cursors.length - 1)]++;
            outKeys[at] = key;
            outRows[at] = row;
        }
        return cursors;
    }

    @TearDown
    public void verify() {
        contender = contender == Contender.TEXTBOOK ? Contender.PLAIN : Contender.TEXTBOOK;
        partition();
        workspace.close();
        executor.close();
        check(Arrays.equals(outKeys, nativeKeys.toArray(JAVA_LONG)), "keys");
        check(Arrays.equals(outRows, nativeRows.toArray(JAVA_INT)), "rows");
    }
}
