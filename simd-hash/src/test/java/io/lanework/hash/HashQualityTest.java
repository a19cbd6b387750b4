package io.lanework.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Statistics of the default hash, after SMHasher's. A random function passes a whole run but once in a million. */
@OnEveryPath
@DisabledIfSystemProperty(
        named = "lanework.test.bits",
        matches = "128|256|widest|auto",
        disabledReason = "every path gives the same hashes, and the scalar one needs no warming up")
@Tag("slow")
class HashQualityTest {
    /** In standard deviations. A run makes some 200,000 comparisons. */
    private static final double LIMIT = 7.5;

    /** The ways in which a key's bytes can be given. */
    enum Shape {
        INT(4),
        LONG(8),
        INT128(16),
        TWO_INTS(8),
        TWO_LONGS(16),
        STRING_OF_3(3),
        STRING_OF_8(8),
        STRING_OF_13(13),
        STRING_OF_16(16),
        STRING_OF_17(17),
        STRING_OF_32(32),
        STRING_OF_70(70);

        final int width;

        Shape(int width) {
            this.width = width;
        }

        /** Hashes keys that lie end to end. */
        long[] hash(byte[] keys, long seed) {
            MemorySegment all = MemorySegment.ofArray(keys);
            int count = keys.length / width;
            int[] offsets =
                    IntStream.rangeClosed(0, count).map(row -> row * width).toArray();
            List<Column> columns = switch (this) {
                case INT -> List.of(Column.ofInts(all));
                case LONG -> List.of(Column.ofLongs(all));
                case INT128 -> List.of(Column.ofInt128s(all));
                case TWO_INTS -> List.of(Column.ofInts(half(keys, 0)), Column.ofInts(half(keys, 1)));
                case TWO_LONGS -> List.of(Column.ofLongs(half(keys, 0)), Column.ofLongs(half(keys, 1)));
                default -> List.of(Column.ofBinary(MemorySegment.ofArray(offsets), all));
            };
            long[] hashes = new long[count];
            Hashes.defaultHash().withSeed(seed).hash(columns, MemorySegment.ofArray(hashes), Workspace.temporary());
            return hashes;
        }

        private MemorySegment half(byte[] keys, int which) {
            byte[] half = new byte[keys.length / 2];
            for (int at = 0; at < keys.length; at += width) {
                System.arraycopy(keys, at + which * width / 2, half, at / 2, width / 2);
            }
            return MemorySegment.ofArray(half);
        }

