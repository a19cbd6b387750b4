package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.BitField;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyReader;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How the key columns of a row become the one value that a join algorithm matches on. There are three forms:
 *
 * <ul>
 * <li><em>Packed</em> into an int or a long: each key gets a field, the first key the highest. This sorts as the keys do.
 * <li><em>Inline</em>: each key gets whole words. Only one table without partitions takes more than one word in all.
 * <li><em>Hashed</em> to a long. The filter stage must then confirm the keys, which the other forms prove equal.
 * </ul>
 *
 * @param fields one for each key if they are packed, and otherwise none
 * @param words those of each key if they are inline, and otherwise none
 */
public record NormalizedKey(List<KeyCondition> keys, List<BitField> fields, List<Integer> words, int width) {
    /** Packs the keys if they fit. Several integer keys are scanned for their ranges. */
    public static NormalizedKey of(List<KeyCondition> keys, Operation operation) {
        ColumnPair first = keys.getFirst().columns();
        JoinSide shorter = first.left().size() < first.right().size() ? JoinSide.LEFT : JoinSide.RIGHT;
        MinMax[] ranges = new MinMax[keys.size()];
        MinMax[] widest = new MinMax[keys.size()];
        for (int i = 0; i < ranges.length; i++) {
            KeyCondition key = keys.get(i);
            if (!key.columns().fitInLong()) {
                return inline(keys, shorter, 1, operation);
            }
            widest[i] = whole(key.columns());
            ranges[i] =
                    key.columns().areIntegers() && (keys.size() > 1 || key.matchesNulls()) ? new MinMax() : widest[i];
        }
        // The shorter side often shows that reading the longer would not narrow the normalized key.
        NormalizedKey unscanned = packed(keys, widest);
        NormalizedKey normalized = unscanned;
        for (JoinSide side : List.of(shorter, shorter.other())) {
            for (int i = 0; i < ranges.length; i++) {
                if (ranges[i] != widest[i]) {
                    // Values under nulls count too. They can only make the field wider than it need be.
                    ranges[i].include(MinMax.around(keys.get(i).columns().on(side), MinMax.ANY_SPAN, operation));
                }
            }
            normalized = packed(keys, ranges);
            if (normalized.width == unscanned.width && normalized.fields.size() == unscanned.fields.size()) {
                return unscanned;
            }
        }
        return normalized;
    }

    /** Reads no data, so the normalized key suits any columns of these types. */
    public static NormalizedKey ofTypes(List<KeyCondition> keys) {
        return !keys.isEmpty() && keys.stream().allMatch(key -> key.columns().fitInLong())
                ? packed(keys, keys.stream().map(key -> whole(key.columns())).toArray(MinMax[]::new))
                : hashOf(keys);
    }

    /** Returns the keys inline if a table can hold those of {@code side}, and otherwise their hash. */
    public static NormalizedKey inline(List<KeyCondition> keys, JoinSide side, Operation operation) {
        return inline(keys, side, KeyReader.MAX_WORDS, operation);
    }

    /** A string gets as many words as hold all those of one side, so one of the other side that does not fit has no partner. */
    private static NormalizedKey inline(List<KeyCondition> keys, JoinSide side, int maxWords, Operation operation) {
        List<Integer> words = new ArrayList<>();
        int spare = maxWords - keys.size();
        for (KeyCondition key : keys) {
            if (spare < 0 || key.matchesNulls()) {
                return hashOf(keys);
            }
            words.add(KeyReader.wordsFor(key.columns().on(side), spare + 1, operation));
            spare -= words.getLast() - 1;
        }
        return spare < 0 ? hashOf(keys) : inline(keys, words);
    }

    /** Gives each key so many words; or if there are none, hashes them. */
    public static NormalizedKey inline(List<KeyCondition> keys, List<Integer> words) {
        int width = 0;
        for (int ofKey : words) {
            width += ofKey * Long.BYTES;
        }
        return words.isEmpty() ? hashOf(keys) : new NormalizedKey(keys, List.of(), words, width);
    }

    private static NormalizedKey packed(List<KeyCondition> keys, MinMax[] ranges) {
        List<BitField> fields = new ArrayList<>();
        for (int i = 0; i < ranges.length; i++) {
            fields.add(BitField.around(ranges[i], keys.get(i).matchesNulls()));
        }
        int bits = BitField.totalBits(fields);
        return bits > Long.SIZE
                ? hashOf(keys)
                : new NormalizedKey(keys, fields, List.of(), bits > Integer.SIZE ? Long.BYTES : Integer.BYTES);
    }

