package io.lanework.arrow;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * One named column of a table.
 *
 * @param values the vector itself, or its dictionary
 */
record Source(FieldVector vector, FieldVector values, int rows) {
    static Source of(FieldVector vector, int rows, DictionaryProvider dictionaries) {
        if (vector.getValueCount() < rows) {
            throw new IllegalArgumentException("column '" + vector.getName() + "' has " + vector.getValueCount()
                    + " values, but its table has " + rows + " rows; call setRowCount");
        }
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding == null) {
            return new Source(vector, vector, rows);
        }
        Dictionary dictionary = dictionaries.lookup(encoding.getId());
        if (dictionary == null) {
            throw new IllegalArgumentException("column '" + vector.getName() + "' is encoded by dictionary "
                    + encoding.getId() + ", which is missing; pass its provider to ArrowTable.of");
        }
        return new Source(vector, dictionary.getVector(), rows);
    }

    String name() {
        return vector.getName();
    }

    ArrowType type() {
        return values.getField().getType();
    }

    boolean isUnsigned() {
        return type() instanceof ArrowType.Int integer && !integer.getIsSigned();
    }

    Column column() {
        Column column = ArrowColumns.of(values, name());
        return isEncoded() ? Selections.take(column, entries(rows, row -> row), Buffers.HEAP) : column.slice(0, rows);
    }

    /** Maps row ids to those of {@link #values}. */
    MemorySegment valueRows(MemorySegment rowIds) {
        int count = Math.toIntExact(rowIds.byteSize() / Integer.BYTES);
        return isEncoded() ? entries(count, index -> rowIds.getAtIndex(JAVA_INT_UNALIGNED, index)) : rowIds;
    }

    /** The field of this column's output, which is never encoded. */
    Field field(String name, boolean mayLackRow) {
        Field own = vector.getField();
        boolean nullable = mayLackRow || own.isNullable() || (isEncoded() && values.getNullCount() > 0);
        return new Field(
                name,
                new FieldType(nullable, type(), null, own.getMetadata()),
                values.getField().getChildren());
    }

    private boolean isEncoded() {
        return vector.getField().getDictionary() != null;
    }

    private MemorySegment entries(int count, IntUnaryOperator rowAt) {
        return MemorySegment.ofArray(
                IntStream.range(0, count).map(rowAt).map(this::entry).toArray());
    }

    private int entry(int row) {
        if (row < 0 || vector.isNull(row)) {
            return -1;
        }
        long entry = ((BaseIntVector) vector).getValueAsLong(row);
        if (entry < 0 || entry >= values.getValueCount()) {
            throw new IllegalArgumentException("column '" + name() + "' has index " + entry + " in row " + row
                    + ", but its dictionary has " + values.getValueCount() + " values");
        }
        return (int) entry;
    }

    @Override
    public String toString() {
        return "'" + name() + "' " + type();
    }
}
