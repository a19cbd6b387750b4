package io.lanework.hash.internal;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * One or more columns of one size, whose rows are keys.
 *
 * @param name what the caller's argument is called
 */
public record KeyColumns(String name, List<ColumnData> columns) {
    /** Opens a caller's columns, after checking them. */
    public static KeyColumns open(String name, List<Column> columns, Operation operation) {
        if (Objects.requireNonNull(columns, name).isEmpty()) {
            throw new IllegalArgumentException(name + " is empty; pass at least one column");
        }
        List<ColumnData> open = new ArrayList<>(columns.size());
        for (Column column : columns) {
            String columnName = open.isEmpty() && columns.size() == 1 ? name : name + "[" + open.size() + "]";
            open.add(ColumnData.openEncoded(columnName, column, operation));
            if (column.size() != open.getFirst().size()) {
                throw new IllegalArgumentException(columnName + " has " + column.size() + " rows, but " + name
                        + "[0] has " + open.getFirst().size() + "; slice them to one size");
            }
        }
        return new KeyColumns(name, open);
    }

    public ColumnData column(int index) {
        return columns.get(index);
    }

    /** The number of rows. */
    public int size() {
        return column(0).size();
    }

    public List<ColumnType> types() {
        List<ColumnType> types = new ArrayList<>(columns.size());
        columns.forEach(column -> types.add(column.type()));
        return types;
    }

    /** Checks an output for {@code count} elements, and returns the part that they fill. */
    public MemorySegment output(String outputName, MemorySegment segment, int width, long count, Operation operation) {
        MemorySegment output = Arguments.output(outputName, segment, width, count);
        operation.workers.checkAccessible(outputName, output);
        for (ColumnData column : columns) {
            column.checkApart(name, outputName, output);
        }
        return output;
    }

    /** Shares the rows among the operation's threads, in chunks that start on multiples of 64. */
    public void forEachChunk(Operation operation, Workers.ChunkTask chunk) {
        operation.workers.forEachChunk(size(), operation.workers.countFor(size()), chunk);
    }

    /** As {@link #forEachChunk}, a batch at a time. Each thread gets a step of its own. */
    public void forEachBatch(Operation operation, Supplier<Workers.BatchTask> newWorker) {
        forEachChunk(operation, (part, from, to) -> operation.workers.forEachBatch(from, to, newWorker.get()));
    }
}
