package io.lanework.arrow.internal.table;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.internal.rows.RowBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Regroups the rows of a join's workers into batches of one size. */
public final class RowBatcher {
    private final int batchRows;
    private final Operation operation;
    private final Consumer<JoinedRows> consumer;

    /** The row ids of each side that has any, and then the selected columns. */
    private @Nullable RowBuffer buffer;

    private List<Boolean> sideHasIds = List.of();
    private boolean failed;

    public RowBatcher(int batchRows, Operation operation, Consumer<JoinedRows> consumer) {
        this.batchRows = batchRows;
        this.operation = operation;
        this.consumer = consumer;
    }

    /** Does nothing once the consumer has thrown, since other workers take a moment to stop. */
    public synchronized void add(JoinedRows rows) {
        Stream<Column> ids =
                rows.rowIds().stream().filter(side -> side.byteSize() > 0).map(Column::ofInts);
        BatchData all = BatchData.open(
                Batch.of(Stream.concat(ids, rows.columns().stream()).toList()));
        if (buffer == null) {
            sideHasIds = rows.rowIds().stream().map(side -> side.byteSize() > 0).toList();
            buffer = new RowBuffer(all.types(), operation);
        }
        for (int from = 0, step; from < rows.count() && !failed; from += step) {
            step = Math.min(rows.count() - from, batchRows - buffer.size());
            buffer.append(new BatchData(rows.count(), all.data()).slice(from, step));
            if (buffer.size() == batchRows) {
                flush();
            }
        }
    }

    public synchronized void flush() {
        if (buffer != null && buffer.size() > 0) {
            BatchData all = buffer.view();
            buffer.clear();
            Deque<Column> columns = new ArrayDeque<>(all.columns());
            List<MemorySegment> ids = sideHasIds.stream()
                    .map(has -> has ? columns.pop().values() : MemorySegment.NULL)
                    .toList();
            failed = true;
            consumer.accept(new JoinedRows(all.size(), ids, List.copyOf(columns)));
            failed = false;
        }
    }
}
