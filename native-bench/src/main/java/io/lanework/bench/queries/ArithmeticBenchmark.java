package io.lanework.bench.queries;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Selections;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** The sum or the product of two columns of ints or longs, beside a loop over arrays that checks for overflow too. */
@WarmsUp(KernelGroup.ARITHMETIC)
public class ArithmeticBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        PLAIN_LOOP
    }

    public enum Operator {
        ADD,
        MULTIPLY
    }

    @Param
    public Contender contender;

    @Param
    public Operator operator;

    @Param({"4", "8"})
    public int valueBytes;

    @Param("15")
    public int log2Rows;

    /** The two operands, and the result. */
    private final int[][] ints = new int[3][];

    private final long[][] longs = new long[3][];
    private final Column[] columns = new Column[3];

    @Setup
    public void generate() {
        SplittableRandom random = new SplittableRandom(SEED);
        for (int i = 0; i < columns.length; i++) {
            ints[i] = random.ints(1L << log2Rows, -40_000, 40_000).toArray();
            longs[i] = Arrays.stream(ints[i]).asLongStream().toArray();
            columns[i] = Selections.concat(
                    List.of(valueBytes == Integer.BYTES ? Column.of(ints[i]) : Column.of(longs[i])), Arena.ofAuto());
        }
    }

    @Benchmark
    public MemorySegment compute() {
        return contender == Contender.LANEWORK ? lanework() : plainLoop();
    }

    private MemorySegment lanework() {
        Arithmetic math = Arithmetic.into(SegmentAllocator.slicingAllocator(columns[2].values()));
        return (operator == Operator.ADD ? math.add(columns[0], columns[1]) : math.multiply(columns[0], columns[1]))
                .values();
    }

    private MemorySegment plainLoop() {
        boolean adds = operator == Operator.ADD;
        return valueBytes == Integer.BYTES
                ? loop(adds, ints[0], ints[1], ints[2])
                : loop(adds, longs[0], longs[1], longs[2]);
    }

    private static MemorySegment loop(boolean adds, int[] a, int[] b, int[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = adds ? Math.addExact(a[i], b[i]) : Math.multiplyExact(a[i], b[i]);
        }
        return MemorySegment.ofArray(out);
    }

    private static MemorySegment loop(boolean adds, long[] a, long[] b, long[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = adds ? Math.addExact(a[i], b[i]) : Math.multiplyExact(a[i], b[i]);
        }
        return MemorySegment.ofArray(out);
    }

    @TearDown
    public void verify() {
        check(lanework().mismatch(plainLoop()) < 0, "the column");
    }
}
