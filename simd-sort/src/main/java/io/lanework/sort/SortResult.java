package io.lanework.sort;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.ResultMemory;
import io.lanework.sort.internal.table.SortedRows;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The rows of a {@link TableSort}, in memory of their own, which outlives the workspace. Any thread may read and close a result; from then
 * on its columns throw {@link IllegalStateException}.
 */
public final class SortResult implements Batch, AutoCloseable {
    private final ResultMemory memory;
    private final BatchData rows;

    /** @param encode turns the flat columns into those that the caller gets */
    SortResult(SortedRows sorted, UnaryOperator<BatchData> encode, Operation operation) {
        memory = new ResultMemory(operation);
        try {
            BatchData all = encode.apply(sorted.collect(memory::allocate));
            rows = all.map(all.size(), column -> column.lentFor(memory));
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public List<Column> columns() {
        memory.check();
        return rows.columns();
    }

    @Override
    public int columnCount() {
        return rows.columnCount();
    }

    /** Frees the memory. */
    @Override
    public void close() {
        memory.close();
    }

    @Override
    public String toString() {
        return memory.isOpen() ? rows.toString() : size() + " rows, closed";
    }
}
