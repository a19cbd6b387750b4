package io.lanework.hash.internal.scheme;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Distribution;
import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.hash.internal.Mixer;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract of all table schemes, against a {@link HashMap}. */
@OnEveryPath
class SchemeTest {
    static Stream<Arguments> hashings() {
        return Stream.of(HashedFormat.values())
                .flatMap(hashing -> Stream.of(Arguments.of(hashing, 4), Arguments.of(hashing, 8)));
    }

    @ParameterizedTest
    @MethodSource("hashings")
    void mapsEachKeyToOneOfItsValues(HashedFormat hashing, int width, SplittableRandom random, Sandbox sandbox) {
        Workspace workspace = sandbox.shrunkWorkspace(3);
        for (Distribution shape : Distribution.values()) {
            for (int count : new int[] {0, 1, random.nextInt(2, 70), random.nextInt(5000, 9000)}) {
                long[] keys = shape.keys(width, count, random);
                long[] others = Distribution.forTurn(count).keys(width, count + 9, random);
                check(hashing.of(width), width, keys, others, count, random.nextInt(1, 4), workspace, sandbox);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("hashings")
    @Tag("slow")
    void growsWhenThereAreMoreKeysThanExpected(
            HashedFormat hashing, int width, SplittableRandom random, Sandbox sandbox) {
        long[] keys = random.ints(30_000).asLongStream().toArray();
        for (int workers : new int[] {1, 3}) {
            TableMemory table = check(
                    hashing.of(width), width, keys, new long[] {0, -1}, 1, workers, sandbox.workspace(3), sandbox);
            assertThat(table.capacity).isGreaterThan(29_000);
        }
    }

    /** Keys that share one home overflow every bucket, chain and neighbourhood near it. */
    @ParameterizedTest
    @MethodSource("hashings")
    void takesKeysThatAllShareOneHome(HashedFormat hashing, int width, SplittableRandom random, Sandbox sandbox) {
        long[] crowd = withFirstHome(400, width, 1 << 10, random, sandbox);
        for (int workers : new int[] {1, 3}) {
            TableMemory table = check(
                    hashing.of(width),
                    width,
                    Arrays.copyOf(crowd, 300),
                    crowd,
                    300,
                    workers,
                    sandbox.workspace(3),
                    sandbox);
            if (hashing == HashedFormat.HOPSCOTCH) {
                assertThat(table.seed)
                        .as("a full neighbourhood forces a rebuild")
                        .isNotEqualTo(TableMemory.FIRST_SEED);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    @Tag("slow")
    void aPackedTableMapsEachKeyToOneOfItsValues(int width, SplittableRandom random, Sandbox sandbox) {
        for (Distribution shape : Distribution.values()) {
            for (int count : new int[] {0, 1, 63, 64, 4095, random.nextInt(5000, 9000)}) {
                int fixedBits = random.nextBoolean() ? 0 : random.nextInt(1, 25);
                long top = random.nextLong() << (8 * width - fixedBits);
                long low = -1L >>> (64 - 8 * width + fixedBits);
                UnaryOperator<long[]> fix = keys -> LongStream.of(keys)
                        .map(key -> (top & ~low) | (key & low))
                        .toArray();
                long[] keys = fix.apply(shape.keys(width, count, random));
                long[] others = fix.apply(Distribution.forTurn(count).keys(width, count + 9, random));
                long expected = random.nextInt(4) == 0 ? count / 3 : count;
                TableFormat scheme = new PackedFormat(width, fixedBits, count);
                check(scheme, width, keys, others, expected, random.nextInt(1, 4), sandbox.shrunkWorkspace(3), sandbox);
            }
        }
    }

    /** The products of these keys are the small and the nearly all-ones numbers, which meet in two slots and look like empty ones. */
    @Test
    void aPackedTableTakesKeysThatDefeatItsHash(Sandbox sandbox) {
        long inverse = BigInteger.valueOf(PackedTable.FACTOR)
                .modInverse(BigInteger.TWO.pow(64))
                .longValue();
        for (int count : new int[] {1, 300, 9000}) {
            long[] keys =
                    LongStream.range(0, count).map(product -> product * inverse).toArray();
            long[] others =
                    LongStream.range(-2000, 0).map(product -> product * inverse).toArray();
            for (int workers : new int[] {1, 3}) {
                TableFormat scheme = new PackedFormat(8, 0, Math.max(count, others.length));
                TableMemory table = check(scheme, 8, keys, others, count, workers, sandbox.workspace(3), sandbox);
                assertThat(table.seed == TableMemory.FIRST_SEED).isEqualTo(count < 9000);
                check(scheme, 8, others, keys, others.length, workers, sandbox.workspace(3), sandbox);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8})
    void anArrayTakesItsWholeRangeAndMissesAllElse(int width, SplittableRandom random, Sandbox sandbox) {
        long greatest = width == 4 ? Integer.MAX_VALUE : Long.MAX_VALUE;
        for (long least : new long[] {~greatest, -700, 0, greatest - 2999}) {
            long[] keys = random.longs(2000, 0, 3000).map(step -> least + step).toArray();
            LongStream near = LongStream.range(-9, 3009).map(step -> least + step);
            long[] others = LongStream.concat(
                            near, LongStream.of(least + (1L << 32), least + 4096, greatest, ~greatest))
                    .toArray();
            check(
                    ArrayFormat.of(width, least, 3000),
                    width,
                    keys,
                    others,
                    2000,
                    random.nextInt(1, 4),
                    sandbox.workspace(3),
                    sandbox);
        }
    }

    /** Returns keys whose home under the first seed is the first of {@code homes}. */
    private static long[] withFirstHome(int count, int width, int homes, SplittableRandom random, Sandbox sandbox) {
        long[] tried = random.ints(2L * count * homes).asLongStream().toArray();
        int[] home = new int[tried.length];
        Mixer.of(width)
                .pick(0)
                .homes(sandbox.copy(Memory.NATIVE, width, tried), 0, tried.length, TableMemory.FIRST_SEED, homes, home);
        return IntStream.range(0, tried.length)
                .filter(i -> home[i] == 0)
                .mapToLong(i -> tried[i])
                .limit(count)
                .toArray();
    }

    /** Inserts each key with its index, and looks up those and the others. */
    private static TableMemory check(
            TableFormat scheme,
            int width,
            long[] keys,
            long[] others,
            long expected,
            int workers,
            Workspace workspace,
            Sandbox sandbox) {
        MemorySegment all = sandbox.copy(
                Memory.NATIVE,
                width,
                LongStream.concat(LongStream.of(keys), LongStream.of(others)).toArray());
        long[] stored = Sandbox.read(all, width);
        int[] given = new int[keys.length];
        try (Operation operation = Operation.begin(workspace)) {
            TableBuilder filler = new TableBuilder(scheme, workers, operation);
            TableMemory table = filler.fill(
                    expected,
                    keys.length,
                    () -> {},
                    (worker, inserter) -> operation.workers.forEachBatch(
                            Workers.chunkStart(keys.length, workers, worker),
                            Workers.chunkStart(keys.length, workers, worker + 1),
                            (first, count) -> {
                                int[] values = IntStream.range((int) first, (int) first + Segments.BATCH)
                                        .toArray();
                                inserter.insert(all, first, count, values);
                                System.arraycopy(values, 0, given, (int) first, count);
                            }));

            Map<Long, Integer> oracle = new HashMap<>();
            IntStream.range(0, keys.length).forEach(i -> oracle.putIfAbsent(stored[i], given[i]));
            assertThat(oracle.keySet().stream().filter(key -> stored[oracle.get(key)] != key))
                    .as("keys with another's value")
                    .isEmpty();
            assertThat(given)
                    .isEqualTo(Arrays.stream(stored, 0, keys.length)
                            .mapToInt(oracle::get)
                            .toArray());
            assertThat(filler.size()).isEqualTo(oracle.size());

            TableHandle handle = scheme.newHandle(operation);
            handle.use(table);
            operation.workers.forEachBatch(0, stored.length, (first, count) -> {
                int[] found = new int[Segments.BATCH + 16];
                boolean allFound = handle.find(all, first, count, found);
                int[] wanted = Arrays.stream(stored, (int) first, (int) first + count)
                        .mapToInt(key -> oracle.getOrDefault(key, -1))
                        .toArray();
                assertThat(Arrays.stream(found, 0, count)
                                .map(value -> Math.max(value, -1))
                                .toArray())
                        .isEqualTo(wanted);
                assertThat(allFound).isEqualTo(IntStream.of(wanted).allMatch(value -> value >= 0));
            });
            return table;
        }
    }
}
