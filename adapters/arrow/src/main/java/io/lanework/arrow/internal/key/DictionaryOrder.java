package io.lanework.arrow.internal.key;

import static io.lanework.kernels.internal.jit.Segments.INT;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.sort.OrderBy;
import io.lanework.sort.Sorts;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The order that a dictionary marked as ordered gives its values: they rank as it first lists them. It needs nothing of the dictionary's vector. */
public final class DictionaryOrder {
    /** The distinct values by rank, on the heap, without a null. Strings have long offsets. */
    public final Column entries;

    /** Whether this is simply the order of the values, which then also places those that the dictionary lacks. */
    public final boolean ascends;

    private volatile @Nullable String text;

    private DictionaryOrder(Column entries, boolean ascends) {
        this.entries = entries;
        this.ascends = ascends;
    }

    /** The order of the values that a dictionary lists, which may repeat or be null. */
    public static DictionaryOrder of(Column listed, Call call) {
        boolean isAscending = listed.nullCount() == 0 && ascend(listed, call);
        Column entries = Selections.take(
                KeyConversions.withLongOffsets(listed, call),
                isAscending ? call.allRows(listed.size()) : firstRows(listed, call),
                Call.HEAP,
                call.steps());
        return new DictionaryOrder(entries, isAscending || ascend(entries, call));
    }

    private static boolean ascend(Column values, Call call) {
        int pairs = values.size() - 1;
        return pairs < 1
                || firstTrue(call.predicates().greaterOrEqual(values.slice(0, pairs), values.slice(1, pairs)))
                        .isEmpty();
    }

    /** The first row of each value, in ascending order. */
    private static MemorySegment firstRows(Column values, Call call) {
        try (GroupResult groups = GroupBy.on(values)
                .min(Column.ofInts(call.allRows(values.size())))
                .restrict(call.predicates().isNotNull(values))
                .using(call.workspace)
                .run()) {
            MemorySegment sorted = call.allocate((long) groups.size() * Integer.BYTES);
            Sorts.argsort(OrderBy.of(groups.column(1)), sorted, call.workspace);
            return KeyConversions.take(groups.column(1), sorted, call).values();
        }
    }

    private static OptionalInt firstTrue(Column condition) {
        for (int row = 0; row < condition.size(); row += Long.SIZE) {
            long word = ((ColumnData) condition).bits().word(row, Math.min(Long.SIZE, condition.size() - row));
            if (word != 0) {
                return OptionalInt.of(row + Long.numberOfTrailingZeros(word));
            }
        }
        return OptionalInt.empty();
    }

    /** The rank of each row, or null for a null. */
    public Column ranks(Column values, Call call) {
        MemorySegment ranks = call.ints(values.size(), row -> values.isNull(row) ? 0 : -1);
        var _ = Join.on(values, entries).using(call.workspace).forEachBatch(pairs -> {
            MemorySegment rows = pairs.leftRows();
            MemorySegment partners = pairs.rightRows();
            for (int i = 0; i < pairs.size(); i++) {
                ranks.setAtIndex(INT, rows.getAtIndex(INT, i), partners.getAtIndex(INT, i));
            }
        });
        firstTrue(call.predicates().less(Column.ofInts(ranks), 0)).ifPresent(row -> {
            throw OrderMetadata.unusable("does not list the value in row " + row);
        });
        return KeyConversions.withNullsOf(values, Column.ofInts(ranks));
    }

    /** The rank of a constant, given as {@code Predicates} take it; none if the dictionary lacks it. */
    public OptionalInt rankOf(Object constant, Call call) {
        return firstTrue(call.predicates().equal(entries, constant));
    }

    public boolean isSameAs(DictionaryOrder other) {
        return entries.type() == other.entries.type() && text().equals(other.text());
    }

    /** The field of decoded values that keep this order. */
    public Field describe(Field field) {
        return OrderMetadata.with(field, ascends ? null : text());
    }

    /** The entries as {@link OrderMetadata} writes them. */
    List<String> encodedEntries() {
        return OrderMetadata.encode(entries);
    }

    private String text() {
        String known = text;
        if (known == null) {
            known = OrderMetadata.join(encodedEntries());
            text = known;
        }
        return known;
    }
}
