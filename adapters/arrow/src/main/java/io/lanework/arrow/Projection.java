package io.lanework.arrow;

import io.lanework.kernels.Workspace;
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
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Turns row ids into the output of one run: the columns of one relation, or of two side by side, each by row ids of its own. One
 * thread at a time may use it.
 */
final class Projection {
    private final List<Output> outputs = new ArrayList<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();

    private static final class Output {
        final int side;
        final TableColumn column;
        final ArrayData array;

        /** That of the latest batch, so that run ends stay wide once they have had to be. */
        Field field;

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

    /** @param rowIds ints for each side, equally many */
    VectorSchemaRoot batch(List<MemorySegment> rowIds, BufferAllocator allocator, Workspace workspace) {
        try (ArrowBuffers memory = new ArrowBuffers(allocator)) {
            return memory.batch(arrays(rowIds, memory, workspace), rows(rowIds), metadata);
        }
    }

    List<ArrayData> arrays(List<MemorySegment> rowIds, ArrowBuffers memory, Workspace workspace) {
        try (Operation operation = Operation.begin(workspace)) {
            List<ArrayData> arrays = new ArrayList<>();
            for (int side = 0; side < rowIds.size(); side++) {
                Selection rows = Selection.of(rowIds.get(side), operation);
                IdentityHashMap<int[], Selection> composed = new IdentityHashMap<>();
                for (Output output : outputsOf(side)) {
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
