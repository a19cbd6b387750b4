package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.OrderMetadata;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Lifetime;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** One named column of a table, or of a join's rows that are not gathered yet. It is also the lifetime of its {@linkplain #view views}. */
public final class TableColumn implements Lifetime {
    private static final ArrayData FALSE_AND_TRUE = ArrayData.of(
            Field.nullable("mark", ArrowType.Bool.INSTANCE),
            2,
            null,
            Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, (byte) 0b10));

    /** The field of this column's output, which is never encoded. It lacks the order of a dictionary; see {@link #describeOrder}. */
    public final Field field;

    final ColumnSource source;

    /** The rows of the source that make up this column, or null for its first {@link #rows}. */
    final int @Nullable [] rowIds;

    private final int rows;

    private TableColumn(Field field, ColumnSource source, int rows, int @Nullable [] rowIds) {
        this.field = field;
        this.source = source;
        this.rows = rows;
        this.rowIds = rowIds;
    }

    /** Views a vector, and decodes the {@code nested} dictionaries within it, beside its own. */
    public static TableColumn of(
            Field declared, FieldVector vector, int rows, DictionaryProvider dictionaries, DictionaryProvider nested) {
        if (vector.getValueCount() < rows) {
            throw new IllegalArgumentException("column '" + vector.getName() + "' has " + vector.getValueCount()
                    + " values, but its table has " + rows + " rows; call setRowCount");
        }
        ColumnSource source = ColumnSource.of(declared, vector, dictionaries, nested);
        return new TableColumn(source.field, source, rows, null);
    }

    /** A mark join's marks are 0, 1 and -1, and so serve as the row ids of this column. */
    public static TableColumn marks() {
        return of(FALSE_AND_TRUE);
    }

    /** A column of the adapter's own making. */
    public static TableColumn of(ArrayData array) {
        return new TableColumn(array.field(), ColumnSource.of(array), array.rows(), null);
    }

    /** The column of which {@code values} is a {@linkplain #view view}, or a slice of one. */
    public static Optional<TableColumn> originOf(Column values) {
        return ((ColumnData) values).lifetime() instanceof TableColumn origin ? Optional.of(origin) : Optional.empty();
    }

    public TableColumn withField(Field output) {
        return new TableColumn(output, source, rows, rowIds);
    }

    TableColumn withRowIds(int[] ids) {
        return new TableColumn(field, source, rows, ids);
    }

    public String name() {
        return field.getName();
    }

    @Override
    public void check() {
        source.check();
    }

    public ArrayData array(Call call) {
        return source.array(call);
    }

    /** The type of the values, however they are encoded. It refuses one that no {@link Column} can hold. */
    public ArrowType keyType() {
        return reading(() -> {
            ArrowType type = KeyConversions.valueType(field);
            var _ = KeyConversions.columnType(type);
            return type;
        });
    }

    /** The type of the {@link #values}. */
    public ColumnType columnType() {
        return KeyConversions.columnType(keyType());
    }

    /** See {@link KeyConversions#bits}. */
    public Column bits(Call call) {
        return call.once(this, Column.class, () -> select(() -> KeyConversions.bits(array(call), call), call));
    }

    public Column values(Call call) {
        return KeyConversions.values(bits(call), keyType(), call);
    }

    /** The {@link #values} for a caller, who can read them for as long as the vector stays as it is. */
    public Column view(Workspace workspace) {
        try (Call call = Call.beginOnHeap(workspace)) {
            return ((ColumnData) values(call)).during(this);
        }
    }

    /** Narrows a column that has a row for each of the array's to the rows of this one. */
    public Column select(Supplier<Column> whole, Call call) {
        return reading(() -> {
            Column own = whole.get().slice(0, rows);
            return rowIds == null ? own : KeyConversions.take(own, MemorySegment.ofArray(rowIds), call);
        });
    }

    /** Whether the values have the order of a dictionary, be it decoded or not. */
    boolean hasOrder() {
        return source.orderedBy != null || OrderMetadata.isIn(field);
    }

    /** Whether they have it from a dictionary that is yet to be decoded, and are of a type that can be ordered. */
    boolean hasOrderedDictionary() {
        return source.orderedBy != null && KeyConversions.isKey(field);
    }

    public Optional<DictionaryOrder> order(Call call) {
        if (!hasOrder()) {
            return Optional.empty();
        }
        ColumnType type = columnType();
        return Optional.of(source.order(() -> reading(() -> DictionaryOrder.of(
                source.orderedBy != null ? dictionary(call) : OrderMetadata.read(field, type, call), call))));
    }

    private Column dictionary(Call call) {
        ArrayData dictionary = Objects.requireNonNull(array(call).withoutRuns().dictionary());
        return KeyConversions.values(KeyConversions.bits(dictionary, call), keyType(), call);
    }

    /** The rank of each row in this column's {@link #order}. */
    public Column ranks(DictionaryOrder order, Call call) {
        ArrayData array = array(call);
        ArrayData dictionary = array.dictionary();
        if (dictionary == null || source.orderedBy == null) {
            Column values = values(call);
            return reading(() -> order.ranks(values, call));
        }
        return select(() -> KeyConversions.decode(array, dictionary, order.ranks(dictionary(call), call), call), call);
    }

    /** Adds the order of this column's dictionary to the field of its decoded values. */
    Field describeOrder(Field decoded, Call call) {
        return hasOrderedDictionary() ? order(call).orElseThrow().describe(decoded) : decoded;
    }

    /** Runs {@code work} on this column's memory, and names the column in any complaint. */
    public <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (BatchOverflow e) {
            throw e.in("column " + this);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("column " + this + ": " + e.getMessage(), e);
        } catch (IndexOutOfBoundsException e) {
            check();
            throw new IllegalArgumentException(
                    "column " + this + ": its rows reach beyond its buffers, so it is malformed", e);
        }
    }

    @Override
    public String toString() {
        return "'" + name() + "' " + field.getType();
    }
}
