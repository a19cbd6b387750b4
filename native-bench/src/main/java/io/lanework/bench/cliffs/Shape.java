package io.lanework.bench.cliffs;

import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** An ordinary form of input: the keys of a left side, and those of a right side that it refers to. */
enum Shape {
    RANDOM,
    SORTED,
    REVERSED,
    /** The left keys follow Zipf's law. */
    SKEWED,
    /** Nine tenths of both sides have one key. */
    HOT_KEY,
    TEN_VALUES,
    ONE_DUPLICATE,
    ONE_NULL,
    HALF_NULLS,
    /** Numbers agree in their top 24 bits, and strings start with the bytes that others end with. */
    COMMON_PREFIX,
    DENSE,
    DENSE_BUT_ONE,
    SMALL_LEFT,
    SMALL_RIGHT;

    private static final int SMALL_SIDE = 1000;

    /** Whether a join that lists its pairs would return a quadratic number. */
    boolean multiplies() {
        return this == HOT_KEY || this == TEN_VALUES;
    }

    /** The shape that this one is held against. */
    Shape plain(Work work) {
        return this == DENSE_BUT_ONE && work.isJoin() ? DENSE : RANDOM;
    }

    /** How many times as long as the plain shape this one may take. One odd row should make little difference to a join. */
    double allowance(Work work) {
        return work.isJoin() && (this == ONE_DUPLICATE || this == ONE_NULL || this == DENSE_BUT_ONE) ? 1.3 : 2;
    }

    /** The right side has a quarter of the left's rows, unless one of them is small. */
    Sides generate(int rows, Arena arena) {
        SplittableRandom random = new SplittableRandom(rows);
        long[] right = rightKeys(this == SMALL_RIGHT ? SMALL_SIDE : this == SMALL_LEFT ? rows : rows / 4, random);
        long[] left = LongStream.generate(() -> right[
                        this == SKEWED
                                ? (int) Math.pow(right.length, random.nextDouble()) - 1
                                : random.nextInt(right.length)])
                .limit(this == SMALL_LEFT ? SMALL_SIDE : rows)
                .toArray();
        if (this == DENSE_BUT_ONE) {
            left[left.length / 2] = right[right.length / 2] = Long.MAX_VALUE;
        }
        return new Sides(side(left, random, arena), side(right, random, arena));
    }

    private long[] rightKeys(int rows, SplittableRandom random) {
        long[] keys = random.longs(rows).toArray();
        switch (this) {
            case HOT_KEY -> Arrays.setAll(keys, row -> row % 10 == 0 ? keys[row] : keys[0]);
            case TEN_VALUES -> Arrays.setAll(keys, row -> keys[row % 10]);
            case ONE_DUPLICATE -> keys[rows - 1] = keys[0];
            case COMMON_PREFIX -> Arrays.setAll(keys, row -> keys[row] | (-1L << 40));
            case DENSE, DENSE_BUT_ONE -> Arrays.setAll(keys, row -> row * 1_000_003L % rows);
            default -> {}
        }
        return keys;
    }

    private Side side(long[] keys, SplittableRandom random, Arena arena) {
        if (this == SORTED || this == REVERSED) {
            LongUnaryOperator flip = key -> this == REVERSED ? ~key : key;
            keys = Arrays.stream(keys).map(flip).sorted().map(flip).toArray();
        }
        int middle = keys.length / 2;
        IntPredicate isNull = this == HALF_NULLS ? _ -> random.nextBoolean() : row -> this == ONE_NULL && row == middle;
        return new Side(keys, isNull, this == COMMON_PREFIX, arena);
    }

    record Sides(Side left, Side right) {}
}
