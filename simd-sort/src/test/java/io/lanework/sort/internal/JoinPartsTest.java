package io.lanework.sort.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The classes that the sort-merge joins are made of. */
@OnEveryPath
class JoinPartsTest {
    static long[] stableOrder(long[] keys) {
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingLong(row -> keys[row]))
                .mapToLong(row -> row)
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void sortsWithPositionsOverTheMergeSort(int width, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces =
                List.of(sandbox.shrunkWorkspace(1), sandbox.shrunkWorkspace(3), sandbox.workspace(1));
        for (int count : Lengths.past(130)) {
            long[] keys = Distribution.forTurn(random.nextInt(1000)).keys(width, count, random);
            MemorySegment sorted = sandbox.allocate(Memory.NATIVE, 8L * count);
            MemorySegment positions = sandbox.allocate(Memory.NATIVE, 4L * count);
            try (Operation operation = Operation.begin(workspaces.get(random.nextInt(3)))) {
                Tuples in = new Tuples(
                        sandbox.copy(Memory.NATIVE, width, keys).asReadOnly(),
                        width,
                        sandbox.copy(
                                        Memory.NATIVE,
                                        4,
                                        LongStream.range(0, count).toArray())
                                .asReadOnly(),
                        4);
                new TupleSort(random.nextBoolean(), operation).sort(in, sorted, positions);
            }
            assertThat(Sandbox.read(positions, 4)).isEqualTo(stableOrder(keys));
            Arrays.sort(keys);
            assertThat(Sandbox.read(sorted.asSlice(0, (long) width * count), width))
                    .isEqualTo(keys);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void findsAscendingKeysAmongDistinctOnes(int width, SplittableRandom random, Sandbox sandbox) {
        for (int count : Lengths.past(40)) {
            long[] pool = Distribution.forTurn(random.nextInt(1000)).keys(width, count + 1, random);
            long[] known = random.ints(count, 0, pool.length)
                    .mapToLong(i -> pool[i])
                    .sorted()
                    .toArray();
            long[] wanted = random.ints(random.nextInt(3 * count + 1), 0, pool.length)
                    .mapToLong(i -> pool[i])
                    .sorted()
                    .toArray();
            long[] distinct = LongStream.of(known).distinct().toArray();
            MemorySegment starts = sandbox.allocate(Memory.NATIVE, 4L * count + 4);

            SortedKeys keys;
            try (Operation operation = Operation.begin(Workspace.temporary())) {
                keys = SortedKeys.distinct(sandbox.copy(Memory.NATIVE, width, known), width, count, starts, operation);
            }

            assertThat(keys.size()).isEqualTo(distinct.length);
            if (distinct.length < count) {
                assertThat(Sandbox.read(starts.asSlice(0, 4L * distinct.length + 4), 4))
                        .isEqualTo(IntStream.rangeClosed(0, count)
                                .filter(i -> i == 0 || i == count || known[i] != known[i - 1])
                                .asLongStream()
                                .toArray());
            }
            MemorySegment ascending = sandbox.copy(Memory.NATIVE, width, wanted);
            for (int first = 0; first < wanted.length; ) {
                int[] indexes = new int[Math.min(random.nextInt(1, 200), wanted.length - first)];
                keys.find(ascending, first, indexes.length, indexes);
                assertThat(indexes)
                        .isEqualTo(Arrays.stream(wanted, first, first + indexes.length)
                                .mapToInt(key -> Math.max(-1, Arrays.binarySearch(distinct, key)))
                                .toArray());
                first += indexes.length;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void mergesUnevenRunsStablyInBoundedOutput(int width, SplittableRandom random, Sandbox sandbox) {
        for (int runCount = 0; runCount < 14; runCount++) {
            long[] keys = Distribution.forTurn(runCount).keys(width, runCount * random.nextInt(900), random);
            int[] cuts = IntStream.concat(IntStream.of(0, keys.length), random.ints(runCount, 0, keys.length + 1))
                    .sorted()
                    .toArray();
            long[] rows = LongStream.range(0, keys.length).toArray();
            List<RunCursor> runs = new ArrayList<>();
            for (int run = 1; run < cuts.length; run++) {
                Arrays.sort(keys, cuts[run - 1], cuts[run]);
                Memory memory = Memory.forTurn(random.nextInt(3));
                runs.add(new RunCursor(
                        sandbox.copy(memory, width, keys), sandbox.copy(memory, 4, rows), cuts[run - 1], cuts[run]));
            }
            MemorySegment merged = sandbox.allocate(Memory.NATIVE, (long) width * keys.length);
            MemorySegment payloads = sandbox.allocate(Memory.NATIVE, 4L * keys.length);
            try (Operation operation = Operation.begin(sandbox.shrunkWorkspace(1))) {
                MergeTree tree =
                        new MergeTree(runs, width, Integer.BYTES, null, new GrowableBuffer(operation), operation);
                while (tree.remaining() > 0) {
                    long at = keys.length - tree.remaining();
                    tree.next(
                            new RunCursor(merged, payloads, at, Math.min(keys.length, at + random.nextInt(1, 700))),
                            operation);
                }
            }
            assertThat(Sandbox.read(payloads, 4)).isEqualTo(stableOrder(keys));
            Arrays.sort(keys);
            assertThat(Sandbox.read(merged, width)).isEqualTo(keys);
        }
    }
}
