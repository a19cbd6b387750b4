package io.lanework.radix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
import io.lanework.radix.Rows.Cargo;
import io.lanework.radix.internal.Kernels;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn(KernelGroup.PARTITIONING)
class PartitionerTest {
    private static int[] partition(Partitioner partitioner, Rows rows, Cargo cargo, int count) {
        Column keys = rows.keys.slice(0, count);
        return switch (cargo) {
            case NOTHING -> partitioner.partition(keys, rows.outKeys);
            case ROW_IDS -> partitioner.partitionWithRows(keys, rows.outKeys, rows.outPayloads);
            default -> partitioner.partition(keys, rows.payloads.slice(0, count), rows.outKeys, rows.outPayloads);
        };
    }

    private static void check(Partitioner partitioner, Rows rows, Cargo cargo, int[] digits) {
        int[] counts = new int[partitioner.partitions()];
        Arrays.stream(digits).forEach(digit -> counts[digit]++);
        assertThat(partitioner.histogram(rows.keys)).isEqualTo(counts);
        int[] offsets = partition(partitioner, rows, cargo, digits.length);
        int[] expected = new int[counts.length + 1];
        IntStream.range(0, counts.length).forEach(digit -> expected[digit + 1] = expected[digit] + counts[digit]);
        assertThat(offsets).as("%s", partitioner).isEqualTo(expected);
        rows.assertOrderedBy(row -> digits[row]);
    }

