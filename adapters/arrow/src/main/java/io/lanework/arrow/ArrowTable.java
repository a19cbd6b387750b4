package io.lanework.arrow;

import io.lanework.kernels.Bounds;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.sort.SortOrder;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;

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
 * <p>Keys must have a type of {@link ArrowColumns}. Other columns may have any type. In all output, a dictionary-encoded column
 * is decoded; fields nested in a column keep their encoding.
 */
public final class ArrowTable {
    private final VectorSchemaRoot vectors;
    private final int rows;
    final List<Source> sources;

    private ArrowTable(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
        this.vectors = vectors;
        rows = vectors.getRowCount();
        sources = vectors.getFieldVectors().stream()
                .map(vector -> Source.of(vector, rows, dictionaries))
                .toList();
    }

    /**
     * {@return a view of the rows that {@code vectors} has now}
     *
     * @throws IllegalArgumentException if a column is dictionary-encoded
     */
    public static ArrowTable of(VectorSchemaRoot vectors) {
        return of(vectors, new DictionaryProvider.MapDictionaryProvider());
    }

    /**
     * {@return a view of the rows that {@code vectors} has now} An {@code ArrowReader} provides the dictionaries of its batches.
     *
     * @throws IllegalArgumentException if a column's dictionary is missing
     */
    public static ArrowTable of(VectorSchemaRoot vectors, DictionaryProvider dictionaries) {
        return new ArrowTable(
                Objects.requireNonNull(vectors, "vectors"), Objects.requireNonNull(dictionaries, "dictionaries"));
    }

    /** {@return the batch that this table views} */
    public VectorSchemaRoot vectors() {
        return vectors;
    }

    /** {@return the number of rows} */
    public int size() {
        return rows;
    }

    /**
     * {@return a column, as {@link ArrowColumns} views it} A dictionary-encoded one is decoded to the heap.
     *
     * @throws IllegalArgumentException unless exactly one column has that name, and it has a type of {@link ArrowColumns}
     */
    public Column column(String name) {
        return source(name).column();
    }

    /**
     * {@return an inner join of this table, on the left, with another} Nulls match nothing.
     *
     * @throws IllegalArgumentException as {@link ArrowJoin#and} does
     */
    public ArrowJoin join(ArrowTable right, String leftKey, String rightKey) {
        return new ArrowJoin(
                this, Objects.requireNonNull(right, "right"), new KeyPair(source(leftKey), right.source(rightKey)));
    }

    /** {@return a stable sort of this table by a column: ascending, with nulls last} */
    public ArrowSort sort(String key) {
        return sort(key, SortOrder.ASCENDING);
    }

    /** {@return a stable sort of this table by a column} Unsigned integers sort as such. */
    public ArrowSort sort(String key, SortOrder order) {
        return new ArrowSort(this, key, order);
    }

    /**
     * {@return a new batch whose row {@code i} is row {@code rows[i]} of this table, or all null where that is -1} The caller must
     * close it.
     *
     * @param rows int row ids in any order, such as those of a join of {@linkplain #column columns}
     */
    public VectorSchemaRoot take(MemorySegment rows, BufferAllocator allocator) {
        Column rowIds = Column.ofInts(rows);
        Optional<Bounds> bounds = Bounds.of(rowIds);
        int least = bounds.map(found -> found.min().intValue()).orElse(0);
        int greatest = bounds.map(found -> found.max().intValue()).orElse(-1);
        if (least < -1 || greatest >= size()) {
            throw new IllegalArgumentException("rows has the id " + (least < -1 ? least : greatest)
                    + ", but each must be from -1 to " + (size() - 1));
        }
        try (Output output = new Output(rowIds.size(), allocator, Workspace.temporary())) {
            return output.take(sources, rows, least < 0).handOver();
        }
    }

    Source source(String name) {
        Objects.requireNonNull(name, "name");
        List<Source> named =
                sources.stream().filter(source -> source.name().equals(name)).toList();
        if (named.size() != 1) {
            throw new IllegalArgumentException((named.isEmpty() ? "no column is" : named.size() + " columns are")
                    + " named '" + name + "' in this " + this);
        }
        return named.getFirst();
    }

    @Override
    public String toString() {
        return "table of " + rows + " rows " + sources;
    }
}
