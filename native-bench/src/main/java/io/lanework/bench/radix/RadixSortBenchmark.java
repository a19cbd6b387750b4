package io.lanework.bench.radix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.radix.RadixSorts;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A stable sort of random long keys with their row ids, beside fastutil's, which delivers the row ids alone. */
@WarmsUp(KernelGroup.PARTITIONING)
public class RadixSortBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        FASTUTIL
    }

    @Param
    public Contender contender;

    @Param({"20", "64"})
    public int keyBits;

    @Param({"20", "24"})
    public int log2Rows;

    private long[] keys;
    private int[] rows;
    private Column column;
    private MemorySegment nativeKeys;
    private MemorySegment nativeRows;
    private Workspace workspace;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED)
                .longs(1L << log2Rows)
                .map(key -> key >>> (Long.SIZE - keyBits))
                .toArray();
        rows = new int[keys.length];
        column = Column.ofLongs(Arena.ofAuto().allocateFrom(JAVA_LONG, keys));
        nativeKeys = Arena.ofAuto().allocate(8L * keys.length, 64);
        nativeRows = Arena.ofAuto().allocate(4L * keys.length, 64);
        workspace = Workspace.builder().build();
    }

    @Benchmark
    public void sort() {
        if (contender == Contender.LANEWORK) {
            RadixSorts.sortWithRows(column, nativeKeys, nativeRows, workspace);
        } else {
            Arrays.setAll(rows, row -> row);
            LongArrays.radixSortIndirect(rows, keys, true);
        }
    }

    @TearDown
    public void verify() {
        workspace.close();
        int[] order = contender == Contender.LANEWORK ? nativeRows.toArray(JAVA_INT) : rows;
        for (int i = 1; i < order.length; i++) {
            int comparison = Long.compare(keys[order[i - 1]], keys[order[i]]);
            check(comparison < 0 || (comparison == 0 && order[i - 1] < order[i]), "order");
        }
    }
}
