package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ArrayTake;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.Selection;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.OffsetOverflow;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.select.BitmapFilter;
import io.lanework.kernels.internal.select.Outputs;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Makes the output of one run: the columns of one relation, or of two side by side. The operator returns those itself that it has been told to
 * {@link #select}, and the others are gathered by the row ids of their side. A dictionary is decoded last, so that only codes move until then.
 *
 * <p>An operator's <em>rows</em> are a batch of the selected columns, followed by the ids of each side that {@link #needsRowIds}.
 */
public final class Projection {
    private final List<Output> outputs = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();
    private final List<Relation> sides;
    private final Call call;
    private int selectedColumns;

    private static final class Output {
        final int side;
        final TableColumn column;
        final ArrayData array;

        /** That of the latest batch, so that run ends stay wide once they have had to be. */
        volatile Field field;

        /** The values or their codes as the core can move them, if it can. */
        @Nullable
        ColumnData carried;

        @Nullable
        ColumnData entries;

        /** Its place among the columns that the operator returns, or -1. */
        int selected = -1;

        Output(int side, TableColumn column, Call call) {
            this.side = side;
            this.column = column;
            array = column.array(call);
            field = column.field;
        }
    }

    /** A name that an earlier side has too gets {@code _right} until it is new. The earlier side's metadata prevails. */
    public Projection(List<Relation> sides, Call call) {
        this.sides = sides;
        this.call = call;
        Set<String> taken = new HashSet<>();
        for (int side = 0; side < sides.size(); side++) {
            Set<String> earlier = Set.copyOf(taken);
            sides.get(side).columns().forEach(column -> taken.add(column.name()));
            for (TableColumn column : sides.get(side).columns()) {
                String name = earlier.contains(column.name()) ? unused(column.name(), taken) : column.name();
                outputs.add(new Output(side, column.withField(Fields.named(column.field, name)), call));
            }
            sides.get(side).metadata().forEach(metadata::putIfAbsent);
        }
    }

    private static String unused(String name, Set<String> taken) {
        return taken.add(name) ? name : unused(name + "_right", taken);
    }

    /** Gets ready to make batches of about so many rows in all. */
    public Projection forRows(long rows) {
        for (Output output : outputs) {
            ArrayData dictionary = output.array.dictionary();
            if (output.array.isColumn()
                    && (dictionary == null || (dictionary.isColumn() && dictionary.dictionary() == null))) {
                output.carried =
                        output.column.reading(() -> output.array.asColumn(rows).slice(0, output.column.rows));
                output.entries = dictionary == null ? null : dictionary.asColumn(rows);
            }
        }
        return this;
    }

    /** Has the fields tell the order of their dictionaries. */
    public Projection describingOrders() {
        outputs.forEach(output -> output.field = output.column.describeOrder(output.field, call));
        return this;
    }

    /** Gets ready for the output of an operator, which may have any rows. */
    public static Projection ofOperator(List<Relation> sides, Call call) {
        return new Projection(sides, call).forRows(Integer.MAX_VALUE).describingOrders();
    }

    /** The columns of one side that the operator is to return. It is asked for each side in turn. */
    public List<Column> select(int side, boolean withStrings) {
        List<Column> columns = new ArrayList<>();
        for (Output output : outputsOf(side)) {
            if (output.carried != null
                    && output.column.rowIds == null
                    && (withStrings || output.carried.type() != ColumnType.BINARY)) {
                output.selected = selectedColumns++;
                columns.add(output.carried);
            }
        }
        return columns;
    }

    public boolean needsRowIds(int side) {
        return outputs.stream().anyMatch(output -> output.side == side && output.selected < 0);
    }

    /** Puts an operator's rows together. */
    public Batch rows(long count, List<Column> selected, IntFunction<MemorySegment> idsOfSide) {
        int size = Selection.checkedRows(count);
        List<ColumnData> columns = new ArrayList<>();
        selected.forEach(column -> columns.add((ColumnData) column));
        for (int side = 0; side < sides.size(); side++) {
            if (needsRowIds(side)) {
                columns.add(ColumnData.of(ColumnType.INT, idsOfSide.apply(side)));
            }
        }
        return new BatchData(size, columns);
    }

    /** Runs an operator that collects the selected columns, and names those whose strings may have outgrown a batch. */
    public <T> T collect(Supplier<T> operator) {
        try {
            return operator.get();
        } catch (OffsetOverflow e) {
            throw new BatchOverflow(e)
                    .in(outputs.stream()
                            .filter(output -> output.selected >= 0
                                    && output.carried != null
                                    && output.carried.offsetWidth() == Integer.BYTES)
                            .map(output -> "column " + output.column)
                            .collect(Collectors.joining(" or ")));
        }
    }

    /** The rows that count of the one side. */
    public Batch allRows(ArrowBuffers memory) {
        Relation all = sides.getFirst();
        List<Column> selected = select(0, true);
        ColumnData restriction = all.restriction();
        if (restriction == null) {
            return rows(all.rows(), selected, _ -> call.allRows(all.rows()));
        }
        BitmapFilter filter = new BitmapFilter(restriction.bits(), all.rows(), call.operation);
        Outputs buffers = new Outputs(memory, List.of(), call.operation.workspace); // fresh buffers overlap no column
        return rows(
                all.size(),
                selected.stream()
                        .<Column>map(column -> filter.column((ColumnData) column, buffers))
                        .toList(),
                _ -> call.rowsOf(filter));
    }

    public VectorSchemaRoot batch(Batch rows, ArrowBuffers memory) {
        return memory.batch(arrays(rows, memory, false), rows.size(), metadata);
    }

    /** As {@link #batch(Batch, ArrowBuffers)}, in memory of its own. Several threads may call it at once, if each is {@code serial}. */
    public VectorSchemaRoot batch(Batch rows, BufferAllocator allocator, boolean serial) {
        try (ArrowBuffers memory = new ArrowBuffers(allocator)) {
            return memory.batch(arrays(rows, memory, serial), rows.size(), metadata);
        }
    }

    List<ArrayData> arrays(Batch rows, ArrowBuffers memory, boolean serial) {
        call.check();
        try (Call step = call.step(serial)) {
            Map<Output, ArrayData> arrays = new HashMap<>();
            for (int side = 0, ids = selectedColumns; side < sides.size(); side++) {
                IdentityHashMap<int @Nullable [], List<Output>> bySource = new IdentityHashMap<>();
                for (Output output : outputsOf(side)) {
                    if (output.selected >= 0) {
                        arrays.put(output, finish(output, rows.column(output.selected), memory, step));
                    } else {
                        bySource.computeIfAbsent(output.column.rowIds, _ -> new ArrayList<>())
                                .add(output);
                    }
                }
                if (!bySource.isEmpty()) {
                    MemorySegment own = rows.column(ids++).values();
                    bySource.forEach(
                            (earlier, group) -> gather(group, compose(own, earlier, step), memory, step, arrays));
                }
            }
            return outputs.stream().map(arrays::get).toList();
        }
    }

    /** Takes the same rows of some columns: all that the core can move at once, and the others one by one. */
    private void gather(
            List<Output> group, MemorySegment ids, ArrowBuffers memory, Call step, Map<Output, ArrayData> arrays) {
        Selection rows = Selection.of(ids, step.operation);
        Iterator<ColumnData> taken = take(group, rows.ids(), memory, step).iterator();
        for (Output output : group) {
            ArrayData array = output.carried != null
                    ? finish(output, taken.next(), memory, step)
                    : output.column.reading(
                            () -> ArrayTake.take(output.array, rows, output.field, memory, step.operation));
            output.field = array.field();
            arrays.put(output, array);
        }
    }

    private static List<ColumnData> take(List<Output> group, MemorySegment ids, ArrowBuffers memory, Call step) {
        List<ColumnData> columns = group.stream()
                .map(output -> output.carried)
                .filter(Objects::nonNull)
                .toList();
        if (columns.isEmpty()) {
            return columns;
        }
        Take take = new Take(ids, columns.getFirst().size(), step.operation);
        try {
            return take.flat(BatchData.of(columns), memory::allocate).data();
        } catch (IllegalArgumentException e) {
            for (Output output : group) { // finds the column to name
                ColumnData column = output.carried;
                if (column != null) {
                    output.column.reading(() -> take.flat(column, memory::allocate));
                }
            }
            throw e;
        }
    }

    /** Turns some rows of a carried column into its array. */
    private static ArrayData finish(Output output, Column rows, ArrowBuffers memory, Call step) {
        return output.column.reading(() -> memory.array(
                output.entries == null
                        ? rows
                        : KeyConversions.encoded(
                                (ColumnData) rows, output.array.field().getType(), output.entries, step),
                output.field,
                step.operation));
    }

    /** The rows of a column's source that some of its own rows stand for. */
    private static MemorySegment compose(MemorySegment rows, int @Nullable [] earlier, Call call) {
        return earlier == null
                ? rows
                : ((ColumnData) Selections.take(Column.of(earlier), rows, call, call.steps()))
                        .asRowIds("rows", call.operation);
    }

    /**
     * The output as row ids on the heap: no value is gathered yet.
     *
     * @param idsOfSide equally many ints for each
     */
    public Relation relation(IntFunction<MemorySegment> idsOfSide) {
        call.check();
        List<TableColumn> columns = new ArrayList<>();
        int count = 0;
        for (int side = 0; side < sides.size(); side++) {
            MemorySegment rows = idsOfSide.apply(side);
            count = Selection.checkedRows(rows.byteSize() / Integer.BYTES);
            IdentityHashMap<int @Nullable [], int[]> composed = new IdentityHashMap<>();
            for (Output output : outputsOf(side)) {
                columns.add(output.column.withRowIds(composed.computeIfAbsent(
                        output.column.rowIds,
                        earlier -> compose(rows, earlier, call).toArray(Segments.INT))));
            }
        }
        return new Relation(columns, count, metadata);
    }

    private List<Output> outputsOf(int side) {
        return outputs.stream().filter(output -> output.side == side).toList();
    }
}
