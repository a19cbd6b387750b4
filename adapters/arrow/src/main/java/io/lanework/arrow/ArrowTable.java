package io.lanework.arrow;

import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.memory.ArrowBuffers;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.operator.ConstantFilter;
import io.lanework.arrow.internal.table.Projection;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.RowBatcher;
import io.lanework.arrow.internal.table.TableReader;
import io.lanework.arrow.internal.vector.Vectors;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Bounds;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * An immutable view of a batch of named Arrow vectors, and of the dictionaries that encode some of them; or of the rows that a
 * {@linkplain ArrowRows chain} has made of such batches.
 *
 * {@snippet :
 * ArrowJoin join = ArrowTable.of(orders).join(ArrowTable.of(customers), "customer", "id").kind(JoinKind.LEFT);
 * try (VectorSchemaRoot rows = join.run(allocator)) {
 *     System.out.println(rows.contentToTSVString());
 * }
 * }
 *
 * <p>Keys must have a type of {@link ArrowColumns}. Other columns may have any type, and keep their field names and metadata, as
 * the schema keeps its own. In all output, a dictionary-encoded column is decoded; fields nested in a column keep their encoding.
 * An ordered dictionary's order goes into the field's metadata, so that it also holds in a table of that output.
 */
public final class ArrowTable extends ArrowRows {
    /** Null for the output of an operator. */
    private final @Nullable VectorSchemaRoot vectors;

    final Relation relation;
    final Workspace workspace;

    /** See {@link #renumbered()}. */
    private volatile @Nullable Relation renumbered;

    ArrowTable(@Nullable VectorSchemaRoot vectors, Relation relation, Workspace workspace) {
        this.vectors = vectors;
        this.relation = relation;
        this.workspace = workspace;
    }

    /**
     * {@return a view of the rows that {@code vectors} has now}
     *
     * @throws IllegalArgumentException if a column is dictionary-encoded
     */
    public static ArrowTable of(VectorSchemaRoot vectors) {
        return of(vectors, Vectors.NO_DICTIONARIES);
    }

    /**
     * {@return a view of the rows that {@code vectors} has now} An {@code ArrowReader} provides the dictionaries of its batches.
     *
     * @throws IllegalArgumentException if a column's dictionary is missing
     */
    public static ArrowTable of(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
        Objects.requireNonNull(dictionaries, "dictionaries");
        return new ArrowTable(
                Objects.requireNonNull(vectors, "vectors"),
                Relation.of(vectors, dictionaries, Vectors.NO_DICTIONARIES),
                Workspace.temporary());
    }

    /**
     * {@return a table of all batches that {@code reader} has yet to load} The caller must close its {@link #vectors}, which need
     * nothing of the reader: dictionaries are decoded at any depth. Reading takes twice the table's memory.
     *
     * @throws IOException also if the source is big-endian. That of a stream shows only if its schema has not been read yet.
     * @throws IllegalArgumentException if the rows or a column outgrow one batch
     */
    public static ArrowTable readAll(ArrowReader reader, BufferAllocator allocator) throws IOException {
        return readAll(reader, allocator, Workspace.temporary());
    }

    /** As {@link #readAll(ArrowReader, BufferAllocator)}, on a workspace that the table then goes on {@linkplain #using using}. */
    public static ArrowTable readAll(ArrowReader reader, BufferAllocator allocator, Workspace workspace)
            throws IOException {
        Objects.requireNonNull(reader, "reader");
        Objects.requireNonNull(workspace, "workspace");
        try {
            return of(TableReader.readAll(reader, allocator, workspace)).using(workspace);
        } catch (BatchOverflow e) {
            throw e.advise("load the batches one by one, and view each with ArrowTable.of");
        }
    }

    /** {@return this table, with the threads and the scratch memory of {@code workspace}} Its filters, joins, groupings and sorts inherit them. */
    public ArrowTable using(Workspace workspace) {
        return new ArrowTable(vectors, relation, Objects.requireNonNull(workspace, "workspace"));
    }

    /**
     * {@return the batch that this table views} It still has what a filter, a {@link #limit} or a {@link #select} drops; {@link #toBatch} has not.
     *
     * @throws IllegalStateException if the table comes from a join, a grouping or a sort
     */
    public VectorSchemaRoot vectors() {
        if (vectors == null) {
            throw new IllegalStateException(
                    "the table comes from a join, a grouping or a sort, and has no batch of its own; call toBatch");
        }
        return vectors;
    }

    /** {@return this table} */
    @Override
    public ArrowTable toTable() {
        return this;
    }

    ArrowTable with(Relation narrowed) {
        return new ArrowTable(vectors, narrowed, workspace);
    }

    /** {@return the number of rows} */
    public int size() {
        return relation.size();
    }

