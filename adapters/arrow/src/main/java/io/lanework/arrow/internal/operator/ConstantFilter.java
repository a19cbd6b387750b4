package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Compares a column with a Java value, which it first puts in the column's own unit. */
public final class ConstantFilter {

    private ConstantFilter() {}

    /** Runs one of the tests of {@code is}. */
    public static Column test(TableColumn column, Comparison comparison, Object constant, Predicates is, Call call) {
        ArrowType type = column.keyType();
        Object stored = column.reading(() -> StoredConstants.of(constant, type));
        Optional<DictionaryOrder> order =
                OperandPair.needsOrder(comparison) ? column.orderAround(stored, call) : Optional.empty();
        Column values = order.map(ranked -> column.ranks(ranked, call)).orElseGet(() -> column.values(call));
        return column.reading(
                () -> compare(values, comparison, order.isEmpty() ? stored : placeOf(stored, order.get(), call), is));
    }

    private static Object placeOf(Object constant, DictionaryOrder order, Call call) {
        return order.placeOf(constant, call)
                .orElseThrow(() -> new IllegalArgumentException(
                        "its ordered dictionary lacks the constant, which so has no place in the order;"
                                + " compare it with one of the dictionary's values"));
    }

    private static Column compare(Column values, Comparison comparison, Object constant, Predicates is) {
        return switch (comparison) {
            case EQUAL -> is.equal(values, constant);
            case NOT_EQUAL -> is.notEqual(values, constant);
            case LESS -> is.less(values, constant);
            case LESS_OR_EQUAL -> is.lessOrEqual(values, constant);
            case GREATER -> is.greater(values, constant);
            case GREATER_OR_EQUAL -> is.greaterOrEqual(values, constant);
        };
    }
}
