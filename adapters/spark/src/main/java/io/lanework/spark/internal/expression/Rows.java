package io.lanework.spark.internal.expression;

import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.spark.internal.batch.Columns;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch for which Spark would compute an expression, such as those that reach a branch of a {@code CASE}.
 *
 * @param bits null for all
 */
record Rows(int size, @Nullable Column bits) {
    boolean areAll() {
        return bits == null;
    }

    /** Tests that skip the other rows. */
    Predicates tests() {
        return bits == null ? Columns.IS : Columns.IS.where(bits);
    }

    /** Those of these rows in which a condition is true. */
    Rows where(Column condition) {
        return new Rows(size, isTrue(bits == null ? Columns.IS.and(condition) : Columns.IS.and(bits, condition)));
    }

    /** Those in which it is false or null. */
    Rows unless(Column condition) {
        return where(Columns.IS.not(isTrue(Columns.IS.and(condition))));
    }

    /** Takes the result of a predicate, whose values are the bitmap of its true rows. */
    private Column isTrue(Column tested) {
        return Column.ofBooleans(tested.values(), 0, size);
    }

    int count() {
        return bits == null ? size : Selections.count(bits.values(), 0, size);
    }

    Column filter(Column column) {
        return bits == null ? column : Selections.filter(column, bits, Columns.HEAP);
    }

    BitSet toBitSet() {
        if (bits != null) {
            return BitSet.valueOf(bits.values().toArray(ValueLayout.JAVA_BYTE));
        }
        BitSet all = new BitSet(size);
        all.set(0, size);
        return all;
    }
}
