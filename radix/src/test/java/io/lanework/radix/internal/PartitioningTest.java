package io.lanework.radix.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitioning as joins use it: on a source that computes its tuples and leaves rows out. */
@OnEveryPath
class PartitioningTest {
    @SuppressWarnings("ArrayRecordComponent")
    private record Sieve(long[] keys, int keyWidth, boolean[] kept) implements TupleSource {
        @Override
        public int rows() {
            return keys.length;
        }

        @Override
        public Reader open(Operation operation) {
            TupleBatch batch = new TupleBatch();
            batch.keys = operation.memory.allocate(8L * Segments.BATCH);
            batch.payloads = operation.memory.allocate(4L * Segments.BATCH);
            MemorySegment stored = MemorySegment.ofArray(keys);
            return (fromRow, count, _) -> {
                batch.size = 0;
                for (int row = fromRow; row < fromRow + count; row++) {
                    if (kept[row]) {
                        MemorySegment.copy(stored, 8L * row, batch.keys, (long) keyWidth * batch.size, keyWidth);
                        batch.payloads.setAtIndex(Segments.INT, batch.size++, row);
                    }
                }
                return batch;
            };
        }
    }

    @ParameterizedTest
    @CsvSource({"4,PLAIN", "8,PLAIN", "4,WRITE_COMBINING", "8,WRITE_COMBINING"})
    @Tag("slow")
    void partitionsTheRowsThatASourceKeeps(int width, Scatter scatter, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.shrunkWorkspace(3);
        for (int count : Lengths.past(8)) {
            long[] keys = Distribution.forTurn(random.nextInt(100)).keys(width, count, random);
            boolean[] kept = new boolean[count];
            int percent = List.of(0, 1, 50, 99, 100, 100).get(random.nextInt(6));
            IntStream.range(0, count).forEach(row -> kept[row] = random.nextInt(100) < percent);
            Sieve source = new Sieve(keys, width, kept);

            int bits = random.nextInt(9);
            int shift = random.nextBoolean() ? 0 : 8 * width - bits;
            Partitioning byBits =
                    Partitioning.inPasses(new PartitionFunction.RadixBits(shift, bits), random.nextInt(1, 4), scatter);
            check(byBits, key -> (int) (key >>> shift) & ((1 << bits) - 1), source, parallel, sandbox);

            long[] splitters = random.ints(count == 0 ? 0 : random.nextInt(40), 0, Math.max(count, 1))
                    .mapToLong(row -> keys[row])
                    .sorted()
                    .toArray();
            LongToIntFunction range = key -> (int)
                    Arrays.stream(splitters).filter(splitter -> splitter <= key).count();
            check(new Partitioning(List.of(new RangeFunction(splitters)), scatter), range, source, parallel, sandbox);
        }
    }

    private static void check(
            Partitioning partitioning, LongToIntFunction rule, Sieve source, Workspace workspace, Sandbox sandbox) {
        int width = source.keyWidth();
        MemorySegment keys = sandbox.allocate(Memory.NATIVE, (long) width * source.rows());
        MemorySegment rows = sandbox.allocate(Memory.NATIVE, 4L * source.rows());
        int[] offsets;
        try (Operation operation = Operation.begin(workspace)) {
            offsets = partitioning.run(source, new Tuples(keys, width, rows, 4), operation);
        }
        int[] digits = Arrays.stream(source.keys()).mapToInt(rule).toArray();
        long[] expected = IntStream.range(0, source.rows())
                .filter(row -> source.kept()[row])
                .boxed()
                .sorted(Comparator.comparingInt(row -> digits[row]))
                .mapToLong(row -> row)
                .toArray();
        int[] expectedOffsets = new int[offsets.length];
        Arrays.stream(expected).forEach(row -> expectedOffsets[digits[(int) row] + 1]++);
        Arrays.parallelPrefix(expectedOffsets, Integer::sum);
        assertThat(offsets).isEqualTo(expectedOffsets);
        assertThat(Sandbox.read(rows.asSlice(0, 4L * expected.length), 4)).isEqualTo(expected);
        assertThat(Sandbox.read(keys.asSlice(0, (long) width * expected.length), width))
                .isEqualTo(Arrays.stream(expected)
                        .map(row -> source.keys()[(int) row])
                        .toArray());
    }
}
