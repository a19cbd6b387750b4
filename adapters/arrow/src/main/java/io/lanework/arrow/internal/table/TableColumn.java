package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.BatchOverflow;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.key.OrderMetadata;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Lifetime;
import io.lanework.kernels.internal.exec.OffsetOverflow;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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

    final int rows;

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
        return new TableColumn(array.field(), new ColumnSource(array, List.of(), List.of()), array.rows(), null);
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

    /** Of a column without row ids, the first rows. */
    TableColumn withRows(int count) {
        return new TableColumn(field, source, count, null);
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
            ArrowType type = KeyTypes.valueType(field);
            var _ = KeyTypes.columnType(type);
            return type;
        });
    }

    /** The type of the {@link #values}. */
    public ColumnType columnType() {
        return KeyTypes.columnType(keyType());
    }

    /** See {@link KeyConversions#stored}. */
    public ColumnData stored(Call call) {
        return call.once(this, ColumnData.class, () -> select(() -> source.stored(call), call));
    }

    /** A column whose rows are equal just where this one's are. Only half floats are converted for that. */
    public ColumnData forEquality(Call call) {
        return KeyTypes.isHalfFloat(keyType()) ? values(call) : stored(call);
    }

    public ColumnData values(Call call) {
        ColumnData stored = stored(call);
        ArrowType type = keyType();
        return reading(() -> KeyConversions.values(stored, type, call));
    }

    /** The {@link #values} for a caller, who can read them for as long as the vector stays as it is. */
    public Column view(Workspace workspace) {
        var _ = keyType();
        try (Call call = Call.beginOnHeap(workspace)) {
            ColumnData values = values(call);
            if (rowIds != null && source.stored(call).isFlat()) {
                return ((ColumnData) reading(() -> Selections.decode(values, call, call.steps()))).during(this);
            }
            // A take hands on the entries alone, so they need the lifetime too.
            return values.dictionaryOrNull() == null
                    ? values.during(this)
                    : Column.ofDictionary(
                            values.codesWithNulls().during(this),
                            values.entries().during(this));
        }
    }

    /** Narrows a column that has a row for each of the array's to the rows of this one. Strings stay where they are: the row ids become codes. */
    public ColumnData select(Supplier<ColumnData> whole, Call call) {
        return reading(() -> {
            ColumnData own = whole.get().slice(0, rows);
            if (rowIds == null) {
                return own;
            }
            if (own.type() != ColumnType.BINARY || own.dictionaryOrNull() != null) {
                return (ColumnData) Selections.take(own, rowIds, call, call.steps());
            }
            Column ids = Column.of(rowIds);
            Column codes =
                    ids.withValidity(call.predicates().greaterOrEqual(ids, 0).values(), 0);
            return (ColumnData) Column.ofDictionary(codes.nullCount() == 0 ? ids : codes, own);
        });
    }

    /** Whether the values have the order of a dictionary, be it decoded or not. */
    boolean hasOrder() {
        return source.orderedBy != null || OrderMetadata.isIn(field);
    }

    /** Whether they have it from a dictionary that is yet to be decoded, and are of a type that can be ordered. */
    boolean hasOrderedDictionary() {
        return source.orderedBy != null && KeyTypes.isKey(field);
    }

    public Optional<DictionaryOrder> order(Call call) {
        return ifOrdered(type -> source.order(field, type, call));
    }

    /** As {@link #order}, for no more than a comparison with one constant. */
    public Optional<DictionaryOrder> orderAround(Object constant, Call call) {
        return ifOrdered(type -> source.orderAround(constant, field, type, call));
    }

    private Optional<DictionaryOrder> ifOrdered(Function<ArrowType, DictionaryOrder> find) {
        return hasOrder() ? Optional.of(keyType()).map(type -> reading(() -> find.apply(type))) : Optional.empty();
    }

    /** The rank of each row in this column's {@link #order}. */
    public Column ranks(DictionaryOrder order, Call call) {
        if (source.orderedBy != null) {
            return order.ranksOfEncoded(stored(call));
        }
        Column values = values(call);
        return reading(() -> order.ranks(values, call));
    }

    /** Adds the order of this column's dictionary to the field of its decoded values. */
    public Field describeOrder(Field decoded, Call call) {
        return hasOrderedDictionary() ? order(call).orElseThrow().describe(decoded) : decoded;
    }

    /** Runs {@code work} on this column's memory, and names the column in any complaint. */
    public <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (BatchOverflow e) {
            throw e.in("column " + this);
        } catch (OffsetOverflow e) {
            throw new BatchOverflow(e).in("column " + this);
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
