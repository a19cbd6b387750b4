package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;

/** The minimum or the maximum of a column. The state is the result so far. */
@SuppressWarnings("ClassInitializationDeadlock") // the subclasses are named only in a method that runs later
public abstract class Extreme extends Accumulator {
    public static final AggregateFunction<Extreme> MIN = function("min", false);
    public static final AggregateFunction<Extreme> MAX = function("max", true);

    Extreme(int words, Slots slots) {
        super(words, slots);
    }

    private static AggregateFunction<Extreme> function(String name, boolean isMax) {
        return new AggregateFunction<>(
                name,
                AggregateFunction.Takes.ANYTHING,
                (inputs, slots) -> create(inputs.getFirst(), isMax, slots),
                (extreme, output) -> extreme.values(output.step()));
    }

    private static Extreme create(ColumnType type, boolean isMax, Slots slots) {
        return switch (type) {
            case BINARY -> new ExtremeString(isMax, slots);
            case INT128 -> new ExtremeInt128(isMax, slots);
            default -> new ExtremeNumber(type, isMax, slots);
        };
    }

    /** A row for each group, of the column's type. */
    abstract ColumnData values(Operation step);

    @Override
    final List<ColumnData> state(Operation step) {
        return List.of(values(step));
    }

    @Override
    public final int stateColumns() {
        return 1;
    }

    @Override
    final void merge(List<ColumnData> states, GroupedRows rows) {
        add(states, rows);
    }
}
