package io.lanework.joins.internal.rewrite;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.table.DistinctKeys;
import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a key that is a dictionary by ints, so that its values are compared once for each entry and not for each row.
 * Unless entries repeat, a value's int is the code which the rows have already. That of a value which the dictionary
 * lacks is -1.
 */
public final class KeyCodes {
    /** With fewer rows for each entry, reading their values through the dictionary is as quick. */
    private static final int ROWS_PER_ENTRY = 4;

    /** For a mark, a number, and a table. */
    private static final int BYTES_PER_VALUE = 64;

    private KeyCodes() {}

    /** Takes an opened join. The ints last as long as the operation. */
    public static JoinSpec apply(JoinSpec spec, Operation operation) {
        if (spec.order == JoinOrder.KEYS || !SideReduction.isWorthRewriting(spec, operation)) {
            return spec;
        }
        JoinSpec coded = spec;
        for (KeyCondition key : spec.keys()) {
            ColumnPair codes = canNumber(key) ? codesOf(key.columns(), operation) : null;
            if (codes != null) {
                List<Condition> conditions = new ArrayList<>(coded.conditions);
                conditions.set(
                        conditions.indexOf(key),
                        new KeyCondition(codes, key.nulls(), FloatEquality.SQL, key.estimate()));
                coded = coded.withConditions(conditions)
                        .noting(spec.label(key) + " becomes the codes of its dictionary");
            }
        }
        return coded;
    }

    /** Whether {@link DistinctKeys} has the key's own idea of equal values. */
    private static boolean canNumber(KeyCondition key) {
        ColumnType type = key.columns().left().type();
        return type == key.columns().right().type()
                && (key.floats() == FloatEquality.SQL || FloatFormat.of(type) == null);
    }

    /** Null unless a side with much of the rows is a dictionary with far fewer entries. */
    private static @Nullable ColumnPair codesOf(ColumnPair columns, Operation operation) {
        JoinSide larger = columns.left().size() < columns.right().size() ? JoinSide.RIGHT : JoinSide.LEFT;
        JoinSide side = columns.on(larger).dictionaryOrNull() != null ? larger : larger.other();
        ColumnData own = columns.on(side);
        ColumnData other = columns.on(side.other());
        if (own.dictionaryOrNull() == null
                || 2L * own.size() < other.size()
                || own.entries().size() > own.size()
                || !hasRoom(own.entries(), other.entries(), operation)) {
            return null;
        }
        own = Dictionary.compact(own, operation);
        if (own.entries().size() > own.size() / ROWS_PER_ENTRY) {
            return null;
        }
        other = Dictionary.compact(other, operation);

        MemorySegment ofOwn = operation.memory.allocate((long) own.entries().size() * Integer.BYTES);
        MemorySegment ofOther = operation.memory.allocate((long) other.entries().size() * Integer.BYTES);
        boolean keepsCodes;
        try (Operation step = operation.nested()) {
            keepsCodes = own.entries().size() <= other.entries().size()
                    ? number(own.entries(), ofOwn, other.entries(), ofOther, step)
                            == own.entries().size()
                    : renumber(number(other.entries(), ofOther, own.entries(), ofOwn, step), ofOwn, ofOther, step);
        }
        return columns.with(side, keepsCodes && hasGoodInts(own, operation) ? own.codesWithNulls() : rowsOf(own, ofOwn))
                .with(side.other(), rowsOf(other, ofOther));
    }

    /** A table of strings has a copy of them, which grows by doubling. */
    private static boolean hasRoom(ColumnData entries, ColumnData others, Operation operation) {
        long values = (long) entries.size() + others.size();
        return operation.memory.limit() == Long.MAX_VALUE
                || BYTES_PER_VALUE * values + 4 * (entries.usedBytes() + others.usedBytes())
                        <= operation.memory.available() / 4;
    }

    /** Numbers the distinct values among a few, in their order, and looks many others up. Returns how many there are. */
    private static int number(
            ColumnData few, MemorySegment ofFew, ColumnData many, MemorySegment ofMany, Operation step) {
        DistinctKeys values = new DistinctKeys(List.of(few.type()), step);
        values.reserve(few.size() + Segments.BATCH, step);
        values.add(new KeyColumns("entries", List.of(few)), ofFew, step);
        values.find(new KeyColumns("entries", List.of(many)), ofMany, step);
        return values.size();
    }

    /**
     * Replaces each number, of which there are so many, by the first entry that has it. An entry without one stands for
     * itself. Returns whether all entries do.
     */
    private static boolean renumber(int numbers, MemorySegment ofEntries, MemorySegment ofOthers, Operation step) {
        MemorySegment firsts = step.workers.fill(step.memory.allocate((long) numbers * Integer.BYTES), (byte) -1, 1);
        boolean areDistinct = true;
        for (int entry = 0; entry < ofEntries.byteSize() / Integer.BYTES; entry++) {
            int number = ofEntries.getAtIndex(Segments.INT, entry);
            int first = number < 0 ? -1 : firsts.getAtIndex(Segments.INT, number);
            if (number >= 0 && first < 0) {
                firsts.setAtIndex(Segments.INT, number, entry);
            }
            ofEntries.setAtIndex(Segments.INT, entry, first < 0 ? entry : first);
            areDistinct &= first < 0;
        }
        for (int i = 0; i < ofOthers.byteSize() / Integer.BYTES; i++) {
            ofOthers.setAtIndex(Segments.INT, i, firsts.getAtIndex(Segments.INT, ofOthers.getAtIndex(Segments.INT, i)));
        }
        return areDistinct;
    }

    /** Whether the codes can be joined as they are. If one is out of range, the dictionary's reader names it. */
    private static boolean hasGoodInts(ColumnData column, Operation operation) {
        ColumnData codes = column.codesWithNulls();
        if (codes.type() != ColumnType.INT) {
            return false;
        }
        MinMax range = MinMax.around(codes, MinMax.ANY_SPAN, operation);
        return range.min >= 0 && range.max < column.entries().size();
    }

    /** The rows of a column, given an int for each of its entries; or for each row, if it is no dictionary. */
    private static ColumnData rowsOf(ColumnData column, MemorySegment ofEntries) {
        ColumnData ints = ColumnData.of(ColumnType.INT, ofEntries);
        return column.dictionaryOrNull() != null ? column.withEntries(ints) : ints.withNullsOf(column);
    }
}
