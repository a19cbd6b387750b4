package io.lanework.spark.internal.expression;

import io.lanework.joins.Comparison;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Predicates;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.Columns;
import io.lanework.spark.internal.batch.SparkTypes;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Contains;
import org.apache.spark.sql.catalyst.expressions.EndsWith;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StartsWith;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** The conditions that {@link Predicates} test. */
record Conditions(Evaluation evaluation, Rows rows) {
    /** Each batch pays for the whole list, so Spark's set serves a longer one better. */
    private static final int MAX_LIST = 256;

    /** Returns null for any other. */
    @Nullable
    Column compute(Expression condition) {
        Optional<Comparison> comparison = SparkTypes.comparison(condition);
        if (comparison.isPresent()) {
            return Unsupported.attempt(() -> SparkTypes.operands(condition))
                    .map(operands -> compare(comparison.get(), operands))
                    .orElse(null);
        }
        Predicates is = rows.tests();
        return switch (condition) {
            case And and -> {
                Column left = column(and.left());
                Rows open = left.nullCount() == 0 ? rows.where(left) : rows.unless(Columns.IS.not(left));
                yield Columns.IS.and(left, evaluation.column(and.right(), open));
            }
            case Or or -> {
                Column left = column(or.left());
                yield Columns.IS.or(left, evaluation.column(or.right(), rows.unless(left)));
            }
            case Not not -> Columns.IS.not(column(not.child()));
            case IsNull test -> Columns.IS.isNull(column(test.child()));
            case IsNotNull test -> Columns.IS.isNotNull(column(test.child()));
            case StartsWith test -> withText(test, is::startsWith);
            case EndsWith test -> withText(test, is::endsWith);
            case Contains test -> withText(test, is::contains);
            case Like like
            when like.right() instanceof Literal pattern && pattern.value() != null ->
                like(like, pattern.value().toString());
            case In in
            when in.inSetConvertible() ->
                in(
                        in.value(),
                        Scala.list(in.list()).stream()
                                .map(each -> ((Literal) each).value())
                                .toList());
            case InSet in -> in(in.child(), CollectionConverters.asJava(in.hset()));
            default -> null;
        };
    }

    private Column column(Expression operand) {
        return evaluation.column(operand, rows);
    }

    private Column compare(Comparison comparison, List<Expression> operands) {
        if (operands.getFirst() instanceof Literal && !(operands.getLast() instanceof Literal)) {
            return compare(SparkTypes.mirrored(comparison), operands.reversed());
        }
        Column left = column(operands.getFirst());
        Object right = evaluation.operand(operands.getLast(), rows);
        if (right instanceof Column other && other.type() != left.type()) {
            left = Columns.as(ColumnType.INT128, left);
            right = Columns.as(ColumnType.INT128, other);
        }
        Predicates is = rows.tests();
        return switch (comparison) {
            case EQUAL -> is.equal(left, right);
            case NOT_EQUAL -> is.notEqual(left, right);
            case LESS -> is.less(left, right);
            case LESS_OR_EQUAL -> is.lessOrEqual(left, right);
            case GREATER -> is.greater(left, right);
            case GREATER_OR_EQUAL -> is.greaterOrEqual(left, right);
        };
    }

    private @Nullable Column withText(BinaryExpression test, BiFunction<Column, Object, Column> predicate) {
        return test.right() instanceof Literal text && text.value() != null
                ? predicate.apply(column(test.left()), evaluation.operand(text, rows))
                : null;
    }

    /** Spark has made simpler tests of the patterns with fewer parts. */
    private @Nullable Column like(Like like, String pattern) {
        boolean isPlain = pattern.startsWith("%")
                && pattern.endsWith("%")
                && pattern.indexOf('_') < 0
                && pattern.indexOf(like.escapeChar()) < 0;
        return isPlain ? rows.tests().contains(column(like.left()), (Object[]) pattern.split("%", -1)) : null;
    }

    /** Spark's set of floats has its own idea of the two zeros. */
    private @Nullable Column in(Expression value, Collection<Object> list) {
        if (list.isEmpty() || list.size() > MAX_LIST || Numbers.isFloat(value.dataType())) {
            return null;
        }
        Object[] constants = list.stream()
                .map(each -> each == null ? null : Evaluation.constant(each, value.dataType()))
                .toArray();
        return rows.tests().in(column(value), constants);
    }
}
