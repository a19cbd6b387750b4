package io.lanework.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.sort.KeyType.Order;
import io.lanework.sort.SortingNetwork.Exchange;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A network that sorts all inputs of zeros and ones sorts all inputs. */
@OnEveryPath
@RunsOn(KernelGroup.MERGES)
@ParameterizedClass
@ValueSource(ints = {2, 4, 8, 16, 32, 64, 128, 256})
class SortingNetworkTest {
    private final int size;

    SortingNetworkTest(int size) {
        this.size = size;
    }

    /**
     * Blocks of zeros and ones: all up to 16 keys. Beyond that, sorted halves, which is what the last merge meets, and
     * random blocks of every density.
     */
    private long[] zerosAndOnes(SplittableRandom random) {
        if (size <= 16) {
            return LongStream.range(0, (long) size << size)
                    .map(i -> ((i / size) >> (i % size)) & 1)
                    .toArray();
        }
        int half = size / 2;
        IntStream pairs =
                size <= 64 ? IntStream.range(0, (half + 1) * (half + 1)) : random.ints(300, 0, (half + 1) * (half + 1));
        LongStream halves = pairs.asLongStream()
                .flatMap(pair -> LongStream.range(0, size)
                        .map(i -> i % half < (i < half ? pair % (half + 1) : pair / (half + 1)) ? 0 : 1));
        LongStream mixed = LongStream.range(0, 300L * size).map(i -> random.nextInt(300) < i / size ? 1 : 0);
        return LongStream.concat(halves, mixed).toArray();
    }

    private static long[] sortedBlocks(long[] keys, int length) {
        long[] sorted = keys.clone();
        for (int first = 0; first < sorted.length; first += length) {
            Arrays.sort(sorted, first, first + length);
        }
        return sorted;
    }

    private void applyStages(long[] keys, int length) {
        List<Exchange> exchanges = SortingNetwork.ofSize(size).stages().stream()
                .flatMap(List::stream)
                .filter(exchange -> exchange.high() < length)
                .toList();
        for (int first = 0; first < keys.length; first += length) {
            for (Exchange exchange : exchanges) {
                long low = keys[first + exchange.low()];
                long high = keys[first + exchange.high()];
                keys[first + exchange.low()] = Math.min(low, high);
                keys[first + exchange.high()] = Math.max(low, high);
            }
        }
    }

    @Test
    void stagesSortZerosAndOnes(SplittableRandom random) {
        long[] keys = zerosAndOnes(random);
        long[] expected = sortedBlocks(keys, size);
        applyStages(keys, size);
        assertThat(Arrays.mismatch(keys, expected)).isNegative();
    }

    @Test
    void stagesTouchEachIndexOnceAndCanBeCutShort(SplittableRandom random) {
        for (List<Exchange> stage : SortingNetwork.ofSize(size).stages()) {
            assertThat(stage.stream()
                            .flatMapToInt(pair -> IntStream.of(pair.low(), pair.high()))
                            .sorted()
                            .toArray())
                    .isEqualTo(IntStream.range(0, size).toArray());
        }
        int length = random.nextInt(1, size);
        long[] keys = random.longs(20L * length).toArray();
        long[] expected = sortedBlocks(keys, length);
        applyStages(keys, length);
        assertThat(keys).isEqualTo(expected);
    }

    @Test
    void kernelsSortZerosAndOnes(SplittableRandom random, Sandbox sandbox) {
        long[] keys = zerosAndOnes(random);
        long[] expected = sortedBlocks(keys, size);
        for (KeyType type : List.of(KeyType.INT, KeyType.LONG)) {
            MemorySegment segment = sandbox.copy(Memory.NATIVE, type.width, keys);
            SortingNetwork.ofSize(size).sortBlocks(type.entries(segment));
            assertThat(Arrays.mismatch(Sandbox.read(segment, type.width), expected))
                    .isNegative();
        }
    }

    @Test
    void kernelsSortAnyKeysInAnyOrder(SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(2);
        for (KeyType type : KeyType.values()) {
            for (Memory memory : Memory.values()) {
                long[] keys = type.keys(random.nextInt(2500 / size) * size, random);
                Order order = type.anyOrder(random);
                MemorySegment segment = sandbox.copy(memory, type.width, keys);
                SortingNetwork.ofSize(size).sortBlocks(type.entries(segment), order.order(), workspace);
                long[] expected = IntStream.range(0, keys.length / size)
                        .mapToObj(block -> order.sorted(Arrays.copyOfRange(keys, block * size, (block + 1) * size)))
                        .flatMapToLong(LongStream::of)
                        .toArray();
                assertThat(type.canonical(Sandbox.read(segment, type.width))).isEqualTo(type.canonical(expected));
            }
        }
    }
}
