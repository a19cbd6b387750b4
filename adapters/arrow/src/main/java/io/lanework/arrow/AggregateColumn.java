package io.lanework.arrow;

import io.lanework.aggregate.GroupBy;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.ColumnData;
import java.lang.foreign.Arena;
import java.math.BigInteger;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * One aggregate of an {@link ArrowGroupBy}, and the Arrow type of its result.
 *
 * @param divisor what turns an average of unscaled decimals into that of their values
 */
record AggregateColumn(
        String name, ArrowType type, boolean isNullable, double divisor, UnaryOperator<GroupBy> function) {
    private static final ArrowType LONG = new ArrowType.Int(Long.SIZE, true);
    private static final ArrowType DOUBLE = new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
    private static final int MAX_DIGITS = 38;
    private static final BigInteger MAX_DECIMAL = BigInteger.TEN.pow(MAX_DIGITS).subtract(BigInteger.ONE);

    static AggregateColumn countOfRows() {
        return new AggregateColumn("count", LONG, false, 1, GroupBy::count);
    }

    static AggregateColumn count(TableColumn column) {
        Column values = column.select(() -> KeyConversions.forCounting(column.array()));
        return new AggregateColumn("count(" + column.name() + ")", LONG, false, 1, groups -> groups.count(values));
    }

    static AggregateColumn sum(TableColumn column) {
        TypedOperand operand = numbers(column);
        Column values = operand.signed();
        ArrowType type = values.type() == ColumnType.INT128
                ? decimal(scale(operand))
                : ColumnData.isInteger(values.type()) ? LONG : DOUBLE;
        return new AggregateColumn("sum(" + column.name() + ")", type, true, 1, groups -> groups.sum(values));
    }

    static AggregateColumn average(TableColumn column) {
        TypedOperand operand = numbers(column);
        Column values = operand.signed();
        return new AggregateColumn(
                "average(" + column.name() + ")",
                DOUBLE,
                true,
                Math.pow(10, scale(operand)),
                groups -> groups.average(values));
    }

    static AggregateColumn extreme(TableColumn column, boolean isMax) {
        TypedOperand operand = TypedOperand.of(column);
        Column values = column.reading(() -> {
            operand.checkValueOrder();
            return operand.signed();
        });
        ArrowType own = operand.type().orElseThrow();
        ArrowType type = switch (values.type()) {
            case BINARY ->
                operand.meaning().equals(Optional.of(TypedOperand.TEXT))
                        ? ArrowType.LargeUtf8.INSTANCE
                        : ArrowType.LargeBinary.INSTANCE;
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case INT128 -> Fields.isUnsigned(own) ? decimal(0) : own;
            default -> Fields.isUnsigned(own) ? new ArrowType.Int(values.type().byteSize() * Byte.SIZE, true) : own;
        };
        return new AggregateColumn(
                (isMax ? "max(" : "min(") + column.name() + ")",
                type,
                true,
                1,
                groups -> isMax ? groups.max(values) : groups.min(values));
    }

    private static TypedOperand numbers(TableColumn column) {
        TypedOperand operand = TypedOperand.of(column);
        return switch (operand.type().orElseThrow()) {
            case ArrowType.Int _, ArrowType.FloatingPoint _, ArrowType.Decimal _ -> operand;
            default ->
                throw new IllegalArgumentException(
                        "column " + column + " has no sum or average; name one of integers, floats or decimals");
        };
    }

    private static int scale(TypedOperand operand) {
        return operand.type().orElseThrow() instanceof ArrowType.Decimal decimal ? decimal.getScale() : 0;
    }

    private static ArrowType decimal(int scale) {
        return new ArrowType.Decimal(MAX_DIGITS, scale, 128);
    }

    AggregateColumn named(String other) {
        return new AggregateColumn(other, type, isNullable, divisor, function);
    }

    /** Copies the results to memory that the garbage collector frees. */
    TableColumn toColumn(Column results) {
        if (type instanceof ArrowType.Decimal
                && Selections.count(
                                Predicates.into(KeyConversions.HEAP)
                                        .between(results, MAX_DECIMAL.negate(), MAX_DECIMAL)
                                        .values(),
                                0,
                                results.size())
                        < results.size() - results.nullCount()) {
            throw new ArithmeticException(
                    name + " has more than " + MAX_DIGITS + " digits in some group; sum the values as doubles");
        }
        ArrayData array = ArrayData.copyOf(
                (ColumnData) results, new Field(name, new FieldType(isNullable, type, null), null), Arena.ofAuto());
        for (long row = 0; divisor != 1 && row < array.rows(); row++) {
            double unscaled = Double.longBitsToDouble(array.integer(array.buffer(0), row));
            array.setInteger(array.buffer(0), row, Double.doubleToRawLongBits(unscaled / divisor));
        }
        return TableColumn.of(array);
    }
}
