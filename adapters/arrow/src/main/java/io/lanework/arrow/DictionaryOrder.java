package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.sort.OrderBy;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** The order of a column whose dictionary is marked as ordered: its values rank as they stand in the dictionary. */
final class DictionaryOrder {
    private final TableColumn column;
    private final ArrayData array;
    private final ArrayData dictionary;
    private final Column entries;

    /** The entries as objects, which are equal wherever a join holds the entries equal. */
    private final List<@Nullable Object> values;

    private DictionaryOrder(TableColumn column, ArrayData array, ArrayData dictionary) {
        this.column = column;
        this.array = array;
        this.dictionary = dictionary;
        entries = column.reading(() -> KeyConversions.of(dictionary));
        values = IntStream.range(0, entries.size())
                .<@Nullable Object>mapToObj(row -> comparable(entries.get(row)))
                .toList();
    }

    static Optional<DictionaryOrder> of(TableColumn column) {
        ArrayData array = column.array();
        DictionaryEncoding encoding = array.field().getDictionary();
        return Optional.ofNullable(array.dictionary())
                .filter(_ -> encoding.isOrdered())
                .map(dictionary -> new DictionaryOrder(column, array, dictionary));
    }

    private static @Nullable Object comparable(@Nullable Object value) {
        return switch (value) {
            case byte[] bytes -> ByteBuffer.wrap(bytes);
            case Float number -> number + 0.0; // turns -0 into 0
            case Double number -> number + 0.0;
            case null, default -> value;
        };
    }

    boolean isSameAs(DictionaryOrder other) {
        return column.field.getType().equals(other.column.field.getType()) && values.equals(other.values);
    }

    /** Whether this is not simply the order of the values. */
    boolean differsFromValueOrder() {
        int[] sorted = Sorts.argsort(OrderBy.of(
                entries,
                Fields.isUnsigned(column.field.getType()) ? SortOrder.ASCENDING.unsigned() : SortOrder.ASCENDING));
        return IntStream.range(0, sorted.length).anyMatch(rank -> sorted[rank] != rank);
    }

    /** The rank of each row. A dictionary may repeat a value, which then has the rank of its first entry. */
    Column ranks() {
        Map<@Nullable Object, Integer> firsts = new HashMap<>();
        Column ranks = Column.of(IntStream.range(0, values.size())
                .map(entry -> firsts.computeIfAbsent(values.get(entry), _ -> entry))
                .toArray());
        return column.select(() -> KeyConversions.decode(array, dictionary, TypedOperand.withNullsOf(entries, ranks)));
    }
}
