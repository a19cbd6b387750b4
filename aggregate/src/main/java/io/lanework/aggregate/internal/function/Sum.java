package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.key.FloatFormat;

/** An accumulator from which sums and averages are read. */
@SuppressWarnings("ClassInitializationDeadlock") // the subclasses are named only in a lambda that runs later
public abstract class Sum extends Accumulator {
    private static final AggregateFunction.Factory<Sum> FACTORY = (inputs, slots) ->
            FloatFormat.of(inputs.getFirst()) != null ? new FloatSum(slots) : new IntegerSum(inputs.getFirst(), slots);

    public static final AggregateFunction<Sum> SUM = new AggregateFunction<>(
            "sum", AggregateFunction.Takes.NUMBERS_OR_BOOLEANS, FACTORY, (sum, output) -> sum.totals(false, output));

    public static final AggregateFunction<Sum> WIDE_SUM = new AggregateFunction<>(
            "wide sum", AggregateFunction.Takes.INTEGERS, FACTORY, (sum, output) -> sum.totals(true, output));

    public static final AggregateFunction<Sum> SATURATING_SUM = new AggregateFunction<>(
            "saturating sum",
            AggregateFunction.Takes.INTEGERS,
            FACTORY,
            (sum, output) -> ((IntegerSum) sum).totals(true, true, output));
    public static final AggregateFunction<Sum> AVERAGE =
            new AggregateFunction<>("average", AggregateFunction.Takes.NUMBERS, FACTORY, Sum::averages, true);

    Sum(int words, Slots slots) {
        super(words, slots);
    }

    /** @param isWide whether a sum of integers is wanted in 128 bits */
    abstract ColumnData totals(boolean isWide, AggregateFunction.Output output);

    /** The sum of one group, rounded. */
    abstract double asDouble(int group);

    private ColumnData averages(AggregateFunction.Output output) {
        ColumnData counts = output.counts().get();
        return doubles(group -> asDouble(group) / (double) counts.rawValue(group), output.step());
    }
}
