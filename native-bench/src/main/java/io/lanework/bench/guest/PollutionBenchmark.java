package io.lanework.bench.guest;

import io.lanework.bench.Timed;
import io.lanework.bench.WarmsUp;
import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinKind;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Jobs on one thread, after other code has left its type profiles in the JVM. */
@WarmsUp({KernelGroup.SORTS, KernelGroup.JOINS})
public class PollutionBenchmark extends Timed {
    public enum History {
        NOTHING,

        /** Scalar and vector access to every kind of heap segment. */
        HEAP_SEGMENTS,

        /** Lanework's own sorts and joins of other types, with nulls, on the heap. */
        OTHER_SHAPES,

        /** Loops over confined segments, and the job's own input in a confined arena. */
        CONFINED_ARENAS
    }

    @Param
    public Job job;

    @Param
    public History after;

    @Param("20")
    public int log2Rows;

    private final Workspace workspace = Workspace.builder().build();
    private Predicate<Workspace> run = _ -> false;

    @Setup
    public void prepare() {
        switch (after) {
            case NOTHING -> {}
            case HEAP_SEGMENTS -> useHeapSegments(1 << log2Rows);
            case OTHER_SHAPES -> useOtherShapes(1 << (log2Rows - 6));
            case CONFINED_ARENAS -> useConfinedArenas(1 << (log2Rows - 6));
        }
        run = job.prepare(1 << log2Rows, SEED, after == History.CONFINED_ARENAS ? Arena.ofConfined() : Arena.ofAuto());
    }

    private static void useConfinedArenas(int turns) {
        for (int turn = 0; turn < turns; turn++) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment values = arena.allocate(ValueLayout.JAVA_LONG, 1024);
                for (int i = 0; i < 1024; i++) {
                    values.setAtIndex(ValueLayout.JAVA_LONG, i, turn);
                }
            }
        }
    }

    private static void useHeapSegments(int turns) {
        List<MemorySegment> segments = List.of(
                MemorySegment.ofArray(new byte[256]),
                MemorySegment.ofArray(new int[64]),
                MemorySegment.ofArray(new long[32]),
                Arena.ofAuto().allocate(256));
        for (int turn = 0; turn < turns; turn++) {
            MemorySegment segment = segments.get(turn % segments.size());
            segment.set(ValueLayout.JAVA_LONG_UNALIGNED, 8, segment.get(ValueLayout.JAVA_INT_UNALIGNED, 0));
            segment.set(ValueLayout.JAVA_INT_UNALIGNED, 0, (int) segment.get(ValueLayout.JAVA_LONG_UNALIGNED, 16));
            VectorSpecies<Integer> ints = turn % 3 == 0 ? IntVector.SPECIES_128 : IntVector.SPECIES_PREFERRED;
            IntVector.fromMemorySegment(ints, segment, 0, ByteOrder.nativeOrder())
                    .add(turn)
                    .intoMemorySegment(segment, 0, ByteOrder.nativeOrder());
            LongVector.fromMemorySegment(ints.withLanes(long.class), segment, 0, ByteOrder.nativeOrder())
                    .add(turn)
                    .intoMemorySegment(segment, 0, ByteOrder.nativeOrder());
        }
    }

    private static void useOtherShapes(int rows) {
        SplittableRandom random = new SplittableRandom(SEED);
        MemorySegment validity = MemorySegment.ofArray(random.longs(rows).toArray());
        List<Column> columns = List.of(
                Column.of(random.ints(rows, 0, rows).toArray()),
                Column.of(random.longs(rows).toArray()).withValidity(validity, 3),
                Column.of(random.doubles(rows).toArray()),
                Column.of(random.ints(rows, 0, rows).mapToObj(Integer::toString).toArray(String[]::new)));
        for (int turn = 0; turn < 2; turn++) {
            for (Column column : columns) {
                check(Sorts.argsort(column).length == rows, "the rows of an argsort");
                for (JoinAlgorithm algorithm : JoinAlgorithm.values()) {
                    for (JoinKind kind : List.of(JoinKind.INNER, JoinKind.FULL, JoinKind.LEFT_SEMI)) {
                        Join.on(column, column).kind(kind).algorithm(algorithm).forEachBatch(_ -> {});
                    }
                }
            }
        }
    }

    @Benchmark
    public void run() {
        check(run.test(workspace), job.name());
    }

    @TearDown
    public void close() {
        workspace.close();
    }
}
