package io.lanework.spark.internal.aggregate;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.SparkTypes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevPop;
import org.apache.spark.sql.catalyst.expressions.aggregate.StddevSamp;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.VariancePop;
import org.apache.spark.sql.catalyst.expressions.aggregate.VarianceSamp;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Collects the {@link Term}s that Spark's aggregate functions need, and writes each function's buffer as expressions on those. The buffers are
 * Spark's own, so the other half of an aggregate may be Spark's.
 */
final class Terms {
    private static final Expression NONE = new Literal(0L, DataTypes.LongType);

    final List<Term> all = new ArrayList<>();

    /** The keys come before the terms. */
    private final int keyCount;

    Terms(int keyCount) {
        this.keyCount = keyCount;
    }

    /** Throws {@link Unsupported} for any other function, and for the merging of variances. */
    static void check(AggregateExpression aggregate) {
        AggregateFunction function = aggregate.aggregateFunction();
        boolean isKnown = switch (function) {
            case Count _, Min _, Max _ -> true;
            case Sum sum ->
                sum.dataType() instanceof NumericType
                        && !sum.evalContext().evalMode().equals(EvalMode.TRY());
            case Average average -> average.dataType() instanceof NumericType;
            case VariancePop _, VarianceSamp _, StddevPop _, StddevSamp _ -> AggregateShape.readsRows(aggregate);
            default -> false;
        };
        Unsupported.unless(isKnown, "the function " + function + " is not supported");
        Scala.list(function.aggBufferAttributes()).forEach(field -> SparkTypes.of(field.dataType()));
    }

    /**
     * The buffer of a function of some rows.
     *
     * @param arguments those of the function, bound
     * @param filter picks the rows, unless all count
     */
    List<Expression> ofRows(AggregateFunction function, List<Expression> arguments, @Nullable Expression filter) {
        UnaryOperator<Expression> filtered =
                value -> filter == null ? value : new If(filter, value, Literal.create(null, value.dataType()));
        if (function instanceof Count) {
            Expression present = arguments.stream()
                    .filter(Expression::nullable)
                    .<Expression>map(IsNotNull::new)
                    .reduce(And::new)
                    .<Expression>map(
                            all -> new If(all, Literal.TrueLiteral(), Literal.create(null, DataTypes.BooleanType)))
                    .orElse(Literal.TrueLiteral());
            return List.of(count(filtered.apply(arguments.size() == 1 ? arguments.getFirst() : present)));
        }
        Expression value = arguments.getFirst();
        DataType type = function.aggBufferAttributes().head().dataType();
        value = filtered.apply(
                type instanceof DoubleType && !value.dataType().equals(type)
                        ? new Cast(value, type, Option.empty())
                        : value);
        return switch (function) {
            case Sum _ when type instanceof DecimalType -> List.of(total(value, type), new EqualTo(count(value), NONE));
            case Average _ -> List.of(total(value, type), count(value));
            case CentralMomentAgg _ -> moments(value, type);
            default -> List.of(fold(function, value, type));
        };
    }

    /** The buffer of a function that merges buffers, whose fields are bound. */
    List<Expression> ofBuffers(AggregateFunction function, List<Expression> fields) {
        Expression first = fields.getFirst();
        DataType type = first.dataType();
        return switch (function) {
            case Count _ -> List.of(total(first, type));
            case Sum _
            when type instanceof DecimalType ->
                List.of(
                        totalOfTotals(first),
                        new Coalesce(Scala.seq(List.of(
                                term(Term.Kind.MIN, fields.getLast(), DataTypes.BooleanType), Literal.TrueLiteral()))));
            case Average _ -> List.of(totalOfTotals(first), total(fields.getLast(), DataTypes.LongType));
            default -> List.of(fold(function, first, type));
        };
    }

    /** The count, the mean and the sum of the squared distances from that. */
    private List<Expression> moments(Expression value, DataType type) {
        Expression count = new Cast(count(value), type, Option.empty());
        return Stream.of(
                        count,
                        term(Term.Kind.AVERAGE, value, type),
                        new Multiply(term(Term.Kind.POPULATION_VARIANCE, value, type), count))
                .<Expression>map(field -> new Coalesce(Scala.seq(List.of(field, zero(type)))))
                .toList();
    }

    /** The one field of a buffer that takes values and other buffers alike. */
    private Expression fold(AggregateFunction function, Expression value, DataType type) {
        Term.Kind kind = switch (function) {
            case Min _ -> Term.Kind.MIN;
            case Max _ -> Term.Kind.MAX;
            case Sum sum when !sum.evalContext().evalMode().equals(EvalMode.ANSI()) -> Term.Kind.WRAPPING_SUM;
            default -> Term.Kind.SUM;
        };
        return term(kind, value, type);
    }

    private Expression count(Expression value) {
        return value.nullable() ? term(Term.Kind.COUNT, value, DataTypes.LongType) : rows();
    }

    private Expression rows() {
        return term(Term.Kind.ROWS, null, DataTypes.LongType);
    }

    /** A sum that is zero without a value, and null after an overflow. */
    private Expression total(Expression value, DataType type) {
        return new If(new EqualTo(count(value), NONE), zero(type), term(Term.Kind.SUM, value, type));
    }

    private static Literal zero(DataType type) {
        return Literal.create(
                type instanceof DecimalType ? BigDecimal.ZERO : type instanceof DoubleType ? (Object) 0.0 : (Object) 0L,
                type);
    }

    /** One overflow spoils the whole. */
    private Expression totalOfTotals(Expression total) {
        return new If(
                new EqualTo(count(total), rows()),
                total(total, total.dataType()),
                Literal.create(null, total.dataType()));
    }

    private Expression term(Term.Kind kind, @Nullable Expression input, DataType type) {
        Term term = new Term(kind, input, type);
        if (!all.contains(term)) {
            all.add(term);
        }
        return new BoundReference(
                keyCount + all.indexOf(term), type, kind != Term.Kind.ROWS && kind != Term.Kind.COUNT);
    }
}
