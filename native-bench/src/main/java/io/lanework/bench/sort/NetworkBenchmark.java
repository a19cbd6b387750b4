package io.lanework.bench.sort;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.KernelGroup;
import io.lanework.sort.Entries;
import io.lanework.sort.SortingNetwork;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Sorts of many small blocks of ints, beside {@code Arrays.sort} on each. Both first copy the keys. */
@WarmsUp(KernelGroup.MERGES)
public class NetworkBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        JDK
    }

    @Param
    public Contender contender;

    @Param({"8", "64"})
    public int size;

    @Param("16")
    public int log2Rows;

    private int[] original;
    private int[] keys;
    private MemorySegment nativeKeys;

    @Setup
    public void generate() {
        original = new SplittableRandom(SEED).ints(1L << log2Rows).toArray();
        keys = new int[original.length];
        nativeKeys = Arena.ofAuto().allocate(4L * keys.length, 64);
    }

    @Benchmark
    public void sort() {
        if (contender == Contender.LANEWORK) {
            nativeKeys.copyFrom(MemorySegment.ofArray(original));
            SortingNetwork.ofSize(size).sortBlocks(Entries.ofInts(nativeKeys));
        } else {
            System.arraycopy(original, 0, keys, 0, keys.length);
            for (int first = 0; first < keys.length; first += size) {
                Arrays.sort(keys, first, first + size);
            }
        }
    }

    @TearDown
    public void verify() {
        int[] found = contender == Contender.LANEWORK ? nativeKeys.toArray(JAVA_INT) : keys;
        for (int first = 0; first < keys.length; first += size) {
            int[] block = Arrays.stream(original, first, first + size).sorted().toArray();
            check(Arrays.equals(found, first, first + size, block, 0, size), "a block");
        }
    }
}
