package io.lanework.aggregate;

import io.lanework.aggregate.internal.Groups;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.memory.ResultMemory;
import io.lanework.kernels.internal.select.Concatenation;
import io.lanework.radix.internal.rows.RowStore;
import java.util.List;
import java.util.stream.Collectors;

/** The groups of a {@link GroupBy}, in memory of their own, which outlives the workspace. Its columns are the keys and then the
 * aggregates. Any thread may read and close a result; from then on its columns throw {@link IllegalStateException}. */
public final class GroupResult implements Batch, AutoCloseable {
    private final ResultMemory memory;
    private final BatchData groups;

    /** The groups of each table are first set aside, since their number is known only at the end. */
    GroupResult(Groups source, Operation operation) {
        memory = new ResultMemory(operation);
        try (RowStore aside = new RowStore(operation).offered()) {
            source.finish(operation, () -> (table, step) -> aside.add(table.results(step), step));
            source.close();
            try (var _ = aside.pin()) {
                int workers = operation.workers.countFor(aside.bytes() / 16);
                BatchData all = Concatenation.of(aside.runs(), memory::allocate, workers, operation);
                groups = all.map(all.size(), column -> column.lentFor(memory));
            }
        } catch (RuntimeException | Error e) {
            memory.close();
            throw e;
        }
    }

    @Override
    public int size() {
        return groups.size();
    }

    @Override
    public List<Column> columns() {
        memory.check();
        return groups.columns();
    }

    @Override
    public int columnCount() {
        return groups.columns().size();
    }

    /** Frees the memory. */
    @Override
    public void close() {
        memory.close();
    }

    @Override
    public String toString() {
        return size() + " groups"
                + (memory.isOpen()
                        ? groups.columns().stream()
                                .map(column -> "\n  " + column)
                                .collect(Collectors.joining())
                        : ", closed");
    }
}