    /** Reads no data. With no keys at all, every row has the same normalized key. */
    public static NormalizedKey hashOf(List<KeyCondition> keys) {
        List<KeyCondition> impliedLast = new ArrayList<>(keys);
        impliedLast.sort(Comparator.comparing(NormalizedKey::canBeImplied));
        return new NormalizedKey(impliedLast, List.of(), List.of(), Long.BYTES);
    }

    private static boolean canBeImplied(KeyCondition key) {
        return key.columns().fitInLong() && !key.matchesNulls();
    }

    /**
     * The keys that equal normalized keys do not prove equal. A hash adds its last key to the scrambled others, so if that key is
     * narrow, confirming the others confirms it too.
     */
    public List<KeyCondition> unproven() {
        return isExact() ? List.of() : keys.subList(0, keys.size() - (canBeImplied(keys.getLast()) ? 1 : 0));
    }

    private static MinMax whole(ColumnPair columns) {
        return MinMax.ofType(columns.type());
    }

    /** Whether only equal keys have equal normalized keys. */
    public boolean isExact() {
        return isPacked() || !words.isEmpty();
    }

    public boolean isPacked() {
        return fields.size() == keys.size();
    }

    /** Whether sorted input gives sorted keys. Hashes have no order. */
    public boolean mayAscend() {
        return isPacked() && !keys.isEmpty();
    }

    /** Whether normalized keys ascend just as the keys do, with nulls last. Floats may not: their raw bits can be in use. */
    public boolean sortsAsKeys() {
        for (KeyCondition key : keys) {
            if (!key.columns().areIntegers()) {
                return false;
            }
        }
        return isPacked();
    }

    /** Returns the normalized keys of the rows that can have a partner: those with no null in a key that {@code spec} lets match none. */
    public TupleSource source(JoinSide side, JoinSpec spec) {
        return source(side, spec, UnaryOperator.identity());
    }

    /** As {@link #source(JoinSide, JoinSpec)}, with the payloads that {@code attach} gives the keys of all rows. */
    public TupleSource source(JoinSide side, JoinSpec spec, UnaryOperator<TupleSource> attach) {
        return FilteringSource.of(attach.apply(ofEveryRow(side, spec)), spec.takingPart(side));
    }

    /** Returns the normalized keys of all rows. Those of rows that take no part mean nothing. */
    public TupleSource ofEveryRow(JoinSide side, JoinSpec spec) {
        return ofEveryRow(side, spec.rows(side));
    }

    /** As {@link #ofEveryRow(JoinSide, JoinSpec)}, where there is a key to tell the number of rows. */
    public TupleSource ofEveryRow(JoinSide side) {
        return ofEveryRow(side, keys.getFirst().columns().on(side).size());
    }

    private TupleSource ofEveryRow(JoinSide side, int rows) {
        return isTheColumn() && keys.getFirst().columns().on(side).isFlat()
                ? TupleSource.numbered(keys.getFirst().columns().on(side).values(), width)
                : new ComputedKeys(this, columns(side, column -> column), rows, null);
    }

    /** Returns the normalized keys of the rows that some native ints name, from a copy of those rows. */
    TupleSource ofRows(JoinSide side, MemorySegment ids, Operation operation) {
        SegmentAllocator scratch = (bytes, _) -> operation.spill().allocate(bytes);
        List<CodedColumn> copies =
                columns(side, column -> (ColumnData) Selections.take(column, ids, scratch, operation.asWorkspace()));
        return new ComputedKeys(this, copies, (int) (ids.byteSize() / Integer.BYTES), ids);
    }

    private List<CodedColumn> columns(JoinSide side, UnaryOperator<ColumnData> rows) {
        return keys.stream()
                .map(key -> key.columns().coded(side, key.floats()))
                .map(coded -> new CodedColumn(rows.apply(coded.data()), coded.floats()))
                .toList();
    }

    /** Whether the values of the one key need no normalizing. */
    boolean isTheColumn() {
        if (keys.size() != 1 || !isPacked()) {
            return false;
        }
        ColumnPair columns = keys.getFirst().columns();
        return columns.areIntegers()
                && !columns.left().isNarrow()
                && columns.left().type() == columns.right().type()
                && !keys.getFirst().matchesNulls();
    }

    @Override
    public String toString() {
        return (isTheColumn()
                        ? "read in place as "
                        : isPacked() ? "packed into " : isExact() ? "inline in " : "hashed to ")
                + 8 * width + " bits";
    }
}
