package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.internal.column.ColumnData;
import java.math.BigDecimal;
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
        if (order.isEmpty() && Fields.isUnsigned(type)) {
            ColumnData bits = column.stored(call);
            return column.reading(() -> compareUnsigned(bits, comparison, (Number) stored, is));
        }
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

    /**
     * The core reads the upper half of unsigned values as negative ones. Its comparison is right for the half that the constant lies in,
     * and all rows of the other half have one answer.
     */
    private static Column compareUnsigned(ColumnData bits, Comparison comparison, Number constant, Predicates is) {
        BigDecimal half = BigDecimal.TWO.pow(Byte.SIZE * bits.width() - 1);
        double rough = constant.doubleValue();
        if (!(Math.abs(rough) <= 2 * half.doubleValue())) {
            return compare(bits, comparison, constant, is);
        } // it lies beyond either reading
        BigDecimal exact = constant instanceof Double || constant instanceof Float
                ? new BigDecimal(rough)
                : new BigDecimal(constant.toString());
        boolean isUpper = exact.compareTo(half) >= 0;
        Column inItsHalf =
                compare(bits, comparison, isUpper ? exact.subtract(half).subtract(half) : exact, is);
        if (!OperandPair.needsOrder(comparison) && exact.signum() >= 0 && exact.compareTo(half.add(half)) < 0) {
            return inItsHalf;
        }
        boolean othersPass = comparison == Comparison.NOT_EQUAL
                || (comparison != Comparison.EQUAL
                        && isUpper == (comparison == Comparison.LESS || comparison == Comparison.LESS_OR_EQUAL));
        Column bySign = isUpper == othersPass ? is.greaterOrEqual(bits, 0) : is.less(bits, 0);
        return othersPass ? is.or(inItsHalf, bySign) : is.and(inItsHalf, bySign);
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
