package io.lanework.arrow.internal.operator;

import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.table.Relation;
import io.lanework.arrow.internal.table.TableColumn;
import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Two columns that a join compares. Their types must agree on what the bits mean, or be converted until they do. */
public record OperandPair(TableColumn left, TableColumn right) {
    public static OperandPair ofKeys(TableColumn left, TableColumn right) {
        OperandPair keys = ofResidual(left, right);
        if ((left.columnType() == ColumnType.INT128) != (right.columnType() == ColumnType.INT128)
                || KeyTypes.isText(left.keyType()) != KeyTypes.isText(right.keyType())) {
            throw incomparable(left, right, "cast one to the other's type");
        }
        return keys;
    }

    /** Unlike a key, a residual may set text beside bytes, and an unsigned long beside any other integer. */
    public static OperandPair ofResidual(TableColumn left, TableColumn right) {
        if (!meaning(left).equals(meaning(right))) {
            throw incomparable(left, right, "cast one to the other's type");
        }
        return new OperandPair(left, right);
    }

    /** Something that is equal for two columns if their values can be compared, once both are equally wide. */
    private static Object meaning(TableColumn column) {
        return switch (column.keyType()) {
            case ArrowType.Int _ -> "integer";
            case ArrowType.FloatingPoint type when type.getPrecision() != FloatingPointPrecision.DOUBLE -> "float";
            case ArrowType.Decimal type -> List.of("scale", type.getScale());
            case ArrowType.Timestamp type -> List.of(type.getUnit(), Fields.hasZone(type) ? "instant" : "local");
            case ArrowType type -> column.columnType() == ColumnType.BINARY ? "bytes" : type;
        };
    }

    /** The columns of the same names in relations that were made of this pair's. */
    public OperandPair in(Relation leftRows, Relation rightRows) {
        return new OperandPair(leftRows.column(left.name()), rightRows.column(right.name()));
    }

    /** Whether it matters which value is less, and not only whether they are equal. */
    public static boolean needsOrder(Comparison comparison) {
        return comparison != Comparison.EQUAL && comparison != Comparison.NOT_EQUAL;
    }

    /**
     * The dictionary order in which two columns compare, or none for the order of their values. It refuses two that differ.
     *
     * @param left empty, like {@code right}, for a column of the caller's own making
     */
    static Optional<DictionaryOrder> sharedOrder(Optional<TableColumn> left, Optional<TableColumn> right, Call call) {
        Optional<DictionaryOrder> leftOrder = left.flatMap(column -> column.order(call));
        Optional<DictionaryOrder> rightOrder = right.flatMap(column -> column.order(call));
        if (leftOrder.isPresent()
                && rightOrder.filter(leftOrder.get()::isSameAs).isPresent()) {
            return leftOrder;
        }
        if (Stream.concat(leftOrder.stream(), rightOrder.stream()).allMatch(order -> order.ascends)) {
            return Optional.empty();
        }
        throw incomparable(
                left.map(Object::toString).orElse("on the left"),
                right.map(Object::toString).orElse("on the right"),
                "an ordered dictionary gives an order only to its own values, so encode both by the same one");
    }

    public Optional<DictionaryOrder> sharedOrder(Call call) {
        return sharedOrder(Optional.of(left), Optional.of(right), call);
    }

    /**
     * The left and the right column, such that the core compares them as their Arrow types do.
     *
     * @param ordered see {@link #needsOrder}
     */
    public List<Column> columns(boolean ordered, Call call) {
        return ordered && sharedOrder(call).isPresent()
                ? Stream.of(left, right)
                        .map(column -> column.ranks(column.order(call).orElseThrow(), call))
                        .toList()
                : byValue(ordered, call);
    }

    /** As {@link #columns}, whatever the order of their dictionaries. */
    List<Column> byValue(boolean ordered, Call call) {
        return List.of(byValue(left, ordered, call), byValue(right, ordered, call));
    }

    private Column byValue(TableColumn column, boolean ordered, Call call) {
        if (left.keyType().equals(right.keyType()) && (!ordered || Fields.isUnsigned(column.keyType()))) {
            return ordered ? KeyConversions.flipSigns(column.stored(call), call) : column.forEquality(call);
        }
        // The core takes any two integers of up to 8 bytes.
        ColumnData values = column.values(call);
        boolean needs128Bits = left.columnType() == ColumnType.INT128 || right.columnType() == ColumnType.INT128;
        return needs128Bits && values.type() != ColumnType.INT128
                ? KeyConversions.widen(values, false, ColumnType.INT128, call)
                : values;
    }

    private static IllegalArgumentException incomparable(Object left, Object right, String remedy) {
        return new IllegalArgumentException("the columns " + left + " and " + right + " cannot be compared; " + remedy);
    }

    @Override
    public String toString() {
        return left + " = " + right;
    }
}
