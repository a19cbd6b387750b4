package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.select.BitmapFilter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * What an operator reads: the columns of a table, or those of an earlier operator.
 *
 * @param rows those of each column
 * @param metadata that of the schema
 * @param restriction the rows that filters have left, unless all count: booleans on the heap, without a null. Operators take it as it is.
 * @param size the rows that count
 */
public record Relation(
        List<TableColumn> columns,
        int rows,
        Map<String, String> metadata,
        @Nullable ColumnData restriction,
        int size) implements Lifetime {
    public Relation(List<TableColumn> columns, int rows, Map<String, String> metadata) {
        this(columns, rows, metadata, null, rows);
    }

    /** Views a batch, and decodes the {@code nested} dictionaries within its columns. */
    public static Relation of(VectorSchemaRoot batch, DictionaryProvider dictionaries, DictionaryProvider nested) {
        int rows = batch.getRowCount();
        List<Field> fields = batch.getSchema().getFields();
        List<TableColumn> columns = new ArrayList<>();
        for (FieldVector vector : batch.getFieldVectors()) {
            columns.add(TableColumn.of(fields.get(columns.size()), vector, rows, dictionaries, nested));
        }
        return new Relation(columns, rows, batch.getSchema().getCustomMetadata());
    }

    @Override
    public void check() {
        columns.forEach(TableColumn::check);
    }

    public TableColumn column(String name) {
        Objects.requireNonNull(name, "name");
        List<TableColumn> named = new ArrayList<>(1);
        for (TableColumn column : columns) {
            if (column.name().equals(name)) {
                named.add(column);
            }
        }
        if (named.size() != 1) {
            throw new IllegalArgumentException((named.isEmpty() ? "no column is" : named.size() + " columns are")
                    + " named '" + name + "' in this " + this);
        }
        named.getFirst().check();
        return named.getFirst();
    }

    /** This relation as the side of an outer join that may lack a row. */
    public Relation nullable() {
        List<TableColumn> changed = columns.stream()
                .map(column -> column.withField(Fields.nullable(column.field)))
                .toList();
        return new Relation(changed, rows, metadata, restriction, size);
    }

    public Relation select(List<String> names) {
        if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
            throw new IllegalArgumentException(
                    "the columns are " + names + ", but must be at least one, each named once");
        }
        return new Relation(names.stream().map(this::column).toList(), rows, metadata, restriction, size);
    }

    /** Keeps up to so many of the rows that count. */
    public Relation first(int count) {
        check();
        if (count >= size) {
            return this;
        }
        int end = restriction == null ? count : placeOf(count, restriction.bits());
        // Columns that share their row ids are gathered together.
        IdentityHashMap<int[], int[]> shortened = new IdentityHashMap<>();
        List<TableColumn> kept = columns.stream()
                .map(column -> column.rowIds == null
                        ? column.withRows(end)
                        : column.withRowIds(shortened.computeIfAbsent(column.rowIds, ids -> Arrays.copyOf(ids, end))))
                .toList();
        return new Relation(kept, end, metadata, restriction == null ? null : restriction.slice(0, end), count);
    }

    /** Finds the set bit that has so many before it. */
    private int placeOf(int earlier, Bitmap bits) {
        for (int first = 0; ; first += Long.SIZE) {
            long word = bits.word(first, Math.min(Long.SIZE, rows - first));
            if (earlier < Long.bitCount(word)) {
                return first + Long.numberOfTrailingZeros(Long.expand(1L << earlier, word));
            }
            earlier -= Long.bitCount(word);
        }
    }

    /** Tests of only the rows that count. */
    public Predicates narrow(Predicates tests) {
        return restriction == null ? tests : tests.where(restriction);
    }

    /** Keeps the rows that are set in a bitmap on the heap, which has a bit for each of the {@link #rows}. */
    public Relation restrictedTo(MemorySegment bitmap) {
        ColumnData kept = ColumnData.ofBits(bitmap, 0, rows, null);
        return new Relation(columns, rows, metadata, kept, (int) kept.bits().count(0, rows));
    }

    /** Spreads a caller's condition, which has a row for each that counts, into a bitmap on the heap for all {@link #rows}. */
    public MemorySegment spread(Column condition, Call call) {
        ColumnData open =
                ColumnData.open("condition", ColumnData.condition("condition", condition, size), call.operation);
        Bitmap truth = Bitmap.intersection(open.trueRows(), size, call.operation);
        long[] words = new long[Math.ceilDiv(rows, Long.SIZE)];
        Bitmap counting = restriction == null ? null : restriction.bits();
        for (int word = 0, at = 0; at < size; word++) {
            int length = Math.min(Long.SIZE, rows - word * Long.SIZE);
            long mask = counting == null ? Bitmap.lowBits(length) : counting.word((long) word * Long.SIZE, length);
            words[word] = mask == 0 ? 0 : Long.expand(truth.word(at, Long.bitCount(mask)), mask);
            at += Long.bitCount(mask);
        }
        return MemorySegment.ofArray(words);
    }

    /** The rows that count as a relation without a restriction, in which they have the ids that the caller knows. */
    public Relation renumbered(Workspace workspace) {
        if (restriction == null) {
            return this;
        }
        try (Call call = Call.begin(workspace)) {
            MemorySegment ids = call.rowsOf(new BitmapFilter(restriction.bits(), rows, call.operation));
            return new Projection(List.of(this), call).relation(_ -> ids);
        }
    }

    @Override
    public String toString() {
        return "table of " + size + " rows " + columns;
    }
}
