package io.lanework.hash;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.hash.internal.bloom.BloomKernel;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryPath
@RunsOn(KernelGroup.HASHES)
class BloomFilterTest {
    @ParameterizedTest
    @EnumSource
    void setsAndFindsTheSameBitsAsParquet(ColumnType type, SplittableRandom random, Sandbox sandbox)
            throws IOException {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (int length : Lengths.past(type == ColumnType.LONG ? 64 : 8)) {
            int count = Math.min(length, 10_000);
            Sample keys = Sample.random(type, count, random).withSomeNulls(random);
            int inserted = count - count / 3;
            int bytes = 32 * random.nextInt(1, count / 16 + 2); // often crowded, and seldom a power of two
            Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
            BloomFilter ours = emptyFilter(Memory.forTurn(random.nextInt(3)), bytes, sandbox);
            Column column = keys.column(sandbox, random);
            ours.insert(column.slice(0, inserted / 2), workspace);
            ours.insert(column.slice(inserted / 2, inserted - inserted / 2), workspace);

            BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(new byte[bytes]);
            IntStream.range(0, inserted)
                    .filter(row -> keys.boxed(row) != null)
                    .forEach(row -> theirs.insertHash(hash(theirs, keys.boxed(row))));
            checkBitset(ours, theirs);

            MemorySegment bitmap = sandbox.allocate(Memory.forTurn(count), Math.ceilDiv(count, 8));
            int passed = BloomFilter.wrap(ours.bitset().asReadOnly()).probe(column, bitmap, workspace);
            checkBitmap(
                    bitmap,
                    passed,
                    count,
                    row -> keys.boxed(row) != null && theirs.findHash(hash(theirs, keys.boxed(row))));
        }
    }

    /** Four workers fill few blocks, so that two which wrote to one block at once would lose bits. */
    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void losesNoHashBetweenWorkers(Memory memory, SplittableRandom random, Sandbox sandbox) throws IOException {
        Workspace workspace = sandbox.shrunkWorkspace(4);
        for (int turn = 0; turn < 20; turn++) {
            int bytes = 32 * random.nextInt(129, 1000);
            long[] hashes = random.longs(bytes).toArray();
            BloomFilter ours = emptyFilter(memory, bytes, sandbox);
            ours.insertHashes(sandbox.copy(Memory.forTurn(turn), 8, hashes), workspace);
            BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(new byte[bytes]);
            Arrays.stream(hashes).forEach(theirs::insertHash);
            checkBitset(ours, theirs);
        }
    }

    @Test
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(SplittableRandom random, Sandbox sandbox) throws IOException {
        long[] hashes = random.longs(1 << 14).toArray();
        MemorySegment all = sandbox.copy(Memory.NATIVE, 8, hashes);
        MemorySegment bitmap = sandbox.allocate(Memory.NATIVE, hashes.length / 8);
        BloomFilter ours = emptyFilter(Memory.NATIVE, 4096, sandbox);
        int[] passed = {0};
        VectorPath.warmUp(
                hashes.length,
                rows -> {
                    ours.bitset().fill((byte) 0);
                    ours.insertHashes(all.asSlice(0, 4L * rows), Workspace.temporary());
                    passed[0] = ours.probeHashes(all.asSlice(0, 8L * rows), bitmap, Workspace.temporary());
                },
                BloomKernel.dispatch());
        BlockSplitBloomFilter theirs = new BlockSplitBloomFilter(new byte[4096]);
        Arrays.stream(hashes, 0, hashes.length / 2).forEach(theirs::insertHash);
        checkBitset(ours, theirs);
        checkBitmap(bitmap, passed[0], hashes.length, row -> theirs.findHash(hashes[row]));
    }

    /** Takes the most keys for which a size is chosen, where the rate must be just met. */
    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.01, 0.002})
    void isJustLargeEnoughForItsRate(double rate, SplittableRandom random) {
        int keys = 1 << 16;
        long bytes = BloomFilter.bytesFor(keys, rate);
        while (BloomFilter.bytesFor(keys + 100, rate) == bytes) {
            keys += 100;
        }
        try (Arena arena = Arena.ofConfined()) {
            BloomFilter filter = BloomFilter.create(keys, rate, arena);
            assertThat(filter.bitset().byteSize()).isEqualTo(bytes).isEqualTo(Long.highestOneBit(bytes));
            filter.insert(Column.of(random.longs(keys).toArray()));
            int probes = (int) (1500 / rate);
            int passed = filter.probe(Column.of(random.longs(probes).toArray()), arena.allocate(probes));
            assertThat((double) passed / probes).isBetween(0.8 * rate, 1.2 * rate);
        }
    }

    private static BloomFilter emptyFilter(Memory memory, int bytes, Sandbox sandbox) {
        return BloomFilter.wrap(sandbox.allocate(memory, bytes).fill((byte) 0));
    }

    private static long hash(BlockSplitBloomFilter filter, Object value) {
        return filter.hash(
                switch (value) {
                    case byte[] bytes -> Binary.fromConstantByteArray(bytes);
                    case Boolean truth -> truth ? 1 : 0;
                    case Byte _, Short _ -> ((Number) value).intValue(); // Parquet stores these as ints
                    default -> value;
                });
    }

    private static void checkBitset(BloomFilter ours, BlockSplitBloomFilter theirs) throws IOException {
        ByteArrayOutputStream bitset = new ByteArrayOutputStream();
        theirs.writeTo(bitset);
        assertThat(ours.bitset().toArray(JAVA_BYTE)).isEqualTo(bitset.toByteArray());
    }

    private static void checkBitmap(MemorySegment bitmap, int passed, int rows, IntPredicate mayBePresent) {
        int[] expected = IntStream.range(0, rows).filter(mayBePresent).toArray();
        assertThat(BitSet.valueOf(bitmap.toArray(JAVA_BYTE)).stream().toArray()).isEqualTo(expected);
        assertThat(passed).isEqualTo(expected.length);
    }
}
