package io.lanework.bench.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Bounds;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Take, filter, bitmap to row ids, and bounds of a long column, each beside a plain loop over arrays. */
@WarmsUp(KernelGroup.COLUMNS)
public class SelectionBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        PLAIN_LOOP
    }

    public enum Job {
        TAKE,
        FILTER,
        TO_ROWS,
        BOUNDS
    }

    @Param
    public Contender contender;

    @Param
    public Job job;

    /** The share of the bitmap's bits that are set, at random. */
    @Param("50")
    public int percent;

    @Param({"16", "24"})
    public int log2Rows;

    private long[] values;
    private int[] rows;
    private long[] bitmap;
    private long[] outValues;
    private int[] outRows;
    private Column column;
    private MemorySegment nativeRows;
    private MemorySegment nativeBitmap;
    private MemorySegment nativeOut;
    private Workspace workspace;

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        int count = 1 << log2Rows;
        values = random.longs(count).toArray();
        rows = random.ints(count, 0, count).toArray();
        bitmap = new long[count / Long.SIZE];
        for (int row = 0; row < count; row++) {
            bitmap[row / Long.SIZE] |= random.nextInt(100) < percent ? 1L << row : 0;
        }
        outValues = new long[count];
        outRows = new int[count];
        column = Column.ofLongs(Arena.ofAuto().allocate(8L * count, 64).copyFrom(MemorySegment.ofArray(values)));
        nativeRows = Arena.ofAuto().allocateFrom(JAVA_INT, rows);
        nativeBitmap = Arena.ofAuto().allocateFrom(JAVA_LONG, bitmap);
        nativeOut = Arena.ofAuto().allocate(8L * count, 64);
        workspace = Workspace.builder().build();
    }

    @Benchmark
    public MemorySegment select() {
        return contender == Contender.LANEWORK ? lanework() : plainLoop();
    }

    private MemorySegment lanework() {
        SegmentAllocator allocator = SegmentAllocator.slicingAllocator(nativeOut);
        return switch (job) {
            case TAKE ->
                Selections.take(column, nativeRows, allocator, workspace).values();
            case FILTER ->
                Selections.filter(column, nativeBitmap, 0, allocator, workspace).values();
            case TO_ROWS ->
                nativeOut.asSlice(0, 4L * Selections.toRows(nativeBitmap, 0, rows.length, nativeOut, workspace));
            case BOUNDS -> {
                Bounds bounds = Bounds.of(column, workspace).orElseThrow();
                yield MemorySegment.ofArray(
                        new long[] {bounds.min().longValue(), bounds.max().longValue()});
            }
        };
    }

    private MemorySegment plainLoop() {
        return switch (job) {
            case TAKE -> take();
            case FILTER -> filter();
            case TO_ROWS -> toRows();
            case BOUNDS -> bounds();
        };
    }

    private MemorySegment take() {
        for (int i = 0; i < rows.length; i++) {
            outValues[i] = values[rows[i]];
        }
        return MemorySegment.ofArray(outValues);
    }

    private MemorySegment filter() {
        int kept = 0;
        for (int i = 0; i < bitmap.length; i++) {
            for (long word = bitmap[i]; word != 0; word &= word - 1) {
                outValues[kept++] = values[i * Long.SIZE + Long.numberOfTrailingZeros(word)];
            }
        }
        return MemorySegment.ofArray(outValues).asSlice(0, 8L * kept);
    }

    private MemorySegment toRows() {
        int kept = 0;
        for (int i = 0; i < bitmap.length; i++) {
            for (long word = bitmap[i]; word != 0; word &= word - 1) {
                outRows[kept++] = i * Long.SIZE + Long.numberOfTrailingZeros(word);
            }
        }
        return MemorySegment.ofArray(outRows).asSlice(0, 4L * kept);
    }

    private MemorySegment bounds() {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (long value : values) {
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        return MemorySegment.ofArray(new long[] {min, max});
    }

    @TearDown
    public void verify() {
        check(lanework().mismatch(plainLoop()) < 0, job.name());
        workspace.close();
    }
}
