package io.lanework.arrow;

import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.RowBatcher;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.SortResult;
import io.lanework.sort.Sorts;
import io.lanework.sort.TableSort;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** An immutable description of a stable sort of some {@link ArrowRows}, which spills as a {@link TableSort} does. Each method that changes it returns a new one. */
public final class ArrowSort extends ArrowRows {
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
                    .orElseGet(() -> Fields.isUnsigned(column.keyType())
                            ? orderBy.apply(column.stored(call), order.unsigned())
                            : orderBy.apply(column.values(call), order));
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
        try (Call call = Call.begin(workspace);
                ArrowBuffers memory = new ArrowBuffers(allocator)) {
            Projection output = Projection.ofOperator(List.of(input), call);
            try (SortResult rows = output.collect(core(output, call).using(call.collectingInto(memory))::run)) {
                return output.batch(rows, memory);
            }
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
        try (Call call = Call.begin(workspace)) {
            Projection output = Projection.ofOperator(List.of(input), call);
            RowBatcher batcher = new RowBatcher(batchRows, 1, output, allocator, consumer, call);
            core(output, call).using(workspace).forEachBatch(rows -> batcher.add(0, rows));
            batcher.finish();
        } catch (BatchOverflow e) {
            throw e.advise("lower batchRows");
        }
    }

    @Override
    public ArrowTable toTable() {
        return first(Integer.MAX_VALUE);
    }

    /** The ids of a few rows fit under any limit. More come from a sort that can spill. */
    @Override
    ArrowTable first(int count) {
        try (Call call = Call.begin(workspace)) {
            call.read(input);
            if (count <= Segments.BATCH) {
                MemorySegment ids = call.allocate((long) Math.min(count, input.size()) * Integer.BYTES);
                Sorts.topK(orderBy(call), Math.min(count, input.size()), ids, workspace);
                return tableOf(ids, call);
            }
            TableSort sort = TableSort.by(orderBy(call)).select(Column.ofInts(call.allRows(input.rows())));
            try (SortResult ids = (count < input.size() ? sort.limit(count) : sort)
                    .using(workspace)
                    .run()) {
                return tableOf(ids.column(0).values(), call);
            }
        }
    }

    private ArrowTable tableOf(MemorySegment ids, Call call) {
        return new ArrowTable(null, new Projection(List.of(input), call).relation(_ -> ids), workspace);
    }

    /** The sort that returns the rows of {@code output}. */
    private TableSort core(Projection output, Call call) {
        Batch rows = output.rows(input.rows(), output.select(0, true), _ -> call.allRows(input.rows()));
        return TableSort.by(orderBy(call)).select(rows.columns());
    }

    private OrderBy orderBy(Call call) {
        OrderBy orderBy = keys.getFirst().apply(OrderBy::of, call);
        for (Key key : keys.subList(1, keys.size())) {
            orderBy = key.apply(orderBy::then, call);
        }
        Column restriction = input.restriction();
        return restriction == null ? orderBy : orderBy.restrict(restriction);
    }

    @Override
    public String toString() {
        return "sort of " + input.size() + " rows by " + keys;
    }
}
