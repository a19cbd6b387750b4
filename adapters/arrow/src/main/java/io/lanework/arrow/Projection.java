package io.lanework.arrow;

import io.lanework.joins.Join;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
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

/**
 * Makes the output of one run: the columns of one relation, or of two side by side. A join can return the plain columns of fixed
 * width itself, and the others are gathered by the row ids of their side. One thread at a time may use it.
 */
final class Projection {
    private final List<Output> outputs = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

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

        Output(int side, TableColumn column) {
            this.side = side;
            this.column = column;
            array = column.array();
            field = column.field;
        }
    }

    /** A name that an earlier side has too gets {@code _right} until it is new. The earlier side's metadata prevails. */
    Projection(List<Relation> sides) {
        Set<String> taken = new HashSet<>();
        for (int side = 0; side < sides.size(); side++) {
            Set<String> earlier = Set.copyOf(taken);
            sides.get(side).columns().forEach(column -> taken.add(column.name()));
            for (TableColumn column : sides.get(side).columns()) {
                String name = earlier.contains(column.name()) ? unused(column.name(), taken) : column.name();
                outputs.add(new Output(side, column.withField(Fields.named(column.field, name))));
            }
            sides.get(side).metadata().forEach(metadata::putIfAbsent);
        }
    }

    private static String unused(String name, Set<String> taken) {
        return taken.add(name) ? name : unused(name + "_right", taken);
    }

    static int checkBatchRows(int batchRows) {
        if (batchRows < 1) {
            throw new IllegalArgumentException("batchRows is " + batchRows + ", but must be at least 1");
        }
        return batchRows;
    }

    /** Has a join select the columns that it can, and return row ids if any are left. */
    Join selectFrom(Join join, List<JoinSide> sides) {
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
                Column values = output.column.select(() ->
                        validity == null ? array.asColumn() : array.asColumn().withValidity(validity, 0));
                join = join.select(sides.get(output.side), values);
                output.selected = selectedColumns++;
            } else {
                needsRowIds = true;
            }
        }
        return needsRowIds ? join.withRowIds() : join;
    }

    boolean needsRowIds() {
        return needsRowIds;
    }

    /** Lists the columns that were selected. */
    List<Column> selected(IntFunction<Column> column) {
        return IntStream.range(0, selectedColumns).mapToObj(column).toList();
    }

    /** @param rowIds ints for each side, equally many */
    VectorSchemaRoot batch(List<MemorySegment> rowIds, BufferAllocator allocator, Workspace workspace) {
        return batch(new JoinedRows(rows(rowIds), rowIds, List.of()), allocator, workspace);
    }

    VectorSchemaRoot batch(JoinedRows rows, BufferAllocator allocator, Workspace workspace) {
        try (ArrowBuffers memory = new ArrowBuffers(allocator)) {
            return memory.batch(arrays(rows.rowIds(), rows.columns(), memory, workspace), rows.count(), metadata);
        }
    }

    List<ArrayData> arrays(List<MemorySegment> rowIds, ArrowBuffers memory, Workspace workspace) {
        return arrays(rowIds, List.of(), memory, workspace);
    }

    private List<ArrayData> arrays(
            List<MemorySegment> rowIds, List<Column> selected, ArrowBuffers memory, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            List<ArrayData> arrays = new ArrayList<>();
            for (int side = 0; side < rowIds.size(); side++) {
                Selection rows = Selection.of(rowIds.get(side), operation);
                IdentityHashMap<int[], Selection> composed = new IdentityHashMap<>();
                for (Output output : outputsOf(side)) {
                    if (output.selected >= 0) {
                        arrays.add(memory.copy((ColumnData) selected.get(output.selected), output.field));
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

    /** The same rows as {@link #batch} gives, as row ids on the heap: no value is gathered yet. */
    Relation relation(List<MemorySegment> rowIds) {
        int count = rows(rowIds);
        List<TableColumn> columns = new ArrayList<>();
        for (int side = 0; side < rowIds.size(); side++) {
            int[] rows = new int[count];
            MemorySegment.copy(rowIds.get(side), Segments.INT, 0, rows, 0, count);
            IdentityHashMap<int[], int[]> composed = new IdentityHashMap<>();
            for (Output output : outputsOf(side)) {
                columns.add(output.column.withRowIds(
                        output.column.rowIds == null
                                ? rows
                                : composed.computeIfAbsent(
                                        output.column.rowIds,
                                        ids -> Arrays.stream(rows)
                                                .map(row -> row < 0 ? -1 : ids[row])
                                                .toArray())));
            }
        }
        return new Relation(columns, count, metadata);
    }

    private List<Output> outputsOf(int side) {
        return outputs.stream().filter(output -> output.side == side).toList();
    }

    private static int rows(List<MemorySegment> rowIds) {
        return Selection.checkedRows(rowIds.getFirst().byteSize() / Integer.BYTES);
    }
}