    private static int[] bitsOf(long[] keys, int shift, int bits) {
        return Arrays.stream(keys)
                .mapToInt(key -> (int) (key >>> shift) & ((1 << bits) - 1))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"4,NOTHING", "4,ROW_IDS", "4,INTS", "4,LONGS", "8,NOTHING", "8,ROW_IDS", "8,INTS", "8,LONGS"})
    void partitionsEveryLengthByEveryRule(int width, Cargo cargo, SplittableRandom random, Sandbox sandbox) {
        Workspace[] workspaces = {
            Workspace.temporary(), sandbox.changingOver(sandbox.shrunkWorkspace(3)), sandbox.crowdedWorkspace()
        };
        int turn = random.nextInt(3);
        for (int count : Lengths.past(64)) {
            long[] keys = Distribution.forTurn(random.nextInt(100)).keys(width, count, random);
            int[] digits;
            Partitioner rule;
            if (++turn % 3 == 0) {
                int bits = random.nextInt(9);
                int shift = random.nextBoolean() ? 8 * width - bits : random.nextInt(4);
                rule = Partitioner.byBits(shift, bits);
                digits = bitsOf(keys, shift, bits);
            } else if (turn % 3 == 1) {
                int partitions = random.nextInt(1, 70);
                digits = Arrays.stream(keys)
                        .mapToInt(key -> Math.floorMod(key * 31 + 7, partitions))
                        .toArray();
                rule = Partitioner.byIds(
                        sandbox.copy(Memory.forTurn(turn / 3), MemorySegment.ofArray(digits)), partitions);
            } else {
                long[] extremes = Distribution.EXTREMES.keys(width, 40, random);
                long[] splitters = IntStream.range(0, random.nextInt(40))
                        .mapToLong(
                                i -> count == 0 || random.nextInt(30) == 0 ? extremes[i] : keys[random.nextInt(count)])
                        .sorted()
                        .toArray();
                rule = Partitioner.bySplitters(splitters);
                digits = Arrays.stream(keys)
                        .mapToInt(key -> (int) Arrays.stream(splitters)
                                .filter(splitter -> splitter <= key)
                                .count())
                        .toArray();
            }
            Partitioner partitioner = rule.passes(random.nextBoolean() ? 1 : random.nextInt(2, 5))
                    .scatter(List.of(Scatter.values()).get(random.nextInt(3)))
                    .using(workspaces[random.nextInt(2)]);
            check(partitioner, Rows.anywhere(keys, width, cargo, random, sandbox), cargo, digits);
        }
    }

    /** Skew decides how many tuples find their buffer full, and whether a histogram counts by comparing. */
    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void combinesWritesOfEveryDistribution(int width, SplittableRandom random, Sandbox sandbox) {
        for (Distribution distribution : Distribution.values()) {
            long[] keys = distribution.keys(width, 9000, random);
            int bits = random.nextInt(1, 9);
            Cargo cargo = List.of(Cargo.values()).get(random.nextInt(4));
            Partitioner partitioner = Partitioner.byBits(0, bits).scatter(Scatter.WRITE_COMBINING);
            check(partitioner, Rows.anywhere(keys, width, cargo, random, sandbox), cargo, bitsOf(keys, 0, bits));
        }
    }

    @Test
    void reachesTheMostPartitions(SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.longs(3000, -5, 35_000).toArray();
        Rows rows = Rows.anywhere(keys, 8, Cargo.ROW_IDS, random, sandbox);
        int[] digits = Arrays.stream(keys)
                .mapToInt(key -> Math.clamp(key + 1, 0, 32_767))
                .toArray();
        long[] splitters = IntStream.range(0, 32_767).asLongStream().toArray();
        check(Partitioner.bySplitters(splitters), rows, Cargo.ROW_IDS, digits);
        check(
                Partitioner.byBits(0, 18).using(sandbox.own(Workspace.builder().cacheSizes(1024, 1024))),
                rows,
                Cargo.ROW_IDS,
                bitsOf(keys, 0, 18));
    }

    @Test
    @Tag("long")
    void movesMoreThanFourGibibytes(SplittableRandom random, Sandbox sandbox) {
        assumeTrue(VectorPath.BITS == 256 || VectorPath.BITS == 0, "offsets are alike at every width");
        int count = (1 << 29) + random.nextInt(1 << 20);
        long odd = random.nextLong() | 1;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment keys = arena.allocate(JAVA_LONG, count);
            for (int row = 0; row < count; row++) {
                keys.setAtIndex(JAVA_LONG, row, row * odd);
            }
            MemorySegment outKeys = arena.allocate(JAVA_LONG, count);
            MemorySegment outRows = arena.allocate(JAVA_INT, count);
            int[] offsets = Partitioner.byBits(54, 10)
                    .using(sandbox.workspace(2))
                    .partitionWithRows(Column.ofLongs(keys), outKeys, outRows);
            assertThat(offsets).startsWith(0).endsWith(count);
            for (int partition = 0; partition < 1024; partition++) {
                for (int i = offsets[partition], previous = -1; i < offsets[partition + 1]; i++) {
                    int row = outRows.getAtIndex(JAVA_INT, i);
                    long key = outKeys.getAtIndex(JAVA_LONG, i);
                    if (row <= previous || key != row * odd || (key >>> 54) != partition) {
                        throw new AssertionError("row " + row + " with key " + key + " does not belong at " + i);
                    }
                    previous = row;
                }
            }
        }
    }

    @Test
    void takesFloatsAsTheirBits() {
        float[] out = new float[3];
        int[] offsets = Partitioner.byBits(31, 1)
                .partition(Column.of(new float[] {-0.0f, 2, 0.0f}), MemorySegment.ofArray(out));
        assertThat(offsets).containsExactly(0, 2, 3);
        assertThat(out).isEqualTo(new float[] {2, 0.0f, -0.0f});
    }

    @ParameterizedTest
    @CsvSource({"4,NOTHING", "4,ROW_IDS", "4,LONGS", "8,NOTHING", "8,ROW_IDS", "8,LONGS"})
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(int width, Cargo cargo, SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.UNIFORM.keys(width, 1 << 16, random);
        Arrays.fill(keys, 2000, 9000, 5);
        Rows rows = new Rows(keys, width, cargo, Memory.NATIVE, Memory.NATIVE, random, sandbox);
        Partitioner partitioner =
                Partitioner.byBits(0, 5).scatter(Scatter.WRITE_COMBINING).using(sandbox.workspace(1));
        VectorPath.warmUp(
                keys.length, count -> partition(partitioner, rows, cargo, count), Kernels.of(width, cargo.width));
        check(partitioner, rows, cargo, bitsOf(keys, 0, 5));
    }

    @Test
    void canBeCancelledAtEveryPoint(SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.UNIFORM.keys(4, 2000, random);
        Rows rows = Rows.anywhere(keys, 4, Cargo.ROW_IDS, random, sandbox);
        Workspace workspace = sandbox.shrunkWorkspace(2);
        Partitioner partitioner = Partitioner.byBits(0, 4).passes(2).scatter(Scatter.WRITE_COMBINING);
        AtomicInteger polls = new AtomicInteger();
        partition(
                partitioner.using(workspace.cancelledWhen(() -> polls.incrementAndGet() < 0)),
                rows,
                Cargo.ROW_IDS,
                2000);
        assertThat(polls).hasValueGreaterThan(8);
        for (int point = polls.get(); point > 0; point--) {
            AtomicInteger left = new AtomicInteger(point);
            Partitioner doomed = partitioner.using(workspace.cancelledWhen(() -> left.decrementAndGet() <= 0));
            assertThatExceptionOfType(CancellationException.class)
                    .isThrownBy(() -> partition(doomed, rows, Cargo.ROW_IDS, 2000));
        }
        check(partitioner.using(workspace), rows, Cargo.ROW_IDS, bitsOf(keys, 0, 4));
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    @Test
    void refusesBadRules() {
        Column ints = Column.of(new int[4]);
        assertRefused(() -> Partitioner.byBits(-1, 4), "shift is -1");
        assertRefused(() -> Partitioner.byBits(61, 4), "shift is 61, but must be from 0 to 60");
        assertRefused(() -> Partitioner.byBits(0, 25), "bits is 25");
        assertRefused(() -> Partitioner.byBits(29, 4).histogram(ints), "shift + bits is 33, but INT keys have 32 bits");
        assertRefused(() -> Partitioner.byBits(0, 4).passes(0), "passes is 0");
        assertRefused(() -> Partitioner.byIds(ints.values(), 0), "partitions is 0");
        assertRefused(() -> Partitioner.byIds(ints.values(), 1).histogram(ints.slice(0, 3)), "ids has 4 values");
        assertRefused(() -> Partitioner.bySplitters(1, 5, 4), "splitters[2] is 4");
        assertRefused(() -> Partitioner.bySplitters(new long[32_768]), "the number of splitters is 32768");
        assertRefused(() -> Partitioner.bySplitters(1L << 31).histogram(ints), "splitters that fit in an int");
        assertRefused(() -> Partitioner.bySplitters(1).histogram(Column.of(new float[1])), "keys has type FLOAT");
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 5, 8, Integer.MIN_VALUE, Integer.MAX_VALUE})
    void refusesABadIdBeforeWriting(int bad, Sandbox sandbox) {
        int[] ids = new int[3000];
        ids[2999] = bad;
        Column keys = Column.of(IntStream.rangeClosed(1, ids.length).toArray());
        MemorySegment out = Arena.ofAuto().allocate(JAVA_INT, ids.length);
        Partitioner partitioner =
                Partitioner.byIds(MemorySegment.ofArray(ids), 5).using(sandbox.shrunkWorkspace(3));
        for (int passes : new int[] {1, 2}) {
            assertRefused(
                    () -> partitioner.passes(passes).partition(keys, out),
                    "the partition id of row 2999 is " + bad + ", but must be from 0 to 4");
        }
        assertThat(out.toArray(JAVA_INT)).containsOnly(0);
    }

    @Test
    void refusesBadColumnsAndOutputsBeforeWriting(Sandbox sandbox) {
        Partitioner partitioner = Partitioner.byBits(0, 2);
        Column keys = Column.of(new int[] {4, 3, 2, 1});
        Column payloads = Column.of(new int[] {5, 6, 7, 8});
        MemorySegment out = MemorySegment.ofArray(new int[4]);
        MemorySegment other = MemorySegment.ofArray(new int[4]);
        Column nullable = keys.withValidity(MemorySegment.ofArray(new byte[] {0b0101}), 0);
        assertRefused(() -> partitioner.partition(nullable, out), "keys has 2 null rows");
        assertRefused(() -> partitioner.partition(keys, nullable, out, other), "payloads has 2 null rows");
        assertRefused(() -> partitioner.partition(Column.of("a"), out), "keys has type BINARY");
        assertRefused(() -> partitioner.partition(keys, payloads.slice(0, 3), out, other), "payloads has 3 values");
        assertRefused(() -> partitioner.partition(keys, out.asSlice(1)), "outKeys is too small");
        assertRefused(() -> partitioner.partition(keys, keys.values()), "outKeys overlaps keys");
        assertRefused(() -> partitioner.partitionWithRows(keys, out, other.asReadOnly()), "outRows is read-only");
        assertRefused(() -> partitioner.partitionWithRows(keys, out, out), "outRows overlaps outKeys");
        assertRefused(() -> partitioner.partition(keys, payloads, payloads.values(), out), "outKeys overlaps payloads");
        assertRefused(() -> partitioner.partition(keys, payloads, out, payloads.values()), "outPayloads overlaps");
        assertRefused(() -> Partitioner.byIds(other, 1).partitionWithRows(keys, out, other), "outRows overlaps ids");
        try (Arena arena = Arena.ofConfined()) {
            assertThatExceptionOfType(WrongThreadException.class)
                    .isThrownBy(() -> Partitioner.byIds(arena.allocate(16), 1)
                            .using(sandbox.workspace(2))
                            .partition(keys, out))
                    .withMessageContaining("ids is confined");
        }
        assertThat(out.toArray(JAVA_INT)).containsOnly(0);
    }
}
