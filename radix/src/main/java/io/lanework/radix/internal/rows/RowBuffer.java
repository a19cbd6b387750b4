package io.lanework.radix.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.stream.IntStream;

/** A growing native copy of rows, with each column in one piece. An append that fails changes nothing. */
public final class RowBuffer {
    private final ColumnStore[] columns;
    private final boolean[] hasNulls;
    private long nullChanges;
    private int size;

    public RowBuffer(List<ColumnType> types, Operation owner) {
        columns = types.stream().map(type -> new ColumnStore(type, owner)).toArray(ColumnStore[]::new);
        hasNulls = new boolean[columns.length];
    }

    /** Takes a batch whose first columns have this buffer's types. */
    public void append(BatchData batch) {
        Arguments.inRange("the number of rows in all", (long) size + batch.size(), 0, Integer.MAX_VALUE);
        for (int i = 0; i < columns.length && batch.size() > 0; i++) {
            columns[i].write(batch.data().get(i), size);
        }
        for (int i = 0; i < columns.length; i++) {
            setHasNulls(i, hasNulls[i] || batch.data().get(i).nullCount() > 0);
        }
        size += batch.size();
    }

    /** Appends the rows {@code first + picks[i]}, which ascend and are at least one. */
    public void append(BatchData batch, int first, int[] picks, int count) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].reserve(size, size + count);
            columns[i].pick(batch.data().get(i), first, picks, count, size);
            setHasNulls(i, hasNulls[i] || batch.data().get(i).validity() != null);
        }
        size += count;
    }

    /** Makes room for so many rows like those so far, which are at least one. */
    public void expect(int rows) {
        for (ColumnStore column : columns) {
            column.expect(size, rows);
        }
    }

    public int size() {
        return size;
    }

    /** The rows so far, until more are appended. A column has a bitmap only if it may have had a null. */
    public BatchData view() {
        return new BatchData(
                size,
                IntStream.range(0, columns.length)
                        .mapToObj(i -> columns[i].view(size, hasNulls[i]))
                        .toList());
    }

    /** One column of the {@link #view}, with a bitmap in any case. */
    public ColumnData viewWithValidity(int column) {
        return columns[column].view(size, true);
    }

    public boolean hasNulls(int column) {
        return hasNulls[column];
    }

    private void setHasNulls(int column, boolean has) {
        nullChanges += hasNulls[column] == has ? 0 : 1;
        hasNulls[column] = has;
    }

    public long stringBytes() {
        long bytes = 0;
        for (ColumnStore column : columns) {
            bytes += column.stringBytes(size);
        }
        return bytes;
    }

    /** Rises whenever memory moves or a column gains or loses its nulls. Until then, a view shows the latest rows. */
    public long version() {
        long version = nullChanges;
        for (ColumnStore column : columns) {
            version += column.byteSize();
        }
        return version;
    }

    /** Forgets the rows, but not which columns have had nulls. */
    public void rewind() {
        size = 0;
    }

    public void clear() {
        rewind();
        for (int i = 0; i < hasNulls.length; i++) {
            setHasNulls(i, false);
        }
    }
}