    /**
     * {@return a column, as {@link ArrowColumns} views it} A dictionary-encoded one is a {@linkplain Column#ofDictionary dictionary} of the same memory. A filtered one is gathered to the heap.
     *
     * @throws IllegalArgumentException unless exactly one column has that name, and it has a type of {@link ArrowColumns}
     */
    public Column view(String name) {
        return renumbered().column(name).view(workspace);
    }

    /** Lists the rows that filters have left, the first time that their ids matter. */
    private Relation renumbered() {
        Relation known = renumbered;
        if (known == null) {
            known = relation.renumbered(workspace);
            renumbered = known;
        }
        return known;
    }

    ArrowTable filtered(String column, Comparison comparison, Object constant) {
        Objects.requireNonNull(comparison, "comparison");
        Objects.requireNonNull(constant, "constant");
        try (Call call = Call.begin(workspace)) {
            call.read(relation);
            Predicates is = relation.narrow(Predicates.into(Call.HEAP).using(call.steps()));
            Column truth = ConstantFilter.test(relation.column(column), comparison, constant, is, call);
            return with(relation.restrictedTo(truth.values()));
        }
    }

    /**
     * {@return the rows for which a boolean column is true, in their order} The new table keeps a bit for each row on the heap, and copies no value.
     *
     * @param condition as from {@code Predicates}, on {@linkplain #view columns} of this table
     */
    public ArrowTable filter(Column condition) {
        try (Call call = Call.begin(workspace)) {
            call.read(relation);
            return with(relation.restrictedTo(relation.spread(condition, call)));
        }
    }

    /** {@return a new batch with this table's rows, which the caller must close} */
    public VectorSchemaRoot toBatch(BufferAllocator allocator) {
        try (Call call = Call.begin(workspace);
                ArrowBuffers memory = new ArrowBuffers(allocator)) {
            Projection output =
                    new Projection(List.of(relation), call).forRows(size()).describingOrders();
            return output.batch(output.allRows(memory), memory);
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
        Relation all = renumbered();
        try (Call call = Call.begin(workspace)) {
            Projection output = Projection.ofOperator(List.of(all), call);
            RowBatcher batcher = new RowBatcher(batchRows, 1, output, allocator, consumer, call);
            MemorySegment ids = call.allocate((long) Segments.BATCH * Integer.BYTES);
            call.operation.workers.forEachBatch(0, all.size(), (first, count) -> {
                KeyBatch.sequence((int) first, count, ids);
                batcher.add(0, output.rows(count, List.of(), _ -> ids.asSlice(0, (long) count * Integer.BYTES)));
            });
            batcher.finish();
        } catch (BatchOverflow e) {
            throw e.advise("lower batchRows");
        }
    }

    /**
     * {@return a new batch whose row {@code i} is row {@code rows[i]} of this table, or all null where that is -1} The caller must
     * close it.
     *
     * @param rows int row ids in any order, such as those of a join of {@linkplain #view columns}
     */
    public VectorSchemaRoot take(MemorySegment rows, BufferAllocator allocator) {
        return take(Column.ofInts(rows), allocator);
    }

    private VectorSchemaRoot take(MemorySegment rows, BufferAllocator allocator, Call call) {
        Optional<Bounds> bounds = Bounds.of(Column.ofInts(rows), call.steps());
        int least = bounds.map(found -> found.min().intValue()).orElse(0);
        int greatest = bounds.map(found -> found.max().intValue()).orElse(-1);
        if (least < -1 || greatest >= size()) {
            throw new IllegalArgumentException("rows has the id " + (least < -1 ? least : greatest)
                    + ", but each must be from -1 to " + (size() - 1));
        }
        long count = rows.byteSize() / Integer.BYTES;
        Relation from = least < 0 ? renumbered().nullable() : renumbered();
        Projection output = new Projection(List.of(from), call).forRows(count).describingOrders();
        try {
            return output.batch(output.rows(count, List.of(), _ -> rows), allocator, false);
        } catch (BatchOverflow e) {
            throw e.advise("take fewer rows at once");
        }
    }

    /** As {@link #take(MemorySegment, BufferAllocator)}, by an array such as {@code Sorts.topK} gives. */
    public VectorSchemaRoot take(int[] rows, BufferAllocator allocator) {
        return take(MemorySegment.ofArray(Objects.requireNonNull(rows, "rows")), allocator);
    }

    /**
     * As {@link #take(MemorySegment, BufferAllocator)}, by a column of row ids in which null and -1 both give a row of nulls.
     *
     * @throws IllegalArgumentException unless {@code rows} has type {@code INT}
     */
    public VectorSchemaRoot take(Column rows, BufferAllocator allocator) {
        try (Call call = Call.begin(workspace)) {
            return take(
                    ColumnData.open("rows", rows, call.operation).asRowIds("rows", call.operation), allocator, call);
        }
    }

    @Override
    public String toString() {
        return relation.toString();
    }
}
