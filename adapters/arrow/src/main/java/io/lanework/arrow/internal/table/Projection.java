package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.ArrayTake;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.array.Selection;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.joins.Join;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Makes the output of one run: the columns of one relation, or of two side by side. A join can return the plain columns of fixed
 * width itself, and the others are gathered by the row ids of their side. One thread at a time may use it.
 */
public final class Projection {
    private final List<Output> outputs = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private final Call call;

    private int selectedColumns;
    private boolean needsRowIds;

    private static final class Output {
        final int side;
        final TableColumn column;
        final ArrayData array;

        /** That of the latest batch, so that run ends stay wide once they have had to be. */
        Field field;

        /** Its place among the columns that the join returns, or -1. */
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

    public static int checkBatchRows(int batchRows) {
        if (batchRows < 1) {
            throw new IllegalArgumentException("batchRows is " + batchRows + ", but must be at least 1");
        }
        return batchRows;
    }

    /** Has a join select the columns that it can, and return row ids if any are left. */
    public Join selectFrom(Join join, List<JoinSide> sides) {
        for (Output output : outputs) {
            ArrayData array = output.array;
            if (output.side >= sides.size()) {
                continue; // the marks come by themselves
            }
            if (output.column.rowIds == null
                    && array.dictionary() == null
                    && array.layout() != PhysicalLayout.BINARY
                    && array.isColumn()) {
                MemorySegment validity = array.validity();
                Column values = output.column.select(
                        () -> validity == null
                                ? array.asColumn()
                                : array.asColumn().withValidity(validity, 0),
                        call);
                join = join.select(sides.get(output.side), values);
                output.selected = selectedColumns++;
            } else {
                needsRowIds = true;
            }
        }
        return needsRowIds ? join.withRowIds() : join;
    }

    public boolean needsRowIds() {
        return needsRowIds;
    }

    /** Lists the columns that were selected. */
    public List<Column> selected(IntFunction<Column> column) {
        return IntStream.range(0, selectedColumns).mapToObj(column).toList();
    }

    /** The given rows of the one side. */
    public VectorSchemaRoot batch(MemorySegment rowIds, BufferAllocator allocator) {
        return batch(new JoinedRows(rows(rowIds), List.of(rowIds), List.of()), allocator);
    }

    public VectorSchemaRoot batch(JoinedRows rows, BufferAllocator allocator) {
        try (ArrowBuffers memory = new ArrowBuffers(allocator)) {
            List<ArrayData> arrays = new ArrayList<>();
            for (ArrayData array : arrays(rows.rowIds(), rows.columns(), memory)) {
                arrays.add(array.withField(outputs.get(arrays.size()).column.describeOrder(array.field(), call)));
            }
            return memory.batch(arrays, rows.count(), metadata);
        }
    }

    /** The given rows of the one side, whose fields do not tell the order of a dictionary yet. */
    List<ArrayData> arrays(MemorySegment rowIds, ArrowBuffers memory) {
        return arrays(List.of(rowIds), List.of(), memory);
    }

    private List<ArrayData> arrays(List<MemorySegment> rowIds, List<Column> selected, ArrowBuffers memory) {
        call.check();
        try (Operation operation = call.operation.nested()) {
            List<ArrayData> arrays = new ArrayList<>();
            for (int side = 0; side < rowIds.size(); side++) {
                Selection rows = Selection.of(rowIds.get(side), operation);
                IdentityHashMap<int[], Selection> composed = new IdentityHashMap<>();
                for (Output output : outputsOf(side)) {
                    if (output.selected >= 0) {
                        ColumnData values = (ColumnData) selected.get(output.selected);
                        arrays.add(ArrayData.copyOf(values, output.field, memory, operation));
                        continue;
                    }
                    Selection own = output.column.rowIds == null
                            ? rows
                            : composed.computeIfAbsent(
                                    output.column.rowIds, ids -> rows.map(row -> ids[row], operation));
                    arrays.add(output.column.reading(
                            () -> ArrayTake.take(output.array, own, output.field, memory, operation)));
                    output.field = arrays.getLast().field();
                }
            }
            return arrays;
        }
    }

    /**
     * The same rows as {@link #batch} gives, as row ids on the heap: no value is gathered yet.
     *
     * @param rowIds ints for each side, equally many
     */
    public Relation relation(List<MemorySegment> rowIds) {
        call.check();
        List<TableColumn> columns = new ArrayList<>();
        for (int side = 0; side < rowIds.size(); side++) {
            MemorySegment rows = rowIds.get(side);
            IdentityHashMap<int @Nullable [], int[]> composed = new IdentityHashMap<>();
            for (Output output : outputsOf(side)) {
                int[] earlier = output.column.rowIds;
                columns.add(output.column.withRowIds(composed.computeIfAbsent(earlier, _ -> compose(rows, earlier))));
            }
        }
        return new Relation(columns, rows(rowIds.getFirst()), metadata);
    }

    private int[] compose(MemorySegment rows, int @Nullable [] earlier) {
        int[] ids = new int[rows(rows)];
        call.inParallel(ids.length, (first, count) -> {
            MemorySegment.copy(rows, Segments.INT, first * Integer.BYTES, ids, (int) first, count);
            for (int i = (int) first; earlier != null && i < first + count; i++) {
                ids[i] = ids[i] < 0 ? -1 : earlier[ids[i]];
            }
        });
        return ids;
    }

    private List<Output> outputsOf(int side) {
        return outputs.stream().filter(output -> output.side == side).toList();
    }

    private static int rows(MemorySegment rowIds) {
        return Selection.checkedRows(rowIds.byteSize() / Integer.BYTES);
    }
}
