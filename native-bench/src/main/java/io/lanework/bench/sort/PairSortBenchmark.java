package io.lanework.bench.sort;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Stable argsort of random longs, beside vqsort on pairs of key and row id. That has to pack and unpack them, but not to be stable. */
@WarmsUp(KernelGroup.SORTS)
public class PairSortBenchmark extends Timed {
    @Param({"20", "24"})
    public int log2Rows;

    private long[] keys;
    private int[] rows;
    private MemorySegment pairs;
    private Workspace workspace;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED).longs(1L << log2Rows).toArray();
        rows = new int[keys.length];
        pairs = Arena.ofAuto().allocate(2L * Long.BYTES * keys.length, 64);
        workspace = Workspace.builder().build();
    }

    @Benchmark
    public void lanework() {
        Sorts.argsort(OrderBy.of(Column.of(keys)), MemorySegment.ofArray(rows), workspace);
    }

    @Benchmark
    public void vqsort() {
        for (int row = 0; row < keys.length; row++) {
            pairs.setAtIndex(JAVA_LONG, 2L * row, row);
            pairs.setAtIndex(JAVA_LONG, 2L * row + 1, keys[row] ^ Long.MIN_VALUE);
        }
        Highway.sortPairs(pairs);
        for (int i = 0; i < rows.length; i++) {
            rows[i] = (int) pairs.getAtIndex(JAVA_LONG, 2L * i);
        }
    }

    @TearDown
    public void verify() {
        workspace.close();
        long[] inOrder = Arrays.stream(rows).mapToLong(row -> keys[row]).toArray();
        check(Arrays.equals(inOrder, Arrays.stream(keys).sorted().toArray()), "row ids");
    }
}
