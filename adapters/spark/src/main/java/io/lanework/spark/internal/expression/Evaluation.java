package io.lanework.spark.internal.expression;

import io.lanework.kernels.Column;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.batch.Columns;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values of bound expressions in one batch. Each is computed for some {@link Rows}, and is arbitrary in the others. A decimal may come in
 * longs where its type has 128 bits, or the other way round.
 */
final class Evaluation {
    private final ColumnarBatch batch;
    private final Function<Expression, RowByRow> bySpark;
    private final Rows all;

    /** What has been computed for all rows. */
    private final Map<Expression, Column> known = new HashMap<>();

    Evaluation(ColumnarBatch batch, Function<Expression, RowByRow> bySpark) {
        this.batch = batch;
        this.bySpark = bySpark;
        all = new Rows(batch.numRows(), null);
    }

    /** The column that holds an expression's type. */
    Column result(Expression expression) {
        try {
            return Columns.as(SparkTypes.of(expression.dataType()), column(expression, all));
        } catch (ArithmeticException unusual) {
            return bySpark.apply(expression).compute(batch, all);
        }
    }

    Column column(Expression expression, Rows rows) {
        if (expression instanceof BoundReference field) {
            return InputBatches.column(batch, field.ordinal());
        }
        Column column = known.get(expression);
        if (column == null) {
            column = Scala.list(expression.children()).stream()
                            .allMatch(child -> SparkTypes.isSupported(child.dataType()))
                    ? byKernels(expression, rows)
                    : null;
            column = column == null ? rowByRow(expression, rows) : column;
            if (rows.areAll()) {
                known.put(expression, column);
            }
        }
        return column;
    }

    /** A column, or a constant that is not null. */
    Object operand(Expression expression, Rows rows) {
        return expression instanceof Literal literal && literal.value() != null
                ? constant(literal.value(), literal.dataType())
                : column(expression, rows);
    }

    /** Takes a value as Spark holds it. */
    static Object constant(Object value, DataType type) {
        return switch (value) {
            case UTF8String text -> text.getBytes();
            case Decimal decimal ->
                Unscaled.constant(decimal.toJavaBigDecimal()
                        .setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY)
                        .unscaledValue());
            default -> value;
        };
    }

    /** Returns null if there are none for it. */
    private @Nullable Column byKernels(Expression expression, Rows rows) {
        return switch (expression) {
            case Literal literal -> {
                Column nulls = Columns.nulls(SparkTypes.of(literal.dataType()), rows.size());
                yield literal.value() == null ? nulls : Columns.MATH.coalesce(operand(literal, rows), nulls);
            }
            case If choice -> choose(List.of(choice.predicate(), choice.trueValue(), choice.falseValue()), rows);
            case CaseWhen choice -> choose(Scala.list(choice.children()), rows);
            case Coalesce choice -> coalesce(Scala.list(choice.children()), rows);
            case KnownFloatingPointNormalized normalized -> column(normalized.child(), rows);
            case Predicate test -> new Conditions(this, rows).compute((Expression) test);
            default -> new Numbers(this, rows).compute(expression);
        };
    }

    /** Takes a condition and a value for each branch, and then perhaps a value for the other rows. */
    private Column choose(List<Expression> parts, Rows rows) {
        Column condition = column(parts.getFirst(), rows);
        Object whenTrue = operand(parts.get(1), rows.where(condition));
        List<Expression> rest = parts.subList(2, parts.size());
        Object otherwise = switch (rest.size()) {
            case 0 -> null;
            case 1 ->
                rest.getFirst() instanceof Literal literal && literal.value() == null
                        ? null
                        : operand(rest.getFirst(), rows.unless(condition));
            default -> choose(rest, rows.unless(condition));
        };
        return Columns.MATH.ifElse(condition, whenTrue, otherwise);
    }

    private Column coalesce(List<Expression> parts, Rows rows) {
        Column value = column(parts.getFirst(), rows);
        for (Expression part : parts.subList(1, parts.size())) {
            if (value.nullCount() > 0) {
                value = Columns.MATH.coalesce(value, operand(part, rows.where(Columns.IS.isNull(value))));
            }
        }
        return value;
    }

    /** Spark may never get to a part that fails, as in {@code null + f(x)}. So only the whole expression tells whether to fail. */
    private Column rowByRow(Expression part, Rows rows) {
        RowByRow spark = bySpark.apply(part);
        try {
            return spark.compute(batch, rows);
        } catch (Exception failure) {
            throw new ArithmeticException(failure.getMessage());
        }
    }
}
