package io.lanework.sort;

import io.lanework.fixtures.Distribution;
import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The types of keys, each held in tests as its raw bits in a long, and their orders as the JDK defines them. */
enum KeyType {
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8);

    /** An order, and the same as a comparator of raw bits. */
    record Order(SortOrder order, Comparator<Long> comparator) {
        /** The indexes of the keys, as a stable sort leaves them. */
        int[] indexes(long[] keys) {
            return IntStream.range(0, keys.length)
                    .boxed()
                    .sorted(Comparator.comparing(index -> keys[index], comparator))
                    .mapToInt(index -> index)
                    .toArray();
        }

        long[] sorted(long[] keys) {
            return take(keys, indexes(keys));
        }
    }

    final int width;

    KeyType(int width) {
        this.width = width;
    }

    static long[] take(long[] values, int[] indexes) {
        return Arrays.stream(indexes).mapToLong(index -> values[index]).toArray();
    }

    boolean isFloat() {
        return this == FLOAT || this == DOUBLE;
    }

    double value(long bits) {
        return this == FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    long bits(double value) {
        return this == FLOAT ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }

    /** Makes all NaNs one, since they tie. */
    long[] canonical(long[] keys) {
        return isFloat() ? Arrays.stream(keys).map(key -> bits(value(key))).toArray() : keys;
    }

    /** Keys of some shape. As floats, the extremes are both zeros and NaNs of both signs; infinities are added. */
    long[] keys(int count, SplittableRandom random) {
        long[] keys = Distribution.forTurn(random.nextInt(1000)).keys(width, count, random);
        for (int i = random.nextBoolean() ? count : 0; isFloat() && i < count; i += random.nextInt(1, 30)) {
            keys[i] = bits(random.nextBoolean() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        }
        return keys;
    }

    Order ascending() {
        return new Order(SortOrder.ASCENDING, isFloat() ? Comparator.comparingDouble(this::value) : Long::compare);
    }

    Order anyOrder(SplittableRandom random) {
        boolean unsigned = !isFloat() && random.nextInt(3) == 0;
        boolean descending = random.nextInt(3) == 0;
        Comparator<Long> comparator =
                unsigned ? Long::compareUnsigned : ascending().comparator();
        SortOrder order = descending ? SortOrder.DESCENDING : SortOrder.ASCENDING;
        return new Order(unsigned ? order.unsigned() : order, descending ? comparator.reversed() : comparator);
    }

    Entries entries(MemorySegment keys) {
        return switch (this) {
            case INT -> Entries.ofInts(keys);
            case LONG -> Entries.ofLongs(keys);
            case FLOAT -> Entries.ofFloats(keys);
            case DOUBLE -> Entries.ofDoubles(keys);
        };
    }

    Entries entries(MemorySegment keys, MemorySegment payloads, int payloadWidth) {
        return switch (payloadWidth) {
            case 0 -> entries(keys);
            case 4 -> entries(keys).withIntPayloads(payloads);
            default -> entries(keys).withLongPayloads(payloads);
        };
    }

    Column column(MemorySegment values) {
        return switch (this) {
            case INT -> Column.ofInts(values);
            case LONG -> Column.ofLongs(values);
            case FLOAT -> Column.ofFloats(values);
            case DOUBLE -> Column.ofDoubles(values);
        };
    }

    /** A new array of this type, as a segment. */
    MemorySegment array(int count) {
        return switch (this) {
            case INT -> MemorySegment.ofArray(new int[count]);
            case LONG -> MemorySegment.ofArray(new long[count]);
            case FLOAT -> MemorySegment.ofArray(new float[count]);
            case DOUBLE -> MemorySegment.ofArray(new double[count]);
        };
    }
}
