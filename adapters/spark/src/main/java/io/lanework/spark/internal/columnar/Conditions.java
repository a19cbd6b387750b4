package io.lanework.spark.internal.columnar;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.collection.immutable.Seq;

/** Turns a filter's condition into calls of {@link Predicates}. None of them can fail, so the order of evaluation does not show. */
record Conditions(Seq<Attribute> fields) {
    /** Tests a batch, whose columns it gets by their ordinals. */
    interface Test extends Function<IntFunction<Column>, Column> {}

    private static final Predicates IS = Predicates.into(Columns.HEAP);

    /** Spark looks a longer list up in a set, which is quicker. */
    private static final int MAX_LIST = 16;

    Test compile(Expression condition) {
        Optional<Comparison> comparison = SparkTypes.comparison(condition);
        if (comparison.isPresent()) {
            return compare(comparison.get(), SparkTypes.operands(condition));
        }
        return switch (condition) {
            case And and -> combine(and.left(), and.right(), IS::and);
            case Or or -> combine(or.left(), or.right(), IS::or);
            case Not not -> compile(not.child()).andThen(IS::not)::apply;
            case Attribute _ -> column(condition);
            case IsNull test -> column(test.child()).andThen(IS::isNull)::apply;
            case IsNotNull test -> column(test.child()).andThen(IS::isNotNull)::apply;
            case StartsWith test -> withConstant(test.left(), test.right(), IS::startsWith);
            case EndsWith test -> withConstant(test.left(), test.right(), IS::endsWith);
            case Contains test -> withConstant(test.left(), test.right(), IS::contains);
            case In in
            when in.list().nonEmpty() && in.list().size() <= MAX_LIST -> {
                Object[] constants = Scala.list(in.list()).stream()
                        .map(each -> constant(each, in.value().dataType()))
                        .toArray();
                yield column(in.value()).andThen(values -> IS.in(values, constants))::apply;
            }
            default -> throw unsupported(condition);
        };
    }

    private Test combine(Expression left, Expression right, BinaryOperator<Column> logic) {
        Test first = compile(left);
        Test second = compile(right);
        return batch -> logic.apply(first.apply(batch), second.apply(batch));
    }

    private Test withConstant(Expression values, Expression literal, BiFunction<Column, Object, Column> test) {
        Object constant = constant(literal, values.dataType());
        return column(values).andThen(column -> test.apply(column, constant))::apply;
    }

    private Test compare(Comparison comparison, List<Expression> operands) {
        if (operands.getFirst() instanceof Literal && !(operands.getLast() instanceof Literal)) {
            return compare(SparkTypes.mirrored(comparison), operands.reversed());
        }
        BiFunction<Column, Object, Column> test = switch (comparison) {
            case EQUAL -> IS::equal;
            case NOT_EQUAL -> IS::notEqual;
            case LESS -> IS::less;
            case LESS_OR_EQUAL -> IS::lessOrEqual;
            case GREATER -> IS::greater;
            case GREATER_OR_EQUAL -> IS::greaterOrEqual;
        };
        if (operands.getLast() instanceof Literal) {
            return withConstant(operands.getFirst(), operands.getLast(), test);
        }
        Test left = column(operands.getFirst());
        Test right = column(operands.getLast());
        return batch -> test.apply(left.apply(batch), right.apply(batch));
    }

    private Test column(Expression operand) {
        int ordinal = SparkTypes.ordinal(operand, fields);
        if (ordinal < 0) {
            throw unsupported(operand);
        }
        return batch -> batch.apply(ordinal);
    }

    private static Object constant(Expression operand, DataType type) {
        return switch (operand instanceof Literal literal && literal.dataType().equals(type) ? literal.value() : null) {
            case null -> throw unsupported(operand);
            case UTF8String text -> text.getBytes();
            case Decimal decimal -> decimal.toJavaBigDecimal().scaleByPowerOfTen(((DecimalType) type).scale());
            case Object value -> value;
        };
    }

    private static Unsupported unsupported(Expression expression) {
        return new Unsupported("the expression " + expression + " is not supported in columns");
    }
}
