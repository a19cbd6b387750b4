package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** An immutable description of a stable sort of an {@link ArrowTable}. Each method that changes it returns a new one. */
public final class ArrowSort {
    private final Relation input;
    private final OrderBy keys;
    private final Workspace workspace;

    private ArrowSort(Relation input, OrderBy keys, Workspace workspace) {
        this.input = input;
        this.keys = keys;
        this.workspace = workspace;
    }

    static ArrowSort of(Relation input, String key, SortOrder order, Workspace workspace) {
        return new ArrowSort(input, by(input.column(key), order, OrderBy::of), workspace);
    }

    private static OrderBy by(TableColumn key, SortOrder order, BiFunction<Column, SortOrder, OrderBy> orderBy) {
        Objects.requireNonNull(order, "order");
        return DictionaryOrder.of(key)
                .map(ranked -> orderBy.apply(ranked.ranks(), order))
                .orElseGet(() -> {
                    TypedOperand operand = TypedOperand.of(key);
                    return orderBy.apply(operand.values(), operand.isUnsigned() ? order.unsigned() : order);
                });
    }

    /** {@return this sort, with its ties broken by a further column: ascending, with nulls last} */
    public ArrowSort then(String key) {
        return then(key, SortOrder.ASCENDING);
    }

    /** {@return this sort, with its ties broken by the given order of a further column} */
    public ArrowSort then(String key, SortOrder order) {
        return new ArrowSort(input, by(input.column(key), order, keys::then), workspace);
    }

    /** {@return this sort, with the threads and the scratch memory of {@code workspace}} */
    public ArrowSort using(Workspace workspace) {
        return new ArrowSort(input, keys, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return all rows in order, as one batch that the caller must close} A string column must stay within its type's size. */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        return new Projection(List.of(input)).batch(List.of(order()), allocator, workspace);
    }

    /**
     * Hands the rows to {@code consumer} in order, on the calling thread. Each batch is closed once the consumer returns.
     *
     * @param batchRows the rows of every batch but the last
     */
    public void forEachBatch(BufferAllocator allocator, int batchRows, Consumer<? super VectorSchemaRoot> consumer) {
        long batchBytes = (long) Projection.checkBatchRows(batchRows) * Integer.BYTES;
        Objects.requireNonNull(consumer, "consumer");
        Projection output = new Projection(List.of(input));
        MemorySegment order = order();
        for (long from = 0; from < order.byteSize(); from += batchBytes) {
            MemorySegment rows = order.asSlice(from, Math.min(batchBytes, order.byteSize() - from));
            try (VectorSchemaRoot batch = output.batch(List.of(rows), allocator, workspace)) {
                consumer.accept(batch);
            }
        }
    }

    private MemorySegment order() {
        MemorySegment rows = MemorySegment.ofArray(new int[keys.size()]);
        Sorts.argsort(keys, rows, workspace);
        return rows;
    }

    @Override
    public String toString() {
        return "sort of " + keys;
    }
}
