package io.lanework.arrow;

import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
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
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** An immutable description of a stable sort of an {@link ArrowTable}. Each method that changes it returns a new one. */
public final class ArrowSort {
    private final Relation input;
    private final List<Key> keys;
    private final Workspace workspace;

    private record Key(TableColumn column, SortOrder order) {
        static Key of(TableColumn column, SortOrder order) {
            // Describing a sort of no rows checks that the type can be sorted in this order.
            var _ = OrderBy.of(Column.empty(column.columnType()), Objects.requireNonNull(order, "order"));
            return new Key(column, order);
        }

        /** Hands the core's column and order to {@code orderBy}. */
        OrderBy apply(BiFunction<Column, SortOrder, OrderBy> orderBy, Call call) {
            return column.order(call)
                    .map(ranked -> orderBy.apply(column.ranks(ranked, call), order))
                    .orElseGet(() -> orderBy.apply(
                            column.bits(call),
                            KeyConversions.hasUnsignedBits(column.keyType()) ? order.unsigned() : order));
        }

        @Override
        public String toString() {
            return column + " " + order;
        }
    }

    private ArrowSort(Relation input, List<Key> keys, Workspace workspace) {
        this.input = input;
        this.keys = keys;
        this.workspace = workspace;
    }

    static ArrowSort of(Relation input, String key, SortOrder order, Workspace workspace) {
        return new ArrowSort(input, List.of(Key.of(input.column(key), order)), workspace);
    }

    /** {@return this sort, with its ties broken by a further column: ascending, with nulls last} */
    public ArrowSort then(String key) {
        return then(key, SortOrder.ASCENDING);
    }

    /** {@return this sort, with its ties broken by the given order of a further column} */
    public ArrowSort then(String key, SortOrder order) {
        Key last = Key.of(input.column(key), order);
        return new ArrowSort(
                input, Stream.concat(keys.stream(), Stream.of(last)).toList(), workspace);
    }

    /** {@return this sort, with the threads and the scratch memory of {@code workspace}} */
    public ArrowSort using(Workspace workspace) {
        return new ArrowSort(input, keys, Objects.requireNonNull(workspace, "workspace"));
    }

    /**
     * {@return all rows in order, as one batch that the caller must close}
     *
     * @throws IllegalArgumentException if a string column outgrows a batch; {@link #forEachBatch} has no such limit
     */
    public VectorSchemaRoot run(BufferAllocator allocator) {
        Objects.requireNonNull(allocator, "allocator");
        try (Call call = Call.begin(workspace)) {
            return new Projection(List.of(input), call).batch(order(call), allocator);
        } catch (BatchOverflow e) {
            throw e.advise("use forEachBatch");
        }
    }

    /**
     * Hands the rows to {@code consumer} in order, on the calling thread. Each batch is closed once the consumer returns.
     *
     * @param batchRows the rows of every batch but the last
     */
    public void forEachBatch(BufferAllocator allocator, int batchRows, Consumer<? super VectorSchemaRoot> consumer) {
        long batchBytes = (long) Projection.checkBatchRows(batchRows) * Integer.BYTES;
        Objects.requireNonNull(consumer, "consumer");
        Objects.requireNonNull(allocator, "allocator");
        try (Call call = Call.begin(workspace)) {
            Projection output = new Projection(List.of(input), call);
            MemorySegment order = order(call);
            for (long from = 0; from < order.byteSize(); from += batchBytes) {
                MemorySegment rows = order.asSlice(from, Math.min(batchBytes, order.byteSize() - from));
                try (VectorSchemaRoot batch = output.batch(rows, allocator)) {
                    consumer.accept(batch);
                }
            }
        } catch (BatchOverflow e) {
            throw e.advise("lower batchRows");
        }
    }

    private MemorySegment order(Call call) {
        OrderBy orderBy = keys.getFirst().apply(OrderBy::of, call);
        for (Key key : keys.subList(1, keys.size())) {
            orderBy = key.apply(orderBy::then, call);
        }
        MemorySegment rows = call.allocate((long) input.rows() * Integer.BYTES);
        Sorts.argsort(orderBy, rows, workspace);
        return rows;
    }

    @Override
    public String toString() {
        return "sort of " + input.rows() + " rows by " + keys;
    }
}
