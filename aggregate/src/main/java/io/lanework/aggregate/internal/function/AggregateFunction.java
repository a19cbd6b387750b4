package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.FloatFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * What a caller can ask of a group. A function is a constant in the class of its accumulator.
 *
 * @param factory functions of the same columns that have the same one share an accumulator
 * @param needsCounts whether the reader is given the number of values in each group, for a function of one column
 */
public record AggregateFunction<A extends Accumulator>(
        String name, Takes takes, Factory<A> factory, Reader<A> reader, boolean needsCounts) {
    /** The types of the columns that a function takes. */
    public enum Takes {
        ANYTHING,
        NUMBERS_OR_BOOLEANS,
        NUMBERS,
        INTEGERS;

        boolean includes(ColumnType type) {
            return this == ANYTHING
                    || ColumnData.isInteger(type)
                    || type == ColumnType.INT128
                    || (this != INTEGERS && FloatFormat.of(type) != null)
                    || (this == NUMBERS_OR_BOOLEANS && type == ColumnType.BOOLEAN);
        }
    }

    /** Makes the accumulator of one table. */
    public interface Factory<A> {
        A create(List<ColumnType> inputs, Slots slots);
    }

    /** Makes the output column, with a row for each group. If it gives that a bitmap, it decides which rows are null. */
    public interface Reader<A> {
        ColumnData read(A accumulator, Output output);
    }

    /**
     * What a reader needs beside its accumulator.
     *
     * @param column counts the keys and then the aggregates from 0, for messages
     * @param step gives the memory of the column
     */
    public record Output(int column, Supplier<ColumnData> counts, Operation step) {}

    AggregateFunction(String name, Takes takes, Factory<A> factory, Reader<A> reader) {
        this(name, takes, factory, reader, false);
    }

    public void check(ColumnType type) {
        if (!takes.includes(type)) {
            throw new IllegalArgumentException(
                    "column has type " + type + ", which has no " + name + "; pass a column of "
                            + takes.name().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
    }

    /** Takes an accumulator from this function's factory. The column lasts until the step ends or that changes. */
    @SuppressWarnings("unchecked")
    public ColumnData read(Accumulator accumulator, Output output) {
        return accumulator.withNulls(reader.read((A) accumulator, output), output.step);
    }

    @Override
    public String toString() {
        return name;
    }
}
