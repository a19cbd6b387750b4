package io.lanework.aggregate.internal;

import io.lanework.aggregate.internal.GroupSpec.Aggregate;
import io.lanework.aggregate.internal.function.Accumulator;
import io.lanework.aggregate.internal.function.AggregateFunction;
import io.lanework.aggregate.internal.function.Count;
import io.lanework.aggregate.internal.function.Extreme;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a grouping reads, its accumulators, and how the output follows from those. Aggregates share what they can.
 *
 * @param inputs the keys, and then the columns that are aggregated
 * @param types those of the inputs
 * @param numbered the output columns, by their place, that are found as numbers
 * @param rows those of the inputs, or {@link Budget#UNKNOWN_ROWS}
 */
public record Layout(
        GroupSpec spec,
        List<ColumnData> inputs,
        List<ColumnType> types,
        List<State> states,
        List<Output> outputs,
        Map<Integer, NumberedColumn> numbered,
        long rows) {
    /** The index takes about so much for a key, and a slot with its share of spare ones this much. */
    private static final int INDEX_BYTES = 32;

    private static final int SLOT_BYTES = 16;

    /** A string key has an offset, and two words by which it is compared. */
    private static final int STRING_BYTES = 24;

    /** An accumulator, and the places among the inputs of its columns and of its filters. */
    record State(
            AggregateFunction.Factory<? extends Accumulator> factory, List<Integer> columns, List<Integer> filters) {}

    /** An aggregate, and the states of its accumulator and of the counts of its rows and its nulls; -1 for none. */
    record Output(AggregateFunction<?> function, int state, int rows, int nulls) {}

    /** Opens the columns. One that is named twice is read once. */
    static Layout ofWholeColumns(GroupSpec spec, Operation operation) {
        Layout layout = of(spec, true);
        layout.inputs.replaceAll(column -> ColumnData.openEncoded("a column", column, operation));
        for (State state : layout.states) {
            state.filters.forEach(filter ->
                    layout.inputs.set(filter, layout.inputs.get(filter).flat(operation)));
        }
        for (int input = 0; input < layout.inputs.size(); input++) {
            layout.number(input, operation);
        }
        return layout;
    }

    /** Puts numbers in place of a dictionary of keys, or of strings: every function of those needs only their order. */
    private void number(int input, Operation operation) {
        boolean isKey = input < keyCount();
        NumberedColumn column = isKey || types.get(input) == ColumnType.BINARY
                ? NumberedColumn.of(inputs.get(input), !isKey, operation)
                : null;
        if (column == null) {
            return;
        }
        inputs.set(input, column.numbers());
        types.set(input, column.numbers().type());
        if (isKey) {
            numbered.put(input, column);
        }
        for (int i = 0; i < outputs.size(); i++) {
            Output output = outputs.get(i);
            boolean givesValue = output.function.equals(Extreme.MIN) || output.function.equals(Extreme.MAX);
            if (givesValue && states.get(output.state).columns.contains(input)) {
                numbered.put(keyCount() + i, column);
            }
        }
    }

    /** The layout that groups the same keys, with no aggregate. */
    Layout keysOnly() {
        return new Layout(spec, inputs, types, List.of(), List.of(), numbered, rows);
    }

    /** Each aggregate has columns of its own, since only their types are known. */
    public static Layout ofBatches(GroupSpec spec) {
        return of(spec, false);
    }

    private static Layout of(GroupSpec spec, boolean isWhole) {
        Layout layout = new Layout(
                spec,
                new ArrayList<>(spec.keys()),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>(),
                isWhole ? spec.rows() : Budget.UNKNOWN_ROWS);
        spec.aggregates().forEach(aggregate -> layout.add(aggregate, isWhole));
        layout.inputs.forEach(input -> layout.types.add(input.type()));
        return layout;
    }

    private void add(Aggregate aggregate, boolean isWhole) {
        Function<ColumnData, Integer> input = column -> isWhole ? inputOf(column) : append(column, inputs);
        List<Integer> columns = aggregate.columns().stream().map(input).toList();
        List<Integer> filters = aggregate.filters().stream().map(input).toList();
        AggregateFunction<?> function = aggregate.function();
        int rows = function.needsCounts() ? placeOf(new State(Count.ROWS, List.of(), filters), states) : -1;
        boolean countsNulls = function.needsCounts()
                && aggregate.columns().stream()
                        .anyMatch(column -> !isWhole || !column.isFlat() || column.validity() != null);
        outputs.add(new Output(
                function,
                function.equals(Count.COUNT) ? rows : placeOf(new State(function.factory(), columns, filters), states),
                rows,
                countsNulls ? placeOf(new State(Count.NULLS, columns, filters), states) : -1));
    }

    /** A key that may be numbered cannot serve an aggregate too. */
    private int inputOf(ColumnData column) {
        int place = inputs.lastIndexOf(column);
        return place >= (column.isFlat() ? 0 : keyCount()) ? place : append(column, inputs);
    }

    private static <T> int placeOf(T element, List<T> list) {
        return list.contains(element) ? list.indexOf(element) : append(element, list);
    }

    private static <T> int append(T element, List<T> list) {
        list.add(element);
        return list.size() - 1;
    }

    int keyCount() {
        return spec.keys().size();
    }

    /** What a group takes in a table, the bytes of strings aside. */
    long bytesPerGroup() {
        return INDEX_BYTES
                + inputs.stream()
                        .limit(keyCount())
                        .mapToLong(Layout::storedWidth)
                        .sum()
                + (long) SLOT_BYTES * states.size();
    }

    private static long storedWidth(ColumnData column) {
        return column.type() == ColumnType.BINARY ? STRING_BYTES : column.laneWidth();
    }

    /** Checks a caller's batch. One without columns has the rows of its condition. */
    public InputRows open(Batch batch, @Nullable Column condition) {
        BatchData rows = BatchData.open(batch)
                .checkTypes(types, "give one for each key, and then those of each aggregate and of its filters");
        if (condition == null) {
            if (types.isEmpty() && rows.size() == 0) {
                throw new IllegalArgumentException(
                        "the batch has no rows to count; name at least one column or a condition");
            }
            return new InputRows(rows, List.of(), false);
        }
        int size = types.isEmpty() ? condition.size() : rows.size();
        Column flat = condition.isFlat()
                ? condition
                : Selections.decode(condition, (bytes, _) -> MemorySegment.ofArray(new byte[(int) bytes]));
        ColumnData open = ColumnData.open("condition", flat, WorkspaceState.TEMPORARY);
        return new InputRows(
                new BatchData(size, rows.data()),
                ColumnData.condition("condition", open, size).trueRows(),
                false);
    }
}
