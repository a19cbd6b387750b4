package io.lanework.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.KeyType.Order;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn(KernelGroup.MERGES)
class MergesTest {
    @ParameterizedTest
    @CsvSource({"INT,0", "INT,4", "INT,8", "LONG,0", "LONG,4", "LONG,8", "FLOAT,4", "DOUBLE,0", "DOUBLE,8"})
    void mergesUnevenRunsStablyInPieces(KeyType type, int payloadWidth, SplittableRandom random, Sandbox sandbox) {
        List<Workspace> workspaces = List.of(Workspace.temporary(), sandbox.changingOver(sandbox.shrunkWorkspace(1)));
        int stored = Math.max(payloadWidth, 4);
        for (int runCount : new int[] {1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 5, 7, 8, 13, 64, 301}) {
            Order order = type.anyOrder(random);
            long[] keys = type.keys(random.nextInt(1 << random.nextInt(6, 14)), random);
            long[] payloads = Distribution.UNIFORM.keys(stored, keys.length, random);
            int[] cuts = IntStream.concat(IntStream.of(0, keys.length), random.ints(runCount - 1, 0, keys.length + 1))
                    .sorted()
                    .toArray();
            List<Entries> runs = new ArrayList<>();
            for (int run = 0; run < runCount; run++) {
                long[] sorted = order.sorted(Arrays.copyOfRange(keys, cuts[run], cuts[run + 1]));
                System.arraycopy(sorted, 0, keys, cuts[run], sorted.length);
                long[] own = Arrays.copyOfRange(payloads, cuts[run], cuts[run + 1]);
                runs.add(type.entries(
                        sandbox.copy(memory(random), type.width, sorted).asReadOnly(),
                        sandbox.copy(memory(random), stored, own).asReadOnly(),
                        payloadWidth));
            }
            MemorySegment outKeys = sandbox.allocate(memory(random), (long) type.width * keys.length);
            MemorySegment outPayloads = sandbox.allocate(memory(random), (long) stored * keys.length);
            Entries out = type.entries(outKeys, outPayloads, payloadWidth);

            try (MergeCursor cursor = Merges.open(runs, order.order(), workspaces.get(random.nextInt(2)))) {
                int most = 1 << random.nextInt(1, 14);
                for (long at = 0; at < keys.length; ) {
                    assertThat(cursor.remaining()).isEqualTo(keys.length - at);
                    at += cursor.next(out.slice(at, Math.min(random.nextInt(most), keys.length - at)));
                }
                assertThat(cursor.next(out)).isZero();
            }

            int[] indexes = order.indexes(keys);
            assertThat(Sandbox.read(outKeys, type.width)).isEqualTo(type.canonical(KeyType.take(keys, indexes)));
            if (payloadWidth > 0) {
                assertThat(Sandbox.read(outPayloads, stored)).isEqualTo(KeyType.take(payloads, indexes));
            }
        }
    }

    private static Memory memory(SplittableRandom random) {
        return random.nextInt(4) == 0 ? Memory.HEAP : random.nextBoolean() ? Memory.NATIVE : Memory.MAPPED;
    }

    @Test
    void mergesTwoRunsOfEveryLength(SplittableRandom random) {
        for (int count = 0; count < 270; count++) {
            int[] left = random.ints(count, 0, 99).sorted().toArray();
            int[] right = random.ints(random.nextInt(270), 0, 99).sorted().toArray();
            int[] out = new int[left.length + right.length + 1];
            out[out.length - 1] = -7;
            Merges.merge(Entries.of(left), Entries.of(right), Entries.of(out));
            IntStream sorted =
                    IntStream.concat(IntStream.of(left), IntStream.of(right)).sorted();
            assertThat(out).isEqualTo(IntStream.concat(sorted, IntStream.of(-7)).toArray());
        }
    }

    @Test
    void noRunsMakeNoOutput() {
        try (MergeCursor cursor = Merges.open(List.of(), SortOrder.ASCENDING, Workspace.temporary())) {
            assertThat(cursor.next(Entries.of(new float[3]))).isZero();
        }
    }

    @Test
    void goesOnInAnotherThreadAfterTheFirstIsInterrupted(Sandbox sandbox) throws Exception {
        List<Entries> runs = List.of(Entries.of(new int[] {1, 4}), Entries.of(new int[] {2, 3}));
        FutureTask<MergeCursor> opening = new FutureTask<>(() -> {
            MergeCursor cursor = Merges.open(runs, SortOrder.ASCENDING, sandbox.workspace(1));
            Thread.currentThread().interrupt();
            return cursor;
        });
        Thread.ofPlatform().start(opening).join();
        int[] out = new int[4];
        try (MergeCursor cursor = opening.get()) {
            cursor.next(Entries.of(out));
        }
        assertThat(out).containsExactly(1, 2, 3, 4);
    }

    /** The places include those where one checked piece ends and the next begins. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100, 2047, 2048, 2049, 4096, 4999})
    void refusesARunThatIsNotSorted(int index, Sandbox sandbox) {
        long[] keys = LongStream.range(0, 5000).toArray();
        Entries sorted = Entries.of(keys.clone());
        keys[index] = index - 2L;
        for (Memory memory : Memory.values()) {
            List<Entries> runs = List.of(sorted, Entries.ofLongs(sandbox.copy(memory, 8, keys)));
            Entries out = Entries.of(new long[10_000]);
            try (MergeCursor cursor = Merges.open(runs, SortOrder.ASCENDING, Workspace.temporary())) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> cursor.next(out))
                        .withMessageContaining("key " + index + " of run 1");
                assertThatIllegalStateException()
                        .isThrownBy(() -> cursor.next(out))
                        .withMessageContaining("failed");
            }
        }
    }
}
