package io.lanework.arrow;

import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** An immutable description of a stable sort of an {@link ArrowTable}. Each method that changes it returns a new one. */
public final class ArrowSort {
    private final ArrowTable table;
    private final OrderBy keys;
    private final Workspace workspace;

    ArrowSort(ArrowTable table, String key, SortOrder order) {
        this(table, OrderBy.of(table.column(key), signed(table.source(key), order)), Workspace.temporary());
    }

    private ArrowSort(ArrowTable table, OrderBy keys, Workspace workspace) {
        this.table = table;
        this.keys = keys;
        this.workspace = workspace;
    }

    private static SortOrder signed(Source key, SortOrder order) {
        return key.isUnsigned() ? order.unsigned() : order;
    }

    /** {@return this sort, with its ties broken by a further column: ascending, with nulls last} */
    public ArrowSort then(String key) {
        return then(key, SortOrder.ASCENDING);
    }

    /** {@return this sort, with its ties broken by the given order of a further column} */
    public ArrowSort then(String key, SortOrder order) {
        return new ArrowSort(table, keys.then(table.column(key), signed(table.source(key), order)), workspace);
    }

    /** {@return this sort, with the threads and the scratch memory of {@code workspace}} */
    public ArrowSort using(Workspace workspace) {
        return new ArrowSort(table, keys, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return all rows in order, as one batch that the caller must close} A string column must stay within its type's size. */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        return take(order(), allocator);
    }

    /**
     * Hands the rows to {@code consumer} in order, on the calling thread. Each batch is closed once the consumer returns.
     *
     * @param batchRows the rows of every batch but the last
     */
    public void forEachBatch(BufferAllocator allocator, int batchRows, Consumer<? super VectorSchemaRoot> consumer) {
        long batchBytes = (long) Output.checkBatchRows(batchRows) * Integer.BYTES;
        Objects.requireNonNull(consumer, "consumer");
        MemorySegment order = order();
        for (long from = 0; from < order.byteSize(); from += batchBytes) {
            try (VectorSchemaRoot batch =
                    take(order.asSlice(from, Math.min(batchBytes, order.byteSize() - from)), allocator)) {
                consumer.accept(batch);
            }
        }
    }

    private MemorySegment order() {
        MemorySegment rows = MemorySegment.ofArray(new int[keys.size()]);
        Sorts.argsort(keys, rows, workspace);
        return rows;
    }

    private VectorSchemaRoot take(MemorySegment rows, BufferAllocator allocator) {
        try (Output output = new Output(rows.byteSize() / Integer.BYTES, allocator, workspace)) {
            return output.take(table.sources, rows, false).handOver();
        }
    }

    @Override
    public String toString() {
        return "sort of " + keys;
    }
}
