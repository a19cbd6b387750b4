package io.lanework.arrow;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Bounds;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.sort.SortOrder;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * An immutable view of a batch of named Arrow vectors, and of the dictionaries that encode some of them.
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
 */
public final class ArrowTable {
    private final VectorSchemaRoot vectors;
    final Relation relation;

    private ArrowTable(VectorSchemaRoot vectors, Relation relation) {
        this.vectors = vectors;
        this.relation = relation;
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
                Relation.of(vectors, dictionaries, Vectors.NO_DICTIONARIES));
    }

    /**
     * {@return a table of all batches that {@code reader} has yet to load} The caller must close its {@link #vectors}, which need
     * nothing of the reader: dictionaries are decoded at any depth. Reading takes twice the table's memory.
     *
     * @throws IOException also if the source is big-endian. That of a stream shows only if its schema has not been read yet.
     * @throws IllegalArgumentException if the rows or a column outgrow one batch
     */
    public static ArrowTable readAll(ArrowReader reader, BufferAllocator allocator) throws IOException {
        IpcReaders.open(Objects.requireNonNull(reader, "reader"));
        try (ArrowBuffers copies = new ArrowBuffers(allocator);
                ArrowBuffers memory = new ArrowBuffers(allocator)) {
            Relation schema = Relation.of(reader.getVectorSchemaRoot(), reader, reader);
            List<List<ArrayData>> batches = new ArrayList<>(List.of(copy(schema, 0, copies)));
            long rows = 0;
            while (reader.loadNextBatch()) {
                Relation batch = Relation.of(reader.getVectorSchemaRoot(), reader, reader);
                rows += batch.rows();
                if (rows > Integer.MAX_VALUE) {
                    throw new IllegalArgumentException("the reader has 2^31 rows or more, which one batch cannot hold");
                }
                batches.add(copy(batch, batch.rows(), copies));
            }
            List<ArrayData> columns = new ArrayList<>();
            for (TableColumn column : schema.columns()) {
                List<ArrayData> pieces =
                        batches.stream().map(batch -> batch.get(columns.size())).toList();
                columns.add(column.reading(() -> ArrayConcat.concat(pieces, memory)));
            }
            return of(memory.batch(columns, (int) rows, schema.metadata()));
        }
    }

    private static List<ArrayData> copy(Relation batch, int rows, ArrowBuffers memory) {
        MemorySegment all = MemorySegment.ofArray(IntStream.range(0, rows).toArray());
        return new Projection(List.of(batch)).arrays(List.of(all), memory, Workspace.temporary());
    }

    /** {@return the batch that this table views} It still has the rows that a {@linkplain #filter(Column) filter} drops; {@link #toBatch} has not. */
    public VectorSchemaRoot vectors() {
        return vectors;
    }

    /** {@return the number of rows} */
    public int size() {
        return relation.rows();
    }

    /**
     * {@return a column, as {@link ArrowColumns} views it} A dictionary-encoded one is decoded to the heap.
     *
     * @throws IllegalArgumentException unless exactly one column has that name, and it has a type of {@link ArrowColumns}
     */
    public Column column(String name) {
        return relation.column(name).handOut(false);
    }

    /** {@return a column, as {@link ArrowColumns#view} gives it} Otherwise it is as {@link #column}. */
    public Column view(String name) {
        return relation.column(name).handOut(true);
    }

    /**
     * {@return the rows in which a column compares so with a constant} A null fails. See {@link #filter(Column)}.
     *
     * @param constant a {@code Number} for integers, floats and decimals; a {@code String}, {@code byte[]}, {@code UUID} or {@code Boolean}; a
     *     {@code LocalDate}, {@code LocalTime} or {@code Duration}; for a timestamp, an {@code Instant} if it has a zone and else a {@code LocalDateTime}
     * @throws IllegalArgumentException if the constant does not suit the column, or an ordered dictionary leaves its place in the order open
     */
    public ArrowTable filter(String column, Comparison comparison, Object constant) {
        return filter(ConstantFilter.test(
                relation.column(column),
                Objects.requireNonNull(comparison, "comparison"),
                Objects.requireNonNull(constant, "constant")));
    }

    /**
     * {@return the rows for which a boolean column is true, in their order} The new table keeps their ids on the heap, and copies no value.
     *
     * @param condition as from {@code Predicates}, on {@linkplain #view columns} of this table
     */
    public ArrowTable filter(Column condition) {
        Column kept =
                Selections.filter(Column.of(IntStream.range(0, size()).toArray()), condition, KeyConversions.HEAP);
        return new ArrowTable(vectors, new Projection(List.of(relation)).relation(List.of(kept.values())));
    }

    /**
     * {@return the groups of this table's rows by some columns, or by none}
     *
     * @throws IllegalArgumentException as {@link #column} does
     */
    public ArrowGroupBy groupBy(String... keys) {
        return ArrowGroupBy.of(relation, List.of(keys), Workspace.temporary());
    }

    /** {@return a new batch with this table's rows, which the caller must close} */
    public VectorSchemaRoot toBatch(BufferAllocator allocator) {
        return take(IntStream.range(0, size()).toArray(), allocator);
    }

    /**
     * {@return an inner join of this table, on the left, with another} Nulls match nothing.
     *
     * @throws IllegalArgumentException as {@link ArrowJoin#and} does
     */
    public ArrowJoin join(ArrowTable right, String leftKey, String rightKey) {
        return ArrowJoin.of(relation, right, leftKey, rightKey, Workspace.temporary());
    }

    /** {@return a stable sort of this table by a column: ascending, with nulls last} */
    public ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /** {@return a stable sort of this table by a column} Unsigned integers sort as such, and an ordered dictionary's values as it lists them. */
    public ArrowSort sort(String key, SortOrder order) {
        return ArrowSort.of(relation, key, order, Workspace.temporary());
    }

    /**
     * {@return a new batch whose row {@code i} is row {@code rows[i]} of this table, or all null where that is -1} The caller must
     * close it.
     *
     * @param rows int row ids in any order, such as those of a join of {@linkplain #column columns}
     */
    public VectorSchemaRoot take(MemorySegment rows, BufferAllocator allocator) {
        Optional<Bounds> bounds = Bounds.of(Column.ofInts(rows));
        int least = bounds.map(found -> found.min().intValue()).orElse(0);
        int greatest = bounds.map(found -> found.max().intValue()).orElse(-1);
        if (least < -1 || greatest >= size()) {
            throw new IllegalArgumentException("rows has the id " + (least < -1 ? least : greatest)
                    + ", but each must be from -1 to " + (size() - 1));
        }
        return new Projection(List.of(least < 0 ? relation.nullable() : relation))
                .batch(List.of(rows), allocator, Workspace.temporary());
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
        try (Operation operation = Operation.begin(Workspace.temporary())) {
            return take(ColumnData.open("rows", rows, operation).asRowIds("rows", operation), allocator);
        }
    }

    @Override
    public String toString() {
        return relation.toString();
    }
}
