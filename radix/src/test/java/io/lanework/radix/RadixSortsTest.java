package io.lanework.radix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.scan.RangeKernel;
import io.lanework.radix.Rows.Cargo;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn(KernelGroup.PARTITIONING)
class RadixSortsTest {
    private static void sortAndCheck(
            long[] keys, int width, Workspace workspace, SplittableRandom random, Sandbox sandbox) {
        Cargo cargo = List.of(Cargo.values()).get(random.nextInt(4));
        Rows rows = Rows.anywhere(keys, width, cargo, random, sandbox);
        switch (cargo) {
            case NOTHING -> RadixSorts.sort(rows.keys, rows.outKeys, workspace);
            case ROW_IDS -> RadixSorts.sortWithRows(rows.keys, rows.outKeys, rows.outPayloads, workspace);
            default -> RadixSorts.sort(rows.keys, rows.payloads, rows.outKeys, rows.outPayloads, workspace);
        }
        rows.assertOrderedBy(row -> keys[row]);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void sortsEveryLength(int width, SplittableRandom random, Sandbox sandbox) {
        Workspace[] workspaces = {
            Workspace.temporary(), sandbox.changingOver(sandbox.shrunkWorkspace(3)), sandbox.crowdedWorkspace()
        };
        for (int count : Lengths.past(64)) {
            long[] keys = Distribution.forTurn(random.nextInt(100)).keys(width, count, random);
            sortAndCheck(keys, width, workspaces[random.nextInt(2)], random, sandbox);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    @Tag("slow")
    void sortsEveryDistributionInAndBeyondTheCache(int width, SplittableRandom random, Sandbox sandbox) {
        for (Workspace workspace : new Workspace[] {Workspace.temporary(), sandbox.shrunkWorkspace(3)}) {
            for (Distribution distribution : Distribution.values()) {
                sortAndCheck(distribution.keys(width, 7000, random), width, workspace, random, sandbox);
            }
            // Keys of every magnitude make each part, and each run of ties, need splitting again.
            long[] keys = IntStream.range(0, 9000)
                    .mapToLong(row -> random.nextLong() >> random.nextInt(Long.SIZE - 8 * width, Long.SIZE))
                    .toArray();
            sortAndCheck(keys, width, workspace, random, sandbox);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(int width, SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.UNIFORM.keys(width, 1 << 15, random);
        Rows rows = new Rows(keys, width, Cargo.ROW_IDS, Memory.NATIVE, Memory.NATIVE, random, sandbox);
        Workspace workspace = sandbox.own(Workspace.builder().cacheSizes(1 << 20, 1 << 20));
        VectorPath.warmUp(
                keys.length,
                count -> RadixSorts.sortWithRows(rows.keys.slice(0, count), rows.outKeys, rows.outPayloads, workspace),
                RangeKernel.of(width));
        rows.assertOrderedBy(row -> keys[row]);
    }

    @Test
    void needsOneCopyOfScratchEvenForSkewedKeys(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(60_000).map(key -> key >>> ((key & 63) | 24)).toArray();
        keys[0] = Long.MIN_VALUE;
        Rows rows = new Rows(keys, 8, Cargo.NOTHING, Memory.NATIVE, Memory.NATIVE, random, sandbox);
        long buffers = 2048 * 16 * 8;
        Workspace workspace =
                sandbox.own(Workspace.builder().cacheSizes(16 << 10, 16 << 10).memoryLimit(8L * keys.length + buffers));
        RadixSorts.sort(rows.keys, rows.outKeys, workspace);
        rows.assertOrderedBy(row -> keys[row]);
    }

    @Test
    void refusesFloatsAndSortingInPlace() {
        int[] keys = {2, 1};
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RadixSorts.sort(Column.of(new float[2]), MemorySegment.ofArray(keys)))
                .withMessageContaining("keys has type FLOAT");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RadixSorts.sort(Column.of(keys), MemorySegment.ofArray(keys)))
                .withMessageContaining("outKeys overlaps keys");
        assertThat(keys).containsExactly(2, 1);
    }
}
