package io.lanework.spark.internal.expression;

import io.lanework.kernels.Arithmetic;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.batch.Columns;
import io.lanework.spark.internal.batch.SparkTypes;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** The operators and casts that {@link Arithmetic} computes. It throws {@link ArithmeticException} wherever Spark's mode would matter. */
record Numbers(Evaluation evaluation, Rows rows) {
    /** A double holds the unscaled value of such a decimal exactly, and so their quotient is rounded only once. */
    private static final int DOUBLE_DIGITS = 15;

    /** Returns null for any other expression. */
    @Nullable
    Column compute(Expression expression) {
        if (!(expression.dataType() instanceof NumericType)
                || !Scala.list(expression.children()).stream()
                        .allMatch(child -> child.dataType() instanceof NumericType)) {
            return null;
        }
        return switch (expression) {
            case BinaryArithmetic operation
            when operation.left().dataType() instanceof DecimalType -> ofDecimals(operation);
            case BinaryArithmetic operation -> ofPlainNumbers(operation);
            case Cast cast -> cast(cast.child(), cast.dataType());
            case UnscaledValue unscaled -> Columns.as(ColumnType.LONG, column(unscaled.child()));
            case MakeDecimal make ->
                new Unscaled(column(make.child()), Unscaled.LONG_DIGITS, make.scale())
                        .as((DecimalType) make.dataType());
            case CheckOverflowInSum check -> sum(check.child()).as(check.dataType());
            case DecimalDivideWithOverflowCheck average ->
                sum(average.left())
                        .dividedBy(
                                divisor(average.right(), false),
                                average.dataType().scale())
                        .as(average.dataType());
            case NormalizeNaNAndZero normalize -> normalized(column(normalize.child()));
            default -> null;
        };
    }

    static boolean isFloat(DataType type) {
        return type instanceof DoubleType || type instanceof FloatType;
    }

    private Column column(Expression operand) {
        return evaluation.column(operand, rows);
    }

    /** One of the two must be a column. */
    private Object left(BinaryArithmetic operation) {
        return operation.right() instanceof Literal
                ? column(operation.left())
                : evaluation.operand(operation.left(), rows);
    }

    private Object right(BinaryArithmetic operation) {
        return evaluation.operand(operation.right(), rows);
    }

    private @Nullable Column ofPlainNumbers(BinaryArithmetic operation) {
        Arithmetic math = Columns.MATH;
        return switch (operation) {
            case Add _ -> math.add(left(operation), right(operation));
            case Subtract _ -> math.subtract(left(operation), right(operation));
            case Multiply _ -> math.multiply(left(operation), right(operation));
            case Divide _, IntegralDivide _ ->
                math.divide(left(operation), withoutZeros(operation.right(), operation.failOnError()));
            case Remainder _ ->
                math.remainder(left(operation), withoutZeros(operation.right(), operation.failOnError()));
            default -> null;
        };
    }

    private @Nullable Column ofDecimals(BinaryArithmetic operation) {
        if (!(operation.dataType() instanceof DecimalType type)) {
            return null;
        }
        Supplier<Unscaled> left = () ->
                new Unscaled(left(operation), (DecimalType) operation.left().dataType());
        Supplier<Unscaled> right = () ->
                new Unscaled(right(operation), (DecimalType) operation.right().dataType());
        return switch (operation) {
            case Add _ -> left.get().combine(Columns.MATH::add, right.get()).as(type);
            case Subtract _ ->
                left.get().combine(Columns.MATH::subtract, right.get()).as(type);
            case Multiply _ -> left.get().times(right.get()).as(type);
            case Divide _ ->
                left.get()
                        .dividedBy(divisor(operation.right(), operation.failOnError()), type.scale())
                        .as(type);
            default -> null;
        };
    }

    private Unscaled divisor(Expression decimal, boolean zeroFails) {
        return new Unscaled(withoutZeros(decimal, zeroFails), (DecimalType) decimal.dataType());
    }

    /** A zero becomes null, and so does its quotient. */
    private Column withoutZeros(Expression divisor, boolean zeroFails) {
        Column values = column(divisor);
        Column isZero = Columns.IS.equal(values, 0);
        if (Selections.count(isZero.values(), 0, isZero.size()) == 0) {
            return values;
        }
        if (zeroFails && rows.where(isZero).count() > 0) {
            throw new ArithmeticException("division by zero");
        }
        return Columns.MATH.ifElse(isZero, null, values);
    }

    /** In an aggregate's buffer, null stands for an overflow. */
    private Unscaled sum(Expression buffer) {
        Column values = column(buffer);
        if (values.nullCount() > 0 && rows.where(Columns.IS.isNull(values)).count() > 0) {
            throw new ArithmeticException("a sum has overflowed");
        }
        return new Unscaled(values, (DecimalType) buffer.dataType());
    }

    private @Nullable Column cast(Expression value, DataType target) {
        DataType source = value.dataType();
        if (target instanceof DecimalType decimal) {
            return isFloat(source)
                    ? null
                    : source instanceof DecimalType from
                            ? new Unscaled(column(value), from).as(decimal)
                            : new Unscaled(Columns.as(ColumnType.LONG, column(value)), Unscaled.LONG_DIGITS, 0)
                                    .as(decimal);
        }
        if (source instanceof DecimalType from) {
            boolean isExact = target instanceof DoubleType && from.precision() <= DOUBLE_DIGITS && from.scale() >= 0;
            return isExact ? Columns.MATH.divide(column(value), Math.pow(10, from.scale())) : null;
        }
        // Spark cuts a fraction off, where Arithmetic would round it.
        return isFloat(source) && !isFloat(target) ? null : Columns.as(SparkTypes.of(target), column(value));
    }

    /** Adding zero turns a negative zero into the other. */
    private static Column normalized(Column floats) {
        return Columns.MATH.ifElse(Columns.IS.equal(floats, Float.NaN), Float.NaN, Columns.MATH.add(floats, 0f));
    }
}
