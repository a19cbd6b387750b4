package io.lanework.bench.sort;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Stable argsort of columns on the heap, beside fastutil's stable sorts. */
@Warmup(iterations = 5, time = 1)
@WarmsUp(KernelGroup.SORTS)
public class ArgsortBenchmark extends Timed {
    public enum Keys {
        /** Random longs. */
        LONGS,
        /** One of 1,000 longs, then a random long. */
        TWO_COLUMNS,
        /** Random numbers in base 36, behind one of four prefixes of about ten bytes. */
        STRINGS
    }

    @Param
    public Keys keys;

    @Param("20")
    public int log2Rows;

    private long[] groups;
    private long[] longs;
    private IntComparator comparator;
    private OrderBy orderBy;
    private Workspace workspace;
    private int[] rows;

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        rows = new int[1 << log2Rows];
        groups = random.longs(rows.length, 0, 1000).toArray();
        longs = random.longs(rows.length).toArray();
        workspace = Workspace.builder().build();
        IntComparator byLong = (a, b) -> Long.compare(longs[a], longs[b]);
        comparator = byLong;
        orderBy = OrderBy.of(Column.of(longs));
        if (keys == Keys.TWO_COLUMNS) {
            orderBy = OrderBy.of(Column.of(groups)).then(Column.of(longs));
            comparator = (a, b) -> groups[a] != groups[b] ? Long.compare(groups[a], groups[b]) : byLong.compare(a, b);
        } else if (keys == Keys.STRINGS) {
            String[] prefixes = {"customer#", "supplier#", "part/large/", "part/small/"};
            String[] strings = new String[rows.length];
            Arrays.setAll(strings, row -> prefixes[(int) groups[row] % 4] + Long.toUnsignedString(longs[row], 36));
            byte[][] bytes =
                    Arrays.stream(strings).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
            orderBy = OrderBy.of(Column.of(strings));
            comparator = (a, b) -> Arrays.compareUnsigned(bytes[a], bytes[b]);
        }
    }

    @Benchmark
    public void lanework() {
        Sorts.argsort(orderBy, MemorySegment.ofArray(rows), workspace);
    }

    @Benchmark
    public void fastutil() {
        Arrays.setAll(rows, row -> row);
        switch (keys) {
            case LONGS -> LongArrays.radixSortIndirect(rows, longs, true);
            case TWO_COLUMNS -> LongArrays.radixSortIndirect(rows, groups, longs, true);
            case STRINGS -> IntArrays.stableSort(rows, comparator);
        }
    }

    @TearDown
    public void verify() {
        workspace.close();
        int[] expected = IntStream.range(0, rows.length)
                .boxed()
                .sorted(comparator)
                .mapToInt(row -> row)
                .toArray();
        check(Arrays.equals(rows, expected), "row ids");
    }
}
