package io.lanework.bench.shell;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.Well19937c;

/** Columns in native memory, which the garbage collector frees. Each shell draws the same values. */
public final class Generators {
    private static final Random RANDOM = new Random(1);

    private Generators() {}

    /** Ints from 0 up to {@code bound}. */
    public static Column randomInts(int rows, int bound) {
        return Column.ofInts(Arena.ofAuto()
                .allocateFrom(JAVA_INT, RANDOM.ints(rows, 0, bound).toArray()));
    }

    /** Longs that are almost surely distinct. */
    public static Column randomLongs(int rows) {
        return Column.ofLongs(
                Arena.ofAuto().allocateFrom(JAVA_LONG, RANDOM.longs(rows).toArray()));
    }

    /** The ints from 0 up to {@code rows}, each once. */
    public static Column shuffled(int rows) {
        return Column.ofInts(Arena.ofAuto()
                .allocateFrom(
                        JAVA_INT, IntArrays.shuffle(IntStream.range(0, rows).toArray(), RANDOM)));
    }

    /** Values of a column, each as likely as any other: foreign keys to it. */
    public static Column sample(Column column, int rows) {
        return Selections.take(column, randomInts(rows, column.size()).values(), Arena.ofAuto());
    }

    /** Values of a column, its first rows the most often. */
    public static Column zipf(Column column, int rows, double exponent) {
        ZipfDistribution ranks = new ZipfDistribution(new Well19937c(RANDOM.nextLong()), column.size(), exponent);
        return Selections.take(
                column,
                MemorySegment.ofArray(
                        IntStream.generate(() -> ranks.sample() - 1).limit(rows).toArray()),
                Arena.ofAuto());
    }
}
