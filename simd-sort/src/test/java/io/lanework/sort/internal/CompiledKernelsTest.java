package io.lanework.sort.internal;

import static io.lanework.sort.SortOrder.ASCENDING;
import static io.lanework.sort.internal.JoinPartsTest.stableOrder;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.sort.Entries;
import io.lanework.sort.Merges;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Once C2 has compiled them, the kernels are still right, and allocate nothing that grows with their input. */
@OnEveryPath
@Tag("slow")
class CompiledKernelsTest {
    private static final int ROWS = 1 << 14;

    private static Entries entries(MemorySegment keys, int width) {
        return width == 4 ? Entries.ofInts(keys) : Entries.ofLongs(keys);
    }

    private static Entries entries(MemorySegment keys, int width, MemorySegment payloads, int payloadWidth) {
        Entries bare = entries(keys, width);
        return payloadWidth == 0
                ? bare
                : payloadWidth == 4 ? bare.withIntPayloads(payloads) : bare.withLongPayloads(payloads);
    }

    @ParameterizedTest
    @CsvSource({"4,false", "8,false", "4,true", "8,true"})
    void sorts(int width, boolean byMerging, SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.UNIFORM.keys(width, ROWS, random);
        MemorySegment original = sandbox.copy(Memory.NATIVE, width, keys);
        MemorySegment segment = sandbox.allocate(Memory.NATIVE, original.byteSize());
        VectorPath.warmUpSort(
                ROWS,
                rows -> {
                    Entries entries = entries(segment.copyFrom(original), width).slice(0, rows);
                    if (byMerging) {
                        Sorts.mergeSort(entries, ASCENDING, Workspace.temporary());
                    } else {
                        Sorts.sort(entries);
                    }
                },
                byMerging && VectorPath.BITS > 0 ? BlockKernel.of(width) : SortableKeys.kernels(width));
        Arrays.sort(keys);
        assertThat(Sandbox.read(segment, width)).isEqualTo(keys);
    }

    @Test
    void sortsArrays(SplittableRandom random) {
        double[] original = random.doubles(ROWS, -1, 1).toArray();
        double[] keys = original.clone();
        VectorPath.warmUpSort(
                ROWS,
                rows -> {
                    System.arraycopy(original, 0, keys, 0, ROWS);
                    Sorts.sort(Entries.of(keys).slice(0, rows));
                },
                DoubleArraySort.DISPATCH);
        Arrays.sort(original);
        assertThat(keys).isEqualTo(original);
    }

    @Test
    void argsorts(SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.CLUSTERED.keys(8, ROWS, random);
        Column column = Column.ofLongs(sandbox.copy(Memory.NATIVE, 8, keys));
        MemorySegment out = sandbox.allocate(Memory.NATIVE, 4L * ROWS);
        VectorPath.warmUpSort(
                ROWS,
                rows -> Sorts.argsort(OrderBy.of(column.slice(0, rows)), out, Workspace.temporary()),
                LongSort.DISPATCH);
        assertThat(Sandbox.read(out, 4)).isEqualTo(stableOrder(keys));
    }

    @ParameterizedTest
    @CsvSource({"4,0", "4,4", "4,8", "8,0", "8,4", "8,8"})
    void merges(int width, int payloadWidth, SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(ROWS, -ROWS, ROWS).toArray();
        Arrays.sort(keys, 0, ROWS / 2);
        Arrays.sort(keys, ROWS / 2, ROWS);
        int stored = Math.max(4, payloadWidth);
        MemorySegment numbers =
                sandbox.copy(Memory.NATIVE, stored, LongStream.range(0, ROWS).toArray());
        Entries in = entries(sandbox.copy(Memory.NATIVE, width, keys), width, numbers, payloadWidth);
        MemorySegment outKeys = sandbox.allocate(Memory.NATIVE, (long) width * ROWS);
        MemorySegment outPayloads = sandbox.allocate(Memory.NATIVE, numbers.byteSize());
        Entries out = entries(outKeys, width, outPayloads, payloadWidth);
        VectorPath.warmUp(
                ROWS,
                rows -> Merges.merge(in.slice(0, rows / 2), in.slice(ROWS / 2, rows / 2), out),
                MergeKernel.of(width, payloadWidth));
        if (payloadWidth > 0) {
            assertThat(Sandbox.read(outPayloads, stored)).isEqualTo(stableOrder(keys));
        }
        Arrays.sort(keys);
        assertThat(Sandbox.read(outKeys, width)).isEqualTo(keys);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void searches(int width, SplittableRandom random, Sandbox sandbox) {
        long[] known = random.longs(ROWS, 0, ROWS).sorted().toArray();
        long[] wanted = random.longs(ROWS, 0, ROWS).sorted().toArray();
        MemorySegment original = sandbox.copy(Memory.NATIVE, width, known);
        MemorySegment sorted = sandbox.allocate(Memory.NATIVE, original.byteSize());
        MemorySegment starts = sandbox.allocate(Memory.NATIVE, 4L * ROWS + 4);
        MemorySegment ascending = sandbox.copy(Memory.NATIVE, width, wanted);
        int[] indexes = new int[ROWS];
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            VectorPath.warmUp(
                    ROWS,
                    rows -> SortedKeys.distinct(sorted.copyFrom(original), width, rows, starts, operation)
                            .find(ascending, 0, rows, indexes),
                    SearchKernel.of(width));
        }
        long[] distinct = LongStream.of(known).distinct().toArray();
        assertThat(indexes)
                .isEqualTo(LongStream.of(wanted)
                        .mapToInt(key -> Math.max(-1, Arrays.binarySearch(distinct, key)))
                        .toArray());
    }
}
