package io.lanework.hash;

import static io.lanework.kernels.ColumnType.BINARY;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import io.lanework.fixtures.Lengths;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.RunsOn;
import io.lanework.fixtures.Sandbox;
import io.lanework.fixtures.VectorPath;
import io.lanework.hash.internal.function.Stripes;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The named functions, against hash4j. */
@OnEveryPath
@RunsOn(KernelGroup.HASHES)
class HasherTest {
    enum Function {
        MURMUR3,
        XXH64,
        XXH3;

        Hasher hasher(long seed) {
            return switch (this) {
                case MURMUR3 -> Hashes.murmur3().withSeed(seed & 0xFFFFFFFFL);
                case XXH64 -> Hashes.xxh64().withSeed(seed);
                case XXH3 -> Hashes.xxh3().withSeed(seed);
            };
        }

        long oracle(byte[] bytes, long seed) {
            return switch (this) {
                case MURMUR3 ->
                    bytes == null ? (int) seed : Hashing.murmur3_32((int) seed).hashBytesToInt(bytes);
                case XXH64 -> bytes == null ? seed : Hashing.xxh64(seed).hashBytesToLong(bytes);
                case XXH3 -> bytes == null ? seed : Hashing.xxh3_64(seed).hashBytesToLong(bytes);
            };
        }

        void check(List<Sample> key, long seed, MemorySegment hashes) {
            long[] expected = IntStream.range(0, key.getFirst().size())
                    .mapToLong(row -> {
                        long hash = seed;
                        for (Sample column : key) {
                            hash = oracle(column.rows().get(row), hash);
                        }
                        return hash;
                    })
                    .toArray();
            assertThat(Sandbox.read(hashes, hasher(0).byteSize())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource
    void chainsColumnsOfEveryTypeAndLength(Function function, SplittableRandom random, Sandbox sandbox) {
        Workspace parallel = sandbox.changingOver(sandbox.shrunkWorkspace(3));
        for (int length : Lengths.past(16)) {
            for (ColumnType type : ColumnType.values()) {
                int count = Math.min(length, 5000);
                List<Sample> key = Sample.key(type, count, random);
                List<Column> columns = Sample.columns(key, sandbox, random);
                long seed = random.nextBoolean() ? 0 : random.nextLong();
                Hasher hasher = function.hasher(seed);
                MemorySegment hashes =
                        sandbox.allocate(Memory.forTurn(random.nextInt(3)), (long) count * hasher.byteSize());
                Workspace workspace = random.nextBoolean() ? parallel : Workspace.temporary();
                int atOnce = random.nextInt(1, key.size() + 1);
                hasher.hash(columns.subList(0, atOnce), hashes, workspace);
                if (atOnce < key.size()) {
                    hasher.chain(columns.subList(atOnce, key.size()), hashes, workspace);
                }
                function.check(key, seed, hashes);
            }
        }
    }

    /** Such a column is hashed many batches at a time. */
    @ParameterizedTest
    @EnumSource
    void hashesALongNativeColumnIntoAnyMemory(Memory memory, SplittableRandom random, Sandbox sandbox) {
        Sample sample = Sample.random(ColumnType.LONG, 40_003, random);
        long[] values = IntStream.range(0, sample.size())
                .mapToLong(row -> (Long) sample.boxed(row))
                .toArray();
        MemorySegment hashes = sandbox.allocate(memory, 8L * values.length);
        Hashes.xxh3().hash(Column.ofLongs(sandbox.copy(Memory.NATIVE, 8, values)), hashes);
        Function.XXH3.check(List.of(sample), 0, hashes);
    }

    /** XXH3 changes its method at 4, 9, 17, 129 and 241 bytes, and then works in blocks of 1,024. */
    @ParameterizedTest
    @EnumSource
    void hashesStringsOfEveryLength(Function function, SplittableRandom random, Sandbox sandbox) {
        Sample strings = Sample.of(BINARY, 2200, row -> Sample.bytes(row == 77 ? 100_003 : 2199 - row, random));
        for (Memory memory : Memory.values()) {
            long seed = memory == Memory.HEAP ? 0 : random.nextLong();
            Hasher hasher = function.hasher(seed);
            MemorySegment hashes = sandbox.allocate(memory, (long) strings.size() * hasher.byteSize());
            hasher.hash(strings.column(memory, sandbox, random), hashes);
            function.check(List.of(strings), seed, hashes);
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void staysRightAndOffTheHeapOnceCompiled(Function function, SplittableRandom random, Sandbox sandbox) {
        int count = 1 << 13;
        long seed = random.nextLong();
        Hasher hasher = function.hasher(seed);
        MemorySegment hashes = sandbox.allocate(Memory.NATIVE, (long) count * hasher.byteSize());
        for (ColumnType type : List.of(ColumnType.INT, ColumnType.LONG, ColumnType.INT128)) {
            Sample dense = Sample.random(type, count, random);
            Sample sparse = Sample.of(
                    type,
                    count,
                    row -> random.nextBoolean() ? null : dense.rows().get(row));
            Column first = dense.column(Memory.NATIVE, sandbox, random);
            Column second = sparse.column(Memory.NATIVE, sandbox, random);
            VectorPath.warmUp(
                    count,
                    rows -> hasher.hash(
                            List.of(first.slice(0, rows), second.slice(0, rows)), hashes, Workspace.temporary()),
                    hasher.spec().function().words(type.byteSize()),
                    Scan.of(hasher.byteSize()));
            function.check(List.of(dense, sparse), seed, hashes);
        }
    }

    @ParameterizedTest
    @EnumSource
    @Tag("slow")
    void hashesStringsRightAndOffTheHeapOnceCompiled(Function function, SplittableRandom random, Sandbox sandbox) {
        Sample strings =
                Sample.of(BINARY, 1 << 12, row -> Sample.bytes(random.nextInt(row % 512 < 128 ? 400 : 40), random));
        Column column = strings.column(Memory.NATIVE, sandbox, random);
        long seed = random.nextLong();
        Hasher hasher = function.hasher(seed);
        MemorySegment hashes = sandbox.allocate(Memory.NATIVE, (long) strings.size() * hasher.byteSize());
        VectorPath.warmUp(
                strings.size(),
                rows -> hasher.hash(column.slice(0, rows), hashes),
                function == Function.XXH3
                        ? Stripes.DISPATCH
                        : hasher.spec().function().strings());
        function.check(List.of(strings), seed, hashes);
    }
}
