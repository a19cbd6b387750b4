package io.lanework.bench.sort;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Entries;
import io.lanework.sort.Merges;
import io.lanework.sort.SortOrder;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A merge of runs of random longs, bare or with row ids, beside a scalar loser tree. */
@WarmsUp(KernelGroup.MERGES)
public class MergeBenchmark extends Timed {
    public enum Contender {
        LANEWORK,
        LOSER_TREE
    }

    @Param
    public Contender contender;

    @Param({"2", "64"})
    public int runCount;

    @Param({"false", "true"})
    public boolean payloads;

    @Param("22")
    public int log2Rows;

    private long[] keys;
    private long[] merged;
    private int[] rows;
    private int[] mergedRows;
    private List<Entries> runs;
    private MemorySegment nativeMerged;
    private MemorySegment nativeMergedRows;
    private Entries out;
    private Workspace workspace;

    @Setup
    public void generate() {
        keys = new SplittableRandom(SEED).longs(1L << log2Rows).toArray();
        int length = keys.length / runCount;
        for (int first = 0; first < keys.length; first += length) {
            Arrays.sort(keys, first, first + length);
        }
        merged = new long[keys.length];
        rows = IntStream.range(0, payloads ? keys.length : 0).toArray();
        mergedRows = new int[rows.length];
        Entries all = entries(copy(MemorySegment.ofArray(keys)), copy(MemorySegment.ofArray(rows)));
        runs = IntStream.range(0, runCount)
                .mapToObj(run -> all.slice((long) run * length, length))
                .toList();
        nativeMerged = copy(MemorySegment.ofArray(merged));
        nativeMergedRows = copy(MemorySegment.ofArray(mergedRows));
        out = entries(nativeMerged, nativeMergedRows);
        workspace = Workspace.builder().build();
    }

    private static MemorySegment copy(MemorySegment array) {
        return Arena.ofAuto().allocate(array.byteSize(), 64).copyFrom(array);
    }

    private Entries entries(MemorySegment longs, MemorySegment ints) {
        return payloads ? Entries.ofLongs(longs).withIntPayloads(ints) : Entries.ofLongs(longs);
    }

    @Benchmark
    public void merge() {
        switch (contender) {
            case LANEWORK -> Merges.merge(runs, SortOrder.ASCENDING, out, workspace);
            case LOSER_TREE -> LoserTree.merge(keys, runCount, merged, rows, mergedRows);
        }
    }

    @TearDown
    public void verify() {
        workspace.close();
        long[] found = contender == Contender.LANEWORK ? nativeMerged.toArray(JAVA_LONG) : merged;
        int[] foundRows = contender == Contender.LANEWORK ? nativeMergedRows.toArray(JAVA_INT) : mergedRows;
        check(Arrays.equals(found, Arrays.stream(keys).sorted().toArray()), "merged keys");
        check(IntStream.range(0, rows.length).allMatch(i -> keys[foundRows[i]] == found[i]), "payloads");
    }
}
