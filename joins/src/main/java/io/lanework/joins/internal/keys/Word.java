package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.Columns;
import io.lanework.joins.internal.spec.Key;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Window;
import io.lanework.kernels.internal.scan.Range;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Source;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How some keys become the one int or long that an algorithm matches on.
 *
 * <p>If they fit, each key gets a field of the word, the first key the highest. Such a word is exact, and sorts as the
 * keys do. Otherwise the word is a hash, and the filter stage must confirm the keys.
 *
 * @param fields one for each key, or none if the word is a hash
 */
public record Word(List<Key> keys, List<Field> fields, int width) {
    /** Holds {@code code - least} in {@code bits} bits. A null that can match takes the code past the greatest. */
    record Field(long least, int bits, long nullCode) {}

    /** Packs the keys if they fit. Several integer keys are scanned for their ranges. */
    public static Word of(List<Key> keys, Operation operation) {
        Range[] ranges = new Range[keys.size()];
        Range[] widest = new Range[keys.size()];
        for (int i = 0; i < ranges.length; i++) {
            Key key = keys.get(i);
            if (!key.columns().areNarrow()) {
                return hashOf(keys);
            }
            widest[i] = whole(key.columns());
            ranges[i] =
                    key.columns().areIntegers() && (keys.size() > 1 || key.matchesNulls()) ? new Range() : widest[i];
        }
        // The shorter side often shows that reading the longer would not narrow the word.
        Columns first = keys.getFirst().columns();
        JoinSide shorter = first.left().size() < first.right().size() ? JoinSide.LEFT : JoinSide.RIGHT;
        Word unscanned = packed(keys, widest);
        Word word = unscanned;
        for (JoinSide side : List.of(shorter, shorter.other())) {
            for (int i = 0; i < ranges.length; i++) {
                if (ranges[i] != widest[i]) {
                    widen(ranges[i], keys.get(i).columns().on(side), operation);
                }
            }
            word = packed(keys, ranges);
            if (word.width == unscanned.width && word.fields.size() == unscanned.fields.size()) {
                return unscanned;
            }
        }
        return word;
    }

    /** Reads no data, so the word suits any columns of these types. */
    public static Word ofTypes(List<Key> keys) {
        return keys.stream().allMatch(key -> key.columns().areNarrow())
                ? packed(keys, keys.stream().map(key -> whole(key.columns())).toArray(Range[]::new))
                : hashOf(keys);
    }

    private static Word packed(List<Key> keys, Range[] ranges) {
        List<Field> fields = new ArrayList<>();
        int bits = 0;
        for (int i = 0; i < ranges.length; i++) {
            boolean hasNull = keys.get(i).matchesNulls();
            long span = ranges[i].max - ranges[i].min + (hasNull ? 1 : 0);
            fields.add(new Field(ranges[i].min, Long.SIZE - Long.numberOfLeadingZeros(span), ranges[i].max + 1));
            bits += span == 0 && hasNull ? Long.SIZE + 1 : fields.getLast().bits;
        }
        return bits > Long.SIZE
                ? hashOf(keys)
                : new Word(keys, fields, bits > Integer.SIZE ? Long.BYTES : Integer.BYTES);
    }

    /** Reads no data. With no keys at all, every row has the same word. */
    public static Word hashOf(List<Key> keys) {
        List<Key> impliedLast = new ArrayList<>(keys);
        impliedLast.sort(Comparator.comparing(Word::canBeImplied));
        return new Word(impliedLast, List.of(), Long.BYTES);
    }

    private static boolean canBeImplied(Key key) {
        return key.columns().areNarrow() && !key.matchesNulls();
    }

    /**
     * The keys that equal words do not prove equal. A hash adds its last key to the scrambled others, so if that key is
     * narrow, confirming the others confirms it too.
     */
    public List<Key> unproven() {
        return isPacked() ? List.of() : keys.subList(0, keys.size() - (canBeImplied(keys.getLast()) ? 1 : 0));
    }

    private static Range whole(Columns columns) {
        Range range = new Range();
        range.max = columns.type().byteSize() == Integer.BYTES ? Integer.MAX_VALUE : Long.MAX_VALUE;
        range.min = ~range.max;
        return range;
    }

    /** Values under nulls count too. They can only make the field wider than it need be. */
    private static void widen(Range all, ColumnData column, Operation operation) {
        operation.forEachStretch(column.size(), operation.workersFor(column.size()), (part, from, to) -> {
            Window window = new Window(column.values(), column.width(), operation);
            Range range = new Range();
            operation.forEachBatch(
                    from,
                    to,
                    (first, count) -> Scan.of(column.width())
                            .pick(count)
                            .widen(range, window.memory(), window.read(first, count), count));
            all.include(range);
        });
    }

    public boolean isPacked() {
        return fields.size() == keys.size();
    }

    /** Whether words ascend just as the keys do, with nulls last. Floats may not: their raw bits can be in use. */
    public boolean sortsAsKeys() {
        for (Key key : keys) {
            if (!key.columns().areIntegers()) {
                return false;
            }
        }
        return isPacked();
    }

    /** Returns the words of the rows that can have a partner: those with no null in a key that {@code spec} lets match none. */
    public Source source(JoinSide side, Spec spec) {
        return WithoutNulls.of(ofEveryRow(side, spec), side, spec.keys());
    }

    /** Returns the words of the rows that a native list of ascending int row ids names. */
    public Source source(JoinSide side, Spec spec, MemorySegment rows) {
        return new ListedRows(ofEveryRow(side, spec), rows);
    }

    private Source ofEveryRow(JoinSide side, Spec spec) {
        return isTheColumn()
                ? Source.numbered(keys.getFirst().columns().on(side).values(), width)
                : new ComputedWords(this, side, spec.rows(side));
    }

    private boolean isTheColumn() {
        if (keys.size() != 1 || !isPacked()) {
            return false;
        }
        Columns columns = keys.getFirst().columns();
        return columns.areIntegers()
                && columns.left().type() == columns.right().type()
                && !keys.getFirst().matchesNulls();
    }

    @Override
    public String toString() {
        return (isTheColumn() ? "read in place as " : isPacked() ? "packed into " : "hashed to ") + 8 * width + " bits";
    }
}
