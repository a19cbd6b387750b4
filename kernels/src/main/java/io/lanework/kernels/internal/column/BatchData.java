package io.lanework.kernels.internal.column;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The plain {@link Batch}. Each column has {@code size} rows. */
public record BatchData(int size, List<ColumnData> data) implements Batch {
    public static BatchData of(List<? extends Column> columns) {
        return of(
                columns.isEmpty()
                        ? 0
                        : Objects.requireNonNull(columns.getFirst(), "a column").size(),
                columns);
    }

    public static BatchData of(Batch batch) {
        return Objects.requireNonNull(batch, "batch") instanceof BatchData plain
                ? plain
                : of(batch.size(), batch.columns());
    }

    private static BatchData of(int size, List<? extends Column> columns) {
        ColumnData[] data = new ColumnData[columns.size()];
        for (int i = 0; i < data.length; i++) {
            data[i] = (ColumnData) Objects.requireNonNull(columns.get(i), "a column");
            if (data[i].size() != size) {
                throw new IllegalArgumentException("column " + i + " has " + data[i].size()
                        + " rows, but the batch has " + size + "; all columns of a batch must have the same length");
            }
        }
        return new BatchData(size, List.of(data));
    }

    /** Opens a caller's batch, as {@link ColumnData#open} does a column. */
    public static BatchData open(Batch batch, Operation operation) {
        BatchData open = of(batch);
        return open.map(open.size, column -> ColumnData.open("a column", column, operation));
    }

    /** Opens a caller's batch, as {@link ColumnData#openEncoded} does a column. */
    public static BatchData openEncoded(Batch batch, Operation operation) {
        BatchData open = of(batch);
        return open.map(open.size, column -> ColumnData.openEncoded("a column", column, operation));
    }

    /** Opens a caller's batch that only this thread will read. Its columns keep their encodings. */
    public static BatchData open(Batch batch) {
        BatchData open = of(batch);
        boolean changes = false;
        for (int i = 0; i < open.data.size(); i++) {
            ColumnData column = open.data.get(i);
            changes |= !column.isFlat()
                    || ColumnData.open("a column", column, WorkspaceState.TEMPORARY)
                                    .lifetime()
                            != null;
        }
        return changes
                ? open.map(
                        open.size,
                        column -> ColumnData.open("a column", column, WorkspaceState.TEMPORARY)
                                .unwatched())
                : open;
    }

    /** Refuses a batch whose columns are not of the given types, with a remedy. */
    public BatchData checkTypes(List<ColumnType> types, String remedy) {
        boolean fits = data.size() == types.size();
        for (int i = 0; fits && i < types.size(); i++) {
            fits = data.get(i).type() == types.get(i);
        }
        if (!fits) {
            throw new IllegalArgumentException(
                    "the batch has columns of " + types() + ", but must have " + types + "; " + remedy);
        }
        return this;
    }

    public List<ColumnType> types() {
        return data.stream().map(ColumnData::type).toList();
    }

    /** The sum of each column's {@link ColumnData#usedBytes}. */
    public long usedBytes() {
        long bytes = 0;
        for (int i = 0; i < data.size(); i++) {
            bytes += data.get(i).usedBytes();
        }
        return bytes;
    }

    /** As {@link ColumnData#rowsWithin}, for each column. */
    public int rowsWithin(long bytes, int firstRow, int count) {
        for (int i = 0; i < data.size(); i++) {
            count = data.get(i).rowsWithin(bytes, firstRow, count);
        }
        return count;
    }

    /** A batch of so many rows, each of whose columns is made from one of this batch's. */
    public BatchData map(int rows, UnaryOperator<ColumnData> change) {
        ColumnData[] changed = new ColumnData[data.size()];
        for (int i = 0; i < changed.length; i++) {
            changed[i] = change.apply(data.get(i));
        }
        return new BatchData(rows, List.of(changed));
    }

    @Override
    public List<Column> columns() {
        return Collections.unmodifiableList(data);
    }

    @Override
    public BatchData slice(int fromRow, int count) {
        Arguments.inRange("fromRow", fromRow, 0, size);
        Arguments.inRange("count", count, 0, size - fromRow);
        return count == size ? this : map(count, column -> column.slice(fromRow, count));
    }

    @Override
    public String toString() {
        return size + " rows" + data.stream().map(column -> "\n  " + column).collect(Collectors.joining());
    }
}
