package io.lanework.sort;

import static io.lanework.sort.SortOrder.ASCENDING;
import static io.lanework.sort.SortOrder.DESCENDING;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.NewJvm;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.KeyType.Order;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
@RunsOn({KernelGroup.SORTS, KernelGroup.MERGES})
class SortsTest {
    private interface Sort {
        void run(Entries entries, SortOrder order, Workspace workspace);
    }

    private static final List<Sort> SORTS = List.of(Sorts::sort, Sorts::mergeSort);

    private static List<Workspace> workspaces(Sandbox sandbox) {
        return List.of(
                Workspace.temporary(),
                sandbox.shrunkWorkspace(1),
                sandbox.shrunkWorkspace(3),
                sandbox.crowdedWorkspace());
    }

    private static void assertSorted(KeyType type, long[] keys, Order order, MemorySegment result) {
        long[] found = Sandbox.read(result, type.width);
        assertThat(type.canonical(found)).as("%s", order.order()).isEqualTo(type.canonical(order.sorted(keys)));
        assertSameKeys(found, keys);
    }

    private static void assertSameKeys(long[] found, long[] keys) {
        assertThat(LongStream.of(found).sorted().toArray())
                .isEqualTo(LongStream.of(keys).sorted().toArray());
    }

    @ParameterizedTest
    @EnumSource
    void sortsSegmentsOfEveryLength(KeyType type, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = workspaces(sandbox);
        for (int count : Lengths.past(type.isFloat() ? 32 : 256)) {
            for (Sort sort : SORTS) {
                long[] keys = type.keys(count, random);
                Order order = type.anyOrder(random);
                MemorySegment segment = sandbox.copy(Memory.forTurn(random.nextInt(3)), type.width, keys);
                sort.run(type.entries(segment), order.order(), workspaces.get(random.nextInt(3)));
                assertSorted(type, keys, order, segment);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @InDefaultMode
    @Tag("slow")
    void sortsWhileKernelsChangeOver(KeyType type, SplittableRandom random, Sandbox sandbox) {
        for (Workspace workspace : List.of(sandbox.workspace(1), sandbox.shrunkWorkspace(3))) {
            for (Sort sort : SORTS) {
                long[] keys = type.keys(random.nextInt(20_000, 100_000), random);
                Order order = type.anyOrder(random);
                MemorySegment segment = sandbox.copy(Memory.forTurn(random.nextInt(3)), type.width, keys);
                sort.run(type.entries(segment), order.order(), sandbox.changingOver(workspace));
                assertSorted(type, keys, order, segment);
            }
        }
    }

    /** Has more keys than heap, which the JDK's sort must not be given all at once. */
    static final class LittleHeap {
        public static void main(String[] arguments) {
            int count = 3 << 20;
            MemorySegment keys = Arena.ofShared().allocate(JAVA_INT, count);
            for (int i = 0; i < count; i++) {
                keys.setAtIndex(JAVA_INT, i, (int) (i * 1_000_003L % count));
            }
            Sorts.sortInts(keys);
            System.out.println(
                    "in order: " + IntStream.range(0, count).allMatch(i -> keys.getAtIndex(JAVA_INT, i) == i));
        }
    }

    @Test
    @InDefaultMode
    void theScalarSortMakesDoWithLittleHeap() throws IOException {
        assertThat(NewJvm.run(List.of("-Xmx6m", "-Dlanework.simd=scalar"), LittleHeap.class))
                .contains("in order: true");
    }

    @ParameterizedTest
    @EnumSource
    void sortsSlicesOfArraysWhereTheyLie(KeyType type, SplittableRandom random, Sandbox sandbox) {
        Workspace noMemory = sandbox.own(Workspace.builder().memoryLimit(0));
        for (int count : IntStream.concat(random.ints(60, 0, 600), IntStream.of(0, 1, 5000))
                .toArray()) {
            long[] all = type.keys(count + 40, random);
            MemorySegment array = type.array(all.length).copyFrom(sandbox.copy(Memory.HEAP, type.width, all));
            int from = random.nextInt(40);
            Order order = type.anyOrder(random);

            Sorts.sort(type.entries(array).slice(from, count), order.order(), noMemory);

            MemorySegment slice = array.asSlice((long) from * type.width, (long) count * type.width);
            assertSorted(type, Arrays.copyOfRange(all, from, from + count), order, slice);
            System.arraycopy(Sandbox.read(slice, type.width), 0, all, from, count);
            assertThat(Sandbox.read(array, type.width)).isEqualTo(all);
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortsEveryShape(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        for (KeyType type : List.of(KeyType.INT, KeyType.LONG)) {
            for (Workspace workspace : workspaces(sandbox)) {
                long[] keys = shape.keys(type.width, random.nextInt(5000, 9000), random);
                MemorySegment segment = sandbox.copy(Memory.NATIVE, type.width, keys);
                Sorts.sort(type.entries(segment), ASCENDING, workspace);
                Arrays.sort(keys);
                assertThat(Sandbox.read(segment, type.width)).isEqualTo(keys);
            }
        }
    }

    /** Clusters of any width and weight give a counting pass buckets that are empty, just fit a network, or outgrow it. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void sortsClustersOfEverySize(KeyType type, SplittableRandom random, Sandbox sandbox) {
        for (int turn = 0; turn < 8; turn++) {
            int dropped = 64 - 8 * type.width + random.nextInt(8 * type.width - 12);
            long[] centres = random.longs(1L << random.nextInt(4, 16))
                    .map(bits -> bits >> dropped)
                    .toArray();
            int spread = random.nextInt(12);
            long[] wide = random.ints(random.nextInt(5000, turn == 0 ? 200_000 : 30_000), 0, centres.length)
                    .mapToLong(centre -> centres[centre] ^ random.nextLong(1L << spread))
                    .toArray();
            MemorySegment array = type.array(wide.length + 3).asSlice(3L * type.width);
            MemorySegment segment = (turn % 2 == 0 ? array : sandbox.allocate(Memory.NATIVE, array.byteSize()))
                    .copyFrom(sandbox.copy(Memory.HEAP, type.width, wide));
            long[] keys = Sandbox.read(segment, type.width);
            Order order = type.anyOrder(random);
            Sorts.sort(type.entries(segment), order.order(), sandbox.workspace(1 + turn / 2 % 2));
            assertSorted(type, keys, order, segment);
        }
    }

    @ParameterizedTest
    @EnumSource
    void mergesTheRunsThatItFinds(KeyType type, SplittableRandom random, Sandbox sandbox) {
        for (Workspace workspace : workspaces(sandbox)) {
            Order order = type.anyOrder(random);
            long[] keys = random.ints(random.nextInt(2, 7), 1000, 2000)
                    .mapToObj(length -> type.anyOrder(random).sorted(type.keys(length, random)))
                    .flatMapToLong(LongStream::of)
                    .toArray();
            MemorySegment array = type.array(keys.length + 1).asSlice(type.width);
            for (MemorySegment segment : List.of(array, sandbox.allocate(Memory.NATIVE, array.byteSize()))) {
                segment.copyFrom(sandbox.copy(Memory.HEAP, type.width, keys));
                Sorts.sort(type.entries(segment), order.order(), workspace);
                assertSorted(type, keys, order, segment);
            }
        }
    }

    @Test
    void partitionsInChunksWhatIsTooLargeForOneCall(SplittableRandom random, Sandbox sandbox) {
        long[] keys = Distribution.SKEWED.keys(4, 100_000, random);
        MemorySegment segment = sandbox.copy(Memory.NATIVE, 4, keys);
        Sorts.sort(
                Entries.ofInts(segment),
                ASCENDING,
                sandbox.own(Workspace.builder().cacheSizes(1024, 1024)));
        Arrays.sort(keys);
        assertThat(Sandbox.read(segment, 4)).isEqualTo(keys);
    }

    @ParameterizedTest
    @EnumSource
    void keepsPayloadsWithTheirKeysAndInOrder(KeyType type, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = workspaces(sandbox);
        for (int count : Lengths.past(32)) {
            int payloadWidth = random.nextBoolean() ? 4 : 8;
            long[] keys = type.keys(count, random);
            long[] payloads = Distribution.UNIFORM.keys(payloadWidth, count, random);
            MemorySegment keySegment = sandbox.copy(Memory.forTurn(count), type.width, keys);
            MemorySegment payloadSegment = sandbox.copy(Memory.forTurn(count / 3), payloadWidth, payloads);
            Order order = type.anyOrder(random);

            SORTS.get(random.nextInt(2))
                    .run(
                            type.entries(keySegment, payloadSegment, payloadWidth),
                            order.order(),
                            workspaces.get(random.nextInt(3)));

            int[] indexes = order.indexes(keys);
            assertThat(Sandbox.read(keySegment, type.width)).isEqualTo(KeyType.take(keys, indexes));
            assertThat(Sandbox.read(payloadSegment, payloadWidth)).isEqualTo(KeyType.take(payloads, indexes));
        }
    }

    @Test
    void theShortFormsAgreeWithArraysSort() {
        double[] doubles = {Double.NaN, 0.0, 7, -0.0, Double.NEGATIVE_INFINITY, -2};
        float[] floats = {Float.NaN, 0f, 7, -0f, Float.NEGATIVE_INFINITY, -2};
        long[] longs = {3, Long.MIN_VALUE, -1, Long.MAX_VALUE};
        int[] ints = {3, Integer.MIN_VALUE, -1, Integer.MAX_VALUE};
        Object[] expected = {doubles.clone(), floats.clone(), longs.clone(), ints.clone()};
        Object[] segments = {doubles.clone(), floats.clone(), longs.clone(), ints.clone()};
        Arrays.sort((double[]) expected[0]);
        Arrays.sort((float[]) expected[1]);
        Arrays.sort((long[]) expected[2]);
        Arrays.sort((int[]) expected[3]);
        Sorts.sortDoubles(MemorySegment.ofArray((double[]) segments[0]));
        Sorts.sortFloats(MemorySegment.ofArray((float[]) segments[1]));
        Sorts.sortLongs(MemorySegment.ofArray((long[]) segments[2]));
        Sorts.sortInts(MemorySegment.ofArray((int[]) segments[3]));
        Sorts.sort(doubles);
        Sorts.sort(floats);
        Sorts.sort(longs);
        Sorts.sort(ints);
        assertThat(Arrays.deepToString(segments)).isEqualTo(Arrays.deepToString(expected));
        assertThat(Arrays.deepToString(new Object[] {doubles, floats, longs, ints}))
                .isEqualTo(Arrays.deepToString(expected));
    }

    @Test
    void noPaddingLeaksAmongTheGreatestKeys() {
        for (int count = 1; count <= 70; count++) {
            for (Sort sort : SORTS) {
                double[] infinities = new double[count];
                Arrays.fill(infinities, Double.POSITIVE_INFINITY);
                sort.run(Entries.of(infinities), ASCENDING, Workspace.temporary());
                assertThat(infinities).containsOnly(Double.POSITIVE_INFINITY);

                long[] greatest = new long[count];
                Arrays.fill(greatest, Long.MAX_VALUE);
                int[] payloads = IntStream.range(0, count).toArray();
                sort.run(Entries.of(greatest).withPayloads(payloads), ASCENDING, Workspace.temporary());
                assertThat(greatest).containsOnly(Long.MAX_VALUE);
                assertThat(payloads).isEqualTo(IntStream.range(0, count).toArray());
            }
        }
    }

    /** Cancels after ever more checks, until the sort gets through. */
    @ParameterizedTest
    @EnumSource(names = {"UNIFORM", "ORGAN_PIPE"})
    void leavesTheSameEntriesWheneverItIsCancelled(Distribution shape, SplittableRandom random, Sandbox sandbox) {
        long[] keys = shape.keys(8, 4000, random);
        for (int turn = 0; turn < 8; turn++) {
            Workspace workspace = sandbox.shrunkWorkspace(1 + turn % 2);
            int checks = 0;
            for (boolean done = false; !done; checks += 1 + random.nextInt(1 + checks / 2)) {
                MemorySegment segment = sandbox.copy(Memory.NATIVE, 8, keys);
                MemorySegment payloads = sandbox.copy(Memory.NATIVE, 8, keys);
                AtomicInteger left = new AtomicInteger(checks);
                try {
                    SORTS.get(turn / 2 % 2)
                            .run(
                                    KeyType.DOUBLE.entries(segment, payloads, turn / 4 * 8),
                                    DESCENDING,
                                    workspace.cancelledWhen(() -> left.getAndDecrement() <= 0));
                    assertThat(checks).as("checks before the sort got through").isPositive();
                    done = true;
                } catch (CancellationException e) {
                    assertSameKeys(Sandbox.read(segment, 8), keys);
                    assertThat(Sandbox.read(payloads, 8)).isEqualTo(turn < 4 ? keys : Sandbox.read(segment, 8));
                }
            }
        }
    }

    /** The keys are a shuffle of consecutive ints, by an odd multiplier and a shift, and take 8 GiB. */
    @Test
    @Tag("long")
    @EnabledIfSystemProperty(named = "lanework.test.bits", matches = "256")
    void sortsMoreThanTwoToTheThirtyOneKeys(Sandbox sandbox) {
        long count = (1L << 31) + 1000;
        try (Arena arena = Arena.ofShared()) {
            MemorySegment keys = arena.allocate(JAVA_INT, count);
            for (long i = 0; i < count; i++) {
                int mixed = ((int) i * 0x9E3779B1) & Integer.MAX_VALUE;
                keys.setAtIndex(
                        JAVA_INT, i, (i >> 31) == 0 ? mixed ^ (mixed >>> 15) : (int) (count - 1 - i) | (1 << 31));
            }
            Sorts.sort(Entries.ofInts(keys), ASCENDING.unsigned(), sandbox.workspace(2));
            long right = 0;
            while (right < count && keys.getAtIndex(JAVA_INT, right) == (int) right) {
                right++;
            }
            assertThat(right).isEqualTo(count);
        }
    }
}
