package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One named column of a table, or of a join's rows that are not gathered yet. */
final class TableColumn {
    private static final ArrayData FALSE_AND_TRUE = ArrayData.of(
            Field.nullable("mark", ArrowType.Bool.INSTANCE),
            2,
            null,
            Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, (byte) 0b10));

    /** The field of this column's output, which is never encoded. */
    final Field field;

    /** The rows of the array that make up this column, or null for its first {@link #rows}. */
    final int @Nullable [] rowIds;

    private final int rows;
    private final Supplier<ArrayData> array;

    /** The heap arrays of the columns that {@link #handOut} has made, for as long as someone holds them. */
    private final Set<Object> copies;

    private TableColumn(Field field, Supplier<ArrayData> array, int rows, int @Nullable [] rowIds) {
        this.field = field;
        this.array = array;
        this.rows = rows;
        this.rowIds = rowIds;
        copies = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    }

    /** @param nested the dictionaries to decode within the column, beside its own */
    static TableColumn of(
            Field declared, FieldVector vector, int rows, DictionaryProvider dictionaries, DictionaryProvider nested) {
        String name = vector.getName();
        if (vector.getValueCount() < rows) {
            throw new IllegalArgumentException("column '" + name + "' has " + vector.getValueCount()
                    + " values, but its table has " + rows + " rows; call setRowCount");
        }
        Field own = Fields.named(DeclaredFields.reconcile(declared, vector), name);
        Supplier<ArrayData> array = () -> Vectors.view(own, vector, nested);
        DictionaryEncoding encoding = own.getDictionary();
        if (encoding != null) {
            Dictionary dictionary = dictionaries.lookup(encoding.getId());
            if (dictionary == null) {
                throw new IllegalArgumentException("column '" + name + "' is encoded by dictionary " + encoding.getId()
                        + ", which is missing; pass its provider to ArrowTable.of");
            }
            Field values = DeclaredFields.of(dictionary.getVector());
            array = () -> Vectors.view(own, vector, Vectors.NO_DICTIONARIES)
                    .withDictionary(Vectors.view(values, dictionary.getVector(), nested));
        }
        return new TableColumn(Fields.decoded(array.get()), array, rows, null);
    }

    /** A mark join's marks are 0, 1 and -1, and so serve as the row ids of this column. */
    static TableColumn marks() {
        return new TableColumn(FALSE_AND_TRUE.field(), () -> FALSE_AND_TRUE, FALSE_AND_TRUE.rows(), null);
    }

    /** A column of the adapter's own making. */
    static TableColumn of(ArrayData array) {
        return new TableColumn(array.field(), () -> array, array.rows(), null);
    }

    TableColumn withField(Field output) {
        return new TableColumn(output, array, rows, rowIds);
    }

    TableColumn withRowIds(int[] ids) {
        return new TableColumn(field, array, rows, ids);
    }

    String name() {
        return field.getName();
    }

    /** Views the vector as it is now. */
    ArrayData array() {
        return array.get();
    }

    /** The values, as {@link ArrowColumns} views them. */
    Column values() {
        return select(() -> KeyConversions.of(array()));
    }

    /** Narrows a column that has a row for each of the array's to the rows of this one. */
    Column select(Supplier<Column> whole) {
        return reading(() -> {
            Column own = whole.get().slice(0, rows);
            return rowIds == null ? own : Selections.take(own, rowIds, KeyConversions.HEAP);
        });
    }

    /** As {@link #values}, for a caller who may bring the column back in a residual. */
    Column handOut(boolean withNarrowTypes) {
        Column column = withNarrowTypes ? values() : KeyConversions.withoutNarrowTypes(values());
        column.values().heapBase().ifPresent(copies::add);
        return column;
    }

    /** Whether {@code column} views this one's vector, or has been {@linkplain #handOut handed out} as a copy of it. */
    boolean isOriginOf(Column column) {
        if (!column.values().isNative()) {
            return column.values().heapBase().filter(copies::contains).isPresent();
        }
        ArrayData own = array();
        return rowIds == null
                && column.size() > 0
                && own.dictionary() == null
                && own.isColumn()
                && own.buffer(0).address() == column.values().address();
    }

    /** Runs {@code work} on this column's memory, and names the column in any complaint. */
    <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("column " + this + ": " + e.getMessage(), e);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(
                    "column " + this + ": its rows reach beyond its buffers, so it is malformed or has been closed", e);
        }
    }

    @Override
    public String toString() {
        return "'" + name() + "' " + field.getType();
    }
}
