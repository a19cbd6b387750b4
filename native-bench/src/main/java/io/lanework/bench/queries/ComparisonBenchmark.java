package io.lanework.bench.queries;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Predicates;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Whether each of some random ints or longs is below their middle, beside a loop over an array that sets the bits without a branch. */
@WarmsUp(KernelGroup.PREDICATES)
public class ComparisonBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        PLAIN_LOOP
    }

    @Param
    public Contender contender;

    @Param({"4", "8"})
    public int valueBytes;

    @Param("15")
    public int log2Rows;

    private int[] ints;
    private long[] longs;
    private int constant;
    private long[] bits;
    private Column column;
    private MemorySegment nativeBits;

    @Setup
    public void generate() {
        ints = new SplittableRandom(SEED).ints(1L << log2Rows, 0, 1000).toArray();
        longs = Arrays.stream(ints).asLongStream().toArray();
        constant = 500;
        bits = new long[ints.length / Long.SIZE];
        MemorySegment values = Arena.ofAuto().allocate((long) ints.length * valueBytes, 64);
        column = valueBytes == Integer.BYTES
                ? Column.ofInts(values.copyFrom(MemorySegment.ofArray(ints)))
                : Column.ofLongs(values.copyFrom(MemorySegment.ofArray(longs)));
        nativeBits = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG, bits.length);
    }

    @Benchmark
    public MemorySegment less() {
        return contender == Contender.LANEWORK ? lanework() : plainLoop();
    }

    private MemorySegment lanework() {
        return Predicates.into(SegmentAllocator.slicingAllocator(nativeBits))
                .less(column, constant)
                .values();
    }

    private MemorySegment plainLoop() {
        for (int word = 0; word < bits.length; word++) {
            bits[word] = valueBytes == Integer.BYTES ? wordOfInts(word * Long.SIZE) : wordOfLongs(word * Long.SIZE);
        }
        return MemorySegment.ofArray(bits);
    }

    private long wordOfInts(int first) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            word |= (ints[first + i] < constant ? 1L : 0L) << i;
        }
        return word;
    }

    private long wordOfLongs(int first) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            word |= (longs[first + i] < constant ? 1L : 0L) << i;
        }
        return word;
    }

    @TearDown
    public void verify() {
        check(lanework().mismatch(plainLoop()) < 0, "the bitmap");
    }
}