        byte[] join(int count, IntFunction<byte[]> key) {
            ByteBuffer keys = ByteBuffer.allocate(count * width);
            IntStream.range(0, count).forEach(row -> keys.put(key.apply(row)));
            return keys.array();
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachBitOfAKeyFlipsEachBitOfTheHashHalfTheTime(Shape shape, SplittableRandom random) {
        byte[] keys = Sample.bytes(shape.width << 13, random);
        long seed = random.nextLong();
        long[] hashes = shape.hash(keys, seed);
        for (int bit = 0; bit < 8 * shape.width; bit++) {
            byte[] flipped = keys.clone();
            for (int at = bit / 8; at < flipped.length; at += shape.width) {
                flipped[at] ^= (byte) (1 << (bit % 8));
            }
            assertThat(worstBias(hashes, shape.hash(flipped, seed)))
                    .as("key bit %d", bit)
                    .isLessThan(LIMIT);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachBitOfTheSeedFlipsEachBitOfTheHashHalfTheTime(Shape shape, SplittableRandom random) {
        byte[] keys = Sample.bytes(shape.width << 13, random);
        long seed = random.nextLong();
        long[] hashes = shape.hash(keys, seed);
        for (int bit = 0; bit < Long.SIZE; bit++) {
            assertThat(worstBias(hashes, shape.hash(keys, seed ^ (1L << bit))))
                    .as("seed bit %d", bit)
                    .isLessThan(LIMIT);
        }
    }

    @ParameterizedTest
    @EnumSource
    void spreadsSequentialAndStridedKeys(Shape shape, SplittableRandom random) {
        int count = 1 << 15;
        for (int start = 0; start + 15 <= 8 * shape.width; start += 1 + shape.width / 2) {
            int shift = start;
            byte[] keys = shape.join(count, row -> {
                byte[] key = new byte[shape.width];
                for (int bit = 0; bit < 15; bit++) {
                    key[(shift + bit) / 8] |= (byte) (((row >> bit) & 1) << ((shift + bit) % 8));
                }
                return key;
            });
            checkSpread("stride 2^" + shift, shape.hash(keys, shift % 2 == 0 ? 0 : random.nextLong()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void spreadsSparseKeys(Shape shape) {
        List<byte[]> keys = new ArrayList<>();
        int mostBitsSet = shape.width <= 4 ? 4 : shape.width <= 8 ? 3 : 2;
        addSparse(new byte[shape.width], 0, mostBitsSet, keys);
        checkSpread("sparse", shape.hash(shape.join(keys.size(), keys::get), 0));
    }

    private static void addSparse(byte[] key, int fromBit, int bitsLeft, List<byte[]> keys) {
        keys.add(key);
        for (int bit = fromBit; bitsLeft > 0 && bit < 8 * key.length; bit++) {
            byte[] denser = key.clone();
            denser[bit / 8] |= (byte) (1 << (bit % 8));
            addSparse(denser, bit + 1, bitsLeft - 1, keys);
        }
    }

    @Test
    void spreadsTextGridsAndRunsOfZeros() {
        int count = 1 << 15;
        String[] names = new String[count];
        Arrays.setAll(names, row -> "Customer#" + (1_000_000 + row) + "@example");
        checkSpread("names", Hashes.hash(Column.of(names)));

        int[] across = IntStream.range(0, count).map(row -> row % 181).toArray();
        int[] down = IntStream.range(0, count).map(row -> row / 181).toArray();
        checkSpread("grid", Hashes.hash(Column.of(across), Column.of(down)));

        int[] offsets =
                IntStream.rangeClosed(0, 4096).map(row -> row * (row - 1) / 2).toArray();
        MemorySegment zeros = MemorySegment.ofArray(new byte[offsets[4096]]);
        checkSpread("zeros", Hashes.hash(Column.ofBinary(MemorySegment.ofArray(offsets), zeros)));
    }

    @Test
    void theseStatisticsRejectAMultiplicativeHash(SplittableRandom random) {
        long factor = random.nextLong() | 1;
        long[] strided = IntStream.range(0, 1 << 15)
                .mapToLong(row -> (row << 4) * factor)
                .toArray();
        long[] flipped = IntStream.range(0, 1 << 15)
                .mapToLong(row -> ((row << 4) | 8) * factor)
                .toArray();
        assertThat(worstCrowding(strided)).isGreaterThan(LIMIT);
        assertThat(worstBias(strided, flipped)).isGreaterThan(LIMIT);
    }

    private static void checkSpread(String keys, long[] hashes) {
        long[] sorted = hashes.clone();
        Arrays.sort(sorted);
        assertThat(IntStream.range(1, sorted.length).filter(i -> sorted[i] == sorted[i - 1]))
                .as("collisions of %s", keys)
                .isEmpty();
        assertThat(worstCrowding(hashes)).as("crowding of %s", keys).isLessThan(LIMIT);
    }

    /** How far from half the time any bit differs, in standard deviations. */
    private static double worstBias(long[] hashes, long[] others) {
        double worst = 0;
        for (int bit = 0; bit < Long.SIZE; bit++) {
            long flips = 0;
            for (int row = 0; row < hashes.length; row++) {
                flips += ((hashes[row] ^ others[row]) >>> bit) & 1;
            }
            worst = Math.max(worst, Math.abs(2 * flips - hashes.length) / Math.sqrt(hashes.length));
        }
        return worst;
    }

    /** Chi-squared over the buckets that any 10 neighbouring bits choose, in standard deviations (Wilson and Hilferty). */
    private static double worstCrowding(long[] hashes) {
        int buckets = 1 << 10;
        double mean = (double) hashes.length / buckets;
        double variance = 2.0 / (9 * (buckets - 1));
        double worst = 0;
        for (int lowest = 0; lowest < Long.SIZE; lowest++) {
            int[] counts = new int[buckets];
            for (long hash : hashes) {
                counts[(int) Long.rotateRight(hash, lowest) & (buckets - 1)]++;
            }
            double chiSquared = Arrays.stream(counts)
                    .mapToDouble(count -> (count - mean) * (count - mean) / mean)
                    .sum();
            worst = Math.max(worst, (Math.cbrt(chiSquared / (buckets - 1)) - 1 + variance) / Math.sqrt(variance));
        }
        return worst;
    }
}
