package io.lanework.arrow;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Two columns that a join compares. Their types must agree on what the bits mean, or be converted until they do. */
record OperandPair(TypedOperand left, TypedOperand right) {
    static OperandPair ofKeys(TableColumn leftKey, TableColumn rightKey) {
        OperandPair keys = new OperandPair(TypedOperand.of(leftKey), TypedOperand.of(rightKey));
        boolean needs128Bits = keys.left.meaning().equals(Optional.of(TypedOperand.INTEGER))
                && !keys.haveSameBits()
                && keys.commonWidth() > Long.BYTES;
        if (!keys.left.meaning().equals(keys.right.meaning()) || needs128Bits) {
            throw keys.incomparable("cast one to the other's type");
        }
        return keys;
    }

    /** Unlike a key, a residual may set text beside bytes, and an unsigned long beside a signed integer. */
    static OperandPair ofResidual(TypedOperand left, TypedOperand right) {
        OperandPair operands = new OperandPair(left, right);
        if (left.meaning().isPresent() && right.meaning().isPresent()) {
            List<Object> meanings =
                    List.of(left.meaning().get(), right.meaning().get());
            if (!meanings.getFirst().equals(meanings.getLast())
                    && !Set.of(TypedOperand.TEXT, TypedOperand.BYTES).containsAll(meanings)) {
                throw operands.incomparable("cast one to the other's type");
            }
        }
        return operands;
    }

    /**
     * The left and the right column, such that the core compares them as their Arrow types do.
     *
     * @param ordered whether it matters which is less, and not only whether they are equal
     */
    List<Column> columns(boolean ordered) {
        if (ordered) {
            Optional<DictionaryOrder> leftOrder = left.dictionaryOrder();
            Optional<DictionaryOrder> rightOrder = right.dictionaryOrder();
            if (leftOrder.isPresent()
                    && rightOrder.filter(leftOrder.get()::isSameAs).isPresent()) {
                return List.of(leftOrder.get().ranks(), rightOrder.get().ranks());
            }
            if (Stream.concat(leftOrder.stream(), rightOrder.stream())
                    .anyMatch(DictionaryOrder::differsFromValueOrder)) {
                throw incomparable(
                        "an ordered dictionary gives an order only to its own values, so encode both by the same one");
            }
        }
        if (haveSameBits()) {
            return ordered && left.isUnsigned()
                    ? List.of(left.withFlippedSigns(), right.withFlippedSigns())
                    : List.of(left.values(), right.values());
        }
        if (left.values().type() == ColumnType.BOOLEAN || right.values().type() == ColumnType.BOOLEAN) {
            return List.of(
                    KeyConversions.withoutNarrowTypes(left.values()),
                    KeyConversions.withoutNarrowTypes(right.values()));
        }
        if (!left.hasIntegerBits() || !right.hasIntegerBits()) {
            throw incomparable("cast one to the other's type");
        }
        return List.of(left.widened(commonWidth()), right.widened(commonWidth()));
    }

    private boolean haveSameBits() {
        ColumnType type = left.values().type();
        return type == right.values().type() && left.isUnsigned() == right.isUnsigned();
    }

    private int commonWidth() {
        return Math.max(left.signedWidth(), right.signedWidth());
    }

    private IllegalArgumentException incomparable(String remedy) {
        return new IllegalArgumentException("the columns " + left + " and " + right + " cannot be compared; " + remedy);
    }
}
