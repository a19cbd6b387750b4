package io.lanework.arrow.internal.key;

import static io.lanework.kernels.internal.jit.Segments.INT;

import io.lanework.aggregate.GroupBy;
import io.lanework.aggregate.GroupResult;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.sort.Entries;
import io.lanework.sort.SortOrder;
import io.lanework.sort.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The order that a dictionary marked as ordered gives its values: they rank as it first lists them. It needs nothing of the dictionary's vector. */
public final class DictionaryOrder {
    private static final int MAX_PLACES = 1024;

    /** The distinct values by rank, without a null. */
    public final Column entries;

    /** Whether this is simply the order of the values, which then also places those that the dictionary lacks. */
    public final boolean ascends;

    /** The rank of each value that the dictionary lists. */
    private final Column ranksOfListed;

    /** The latest results of {@link #placeOf}, since batch after batch is tested against the same constants. */
    private final Map<Object, OptionalDouble> places = new ConcurrentHashMap<>();

    private volatile @Nullable String text;

    /** Finds the order of the values that a dictionary lists, which may repeat or be null. The garbage collector frees its memory. */
    public DictionaryOrder(Column listed, Call call) {
        Arena memory = Arena.ofAuto();
        boolean isAscending = listed.nullCount() == 0 && ascend(listed, call);
        MemorySegment firstRows = isAscending ? call.allRows(listed.size()) : firstRows(listed, call);
        entries = Selections.decode(Column.ofDictionary(Column.ofInts(firstRows), listed), memory, call.steps());
        ascends = isAscending || ascend(entries, call);
        Column ranks = entries.size() == listed.size() ? Column.ofInts(firstRows) : ranks(listed, call);
        ranksOfListed = Selections.concat(List.of(ranks), memory, call.steps());
    }

    private static boolean ascend(Column values, Call call) {
        int pairs = values.size() - 1;
        return pairs < 1 || countTrue(call.predicates().less(values.slice(0, pairs), values.slice(1, pairs))) == pairs;
    }

    /** The first row of each value, in ascending order. */
    private static MemorySegment firstRows(Column values, Call call) {
        try (GroupResult groups = GroupBy.on(values)
                .min(Column.ofInts(call.allRows(values.size())))
                .restrict(call.predicates().isNotNull(values))
                .using(call.workspace)
                .run()) {
            MemorySegment rows = call.allocate((long) groups.size() * Integer.BYTES)
                    .copyFrom(groups.column(1).values());
            Sorts.sort(Entries.ofInts(rows), SortOrder.ASCENDING, call.workspace);
            return rows;
        }
    }

    private static int countTrue(Column condition) {
        return (int) ((ColumnData) condition).bits().count(0, condition.size());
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

    /** The rank of each row of a column that the dictionary encodes. It reads no row. */
    public Column ranksOfEncoded(ColumnData encoded) {
        return Column.ofDictionary(encoded.codesWithNulls(), ranksOfListed);
    }

    /** The rank of each row of any column, or null for a null. */
    public Column ranks(Column values, Call call) {
        MemorySegment ranks =
                call.allocate((long) values.size() * Integer.BYTES).fill((byte) -1);
        var _ = Join.on(values, entries).using(call.workspace).forEachBatch(pairs -> {
            MemorySegment rows = pairs.leftRows();
            MemorySegment partners = pairs.rightRows();
            for (int i = 0; i < pairs.size(); i++) {
                ranks.setAtIndex(INT, rows.getAtIndex(INT, i), partners.getAtIndex(INT, i));
            }
        });
        Column found = Column.ofInts(ranks)
                .withValidity(call.predicates().isNotNull(values).values(), 0);
        firstTrue(call.predicates().less(found, 0)).ifPresent(row -> {
            throw OrderMetadata.unusable("does not list the value in row " + row);
        });
        return found;
    }

    /**
     * The rank of a constant, given as {@code Predicates} take it. One that the dictionary lacks lies halfway between its neighbours if
     * the values ascend, and otherwise has no place.
     */
    public OptionalDouble placeOf(Object constant, Call call) {
        Object key = constant instanceof byte[] bytes ? ByteBuffer.wrap(bytes.clone()) : constant;
        OptionalDouble place = places.get(key);
        if (place == null) {
            OptionalInt rank = firstTrue(call.predicates().equal(entries, constant));
            place = rank.isPresent()
                    ? OptionalDouble.of(rank.getAsInt())
                    : ascends
                            ? OptionalDouble.of(countTrue(call.predicates().less(entries, constant)) - 0.5)
                            : OptionalDouble.empty();
            if (places.size() >= MAX_PLACES) {
                places.clear();
            }
            places.put(key, place);
        }
        return place;
    }

    /**
     * Whether this is still the order of a stored column, whose dictionary may have been overwritten since. It compares all entries, or
     * the rows if those are fewer.
     */
    public boolean holdsFor(ColumnData encoded, ArrowType type, Call call) {
        ColumnData listed = encoded.entries();
        if (listed.size() != ranksOfListed.size()) {
            return false;
        }
        boolean byEntries = listed.size() <= encoded.size();
        Column ranks = byEntries ? ranksOfListed : Selections.decode(ranksOfEncoded(encoded), call, call.steps());
        Column now = KeyConversions.values(byEntries ? listed : encoded, type, call);
        int nulls = now.nullCount();
        return ranks.nullCount() == nulls
                && countTrue(call.predicates().equal(now, Column.ofDictionary(ranks, entries))) == now.size() - nulls;
    }

    /**
     * Whether a constant still has its place in a dictionary, which may have been overwritten since. If no value repeats, a comparison
     * with the constant depends on nothing else, so that only the entries beside it are read.
     */
    public boolean holdsAround(Object constant, ColumnData listed, ArrowType type, Call call) {
        if (listed.size() != entries.size() || listed.size() != ranksOfListed.size()) {
            return false;
        }
        OptionalDouble place = placeOf(constant, call);
        boolean holds = place.isPresent();
        int first = (int) Math.max(Math.floor(place.orElse(0)), 0);
        int last = (int) Math.min(Math.ceil(place.orElse(0)), entries.size() - 1);
        for (int rank = first; holds && rank <= last; rank++) {
            holds = Objects.deepEquals(
                    entries.get(rank),
                    KeyConversions.values(listed.slice(rank, 1), type, call).get(0));
        }
        return holds;
    }

    public boolean isSameAs(DictionaryOrder other) {
        return equals(other) || (entries.type() == other.entries.type() && text().equals(other.text()));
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
