package io.lanework.joins.internal.rewrite;

import io.lanework.joins.FloatEquality;
import io.lanework.joins.JoinOrder;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.FirstPartners;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a key that is a dictionary by ints, so that its values are compared once for each entry and not for each row. A value's int is
 * the first entry that equals it. Unless entries repeat, that is the code which the rows have already.
 */
public final class KeyCodes {
    /** With fewer rows for each entry, reading their values through the dictionary is as quick. */
    private static final int ROWS_PER_ENTRY = 4;

    /** The int of an entry that equals nothing, not even itself. That of a value which the dictionary lacks is -1. */
    private static final int UNEQUAL = -2;

    /** For a mark, a first partner and its flag, and a table. */
    private static final int BYTES_PER_VALUE = 64;

    private KeyCodes() {}

    /** Takes an opened join. The ints last as long as the operation. */
    public static JoinSpec apply(JoinSpec spec, Operation operation) {
        if (spec.order == JoinOrder.KEYS || !SideReduction.isWorthRewriting(spec, operation)) {
            return spec;
        }
        JoinSpec coded = spec;
        for (KeyCondition key : spec.keys()) {
            ColumnPair codes = codesOf(key, operation);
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

    /** Null unless a side with much of the rows is a dictionary with far fewer entries. */
    private static @Nullable ColumnPair codesOf(KeyCondition key, Operation operation) {
        ColumnPair columns = key.columns();
        JoinSide larger = columns.left().size() < columns.right().size() ? JoinSide.RIGHT : JoinSide.LEFT;
        JoinSide side = columns.on(larger).dictionaryOrNull() != null ? larger : larger.other();
        ColumnData own = columns.on(side);
        ColumnData other = columns.on(side.other());
        long values = (long) own.entries().size() + other.entries().size();
        if (own.dictionaryOrNull() == null
                || 2L * own.size() < other.size()
                || own.entries().size() > own.size()
                || BYTES_PER_VALUE * values > operation.memory.available() / 4) {
            return null;
        }
        own = Dictionary.compact(own, operation);
        if (own.entries().size() > own.size() / ROWS_PER_ENTRY) {
            return null;
        }
        other = Dictionary.compact(other, operation);
        ColumnData ofOther = firstEntries(other.entries(), own.entries(), key, operation);
        return columns.with(side, ownCodes(own, key, operation)).with(side.other(), rowsOf(other, ofOther));
    }

    /** For each value, the first of some entries that equals it under the rule of a key, or -1. */
    private static ColumnData firstEntries(
            ColumnData values, ColumnData entries, KeyCondition key, Operation operation) {
        JoinSpec lookup = JoinSpec.on(new KeyCondition(
                new ColumnPair(values, entries), KeyCondition.Nulls.UNKNOWN, key.floats(), OptionalDouble.empty()));
        return ColumnData.of(
                ColumnType.INT,
                FirstPartners.of(lookup, JoinSide.LEFT, operation).partners());
    }

    private static ColumnData ownCodes(ColumnData column, KeyCondition key, Operation operation) {
        ColumnData entries = column.entries();
        ColumnData firsts = firstEntries(entries, entries, key, operation);
        boolean areDistinct = true;
        for (int entry = 0; entry < entries.size(); entry++) {
            long first = firsts.rawValue(entry);
            areDistinct &= first == entry || entries.isNull(entry);
            firsts.values().setAtIndex(Segments.INT, entry, first < 0 ? UNEQUAL : (int) first);
        }
        ColumnData codes = column.codesWithNulls();
        if (areDistinct && codes.type() == ColumnType.INT) {
            MinMax range = MinMax.around(codes, MinMax.ANY_SPAN, operation);
            if (range.min >= 0 && range.max < entries.size()) {
                return codes;
            }
        }
        return column.withEntries(firsts); // its reader names a code that is out of range
    }

    /** The rows of a column, given an int for each of its entries; or for each row, if it is no dictionary. */
    private static ColumnData rowsOf(ColumnData column, ColumnData ints) {
        return column.dictionaryOrNull() != null ? column.withEntries(ints) : ints.withNullsOf(column);
    }
}
