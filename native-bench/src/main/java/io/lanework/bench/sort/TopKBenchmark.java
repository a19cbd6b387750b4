package io.lanework.bench.sort;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The rows of the least random longs, beside a binary heap behind a test against its worst key, and beside the full argsort. */
@WarmsUp(KernelGroup.SORTS)
public class TopKBenchmark extends Timed {
    /** At most the number of rows. */
    @Param("100")
    public int k;

    @Param("24")
    public int log2Rows;

    private long[] keys;
    private int[] rows;
    private Workspace workspace;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED).longs(1L << log2Rows).toArray();
        rows = new int[keys.length];
        k = Math.min(k, keys.length);
        workspace = Workspace.builder().build();
    }

    @Benchmark
    public void lanework() {
        Sorts.topK(OrderBy.of(Column.of(keys)), k, MemorySegment.ofArray(rows), workspace);
    }

    @Benchmark
    public void argsort() {
        Sorts.argsort(OrderBy.of(Column.of(keys)), MemorySegment.ofArray(rows), workspace);
    }

    @Benchmark
    public void heap() {
        IntHeapPriorityQueue worstFirst =
                new IntHeapPriorityQueue(k, (a, b) -> keys[a] != keys[b] ? Long.compare(keys[b], keys[a]) : b - a);
        for (int row = 0; row < k; row++) {
            worstFirst.enqueue(row);
        }
        for (int row = k; (row = nextBelow(keys[worstFirst.firstInt()], row)) < keys.length; row++) {
            worstFirst.dequeueInt();
            worstFirst.enqueue(row);
        }
        for (int i = k - 1; i >= 0; i--) {
            rows[i] = worstFirst.dequeueInt();
        }
    }

    private int nextBelow(long worst, int from) {
        for (int row = from; row < keys.length; row++) {
            if (keys[row] < worst) {
                return row;
            }
        }
        return keys.length;
    }

    @TearDown
    public void verify() {
        workspace.close();
        long[] top = Arrays.stream(rows, 0, k).mapToLong(row -> keys[row]).toArray();
        check(Arrays.equals(top, Arrays.stream(keys).sorted().limit(k).toArray()), "row ids");
    }
}
