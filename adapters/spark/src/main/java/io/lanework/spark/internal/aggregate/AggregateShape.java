package io.lanework.spark.internal.aggregate;

import io.lanework.aggregate.GroupBy;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.SparkTypes;
import io.lanework.spark.internal.expression.Evaluator;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/**
 * One of Spark's aggregates in Lanework's terms.
 *
 * @param inputs makes the keys and the input of each term from the child's batches
 * @param outputs make Spark's output from the keys and the terms, one after another
 */
record AggregateShape(List<DataType> keys, List<Term> terms, Evaluator inputs, List<Evaluator> outputs)
        implements Serializable {
    /** Takes an aggregate that {@link LaneworkAggregateExec} has accepted, and whose subqueries have run. */
    static AggregateShape of(BaseAggregateExec stock) {
        Seq<Attribute> fields = stock.inputAttributes();
        List<Expression> keys = bind(stock.groupingExpressions(), fields);
        Terms terms = new Terms(keys.size());
        List<Attribute> keyFields = Scala.list(stock.groupingExpressions()).stream()
                .map(NamedExpression::toAttribute)
                .toList();
        List<Expression> buffers = new ArrayList<>(bind(Scala.seq(keyFields), Scala.seq(keyFields)));
        List<Attribute> bufferFields = new ArrayList<>(keyFields);
        List<Expression> values = new ArrayList<>(keyFields);
        boolean isFinal = false;
        for (AggregateExpression aggregate : Scala.list(stock.aggregateExpressions())) {
            DeclarativeAggregate function = (DeclarativeAggregate) aggregate.aggregateFunction();
            buffers.addAll(
                    readsRows(aggregate)
                            ? terms.ofRows(
                                    function,
                                    bind(function.children(), fields),
                                    aggregate.filter().isEmpty()
                                            ? null
                                            : Evaluator.bind(aggregate.filter().get(), fields))
                            : terms.ofBuffers(function, bind(function.inputAggBufferAttributes(), fields)));
            bufferFields.addAll(Scala.list(function.aggBufferAttributes()));
            values.add(function.evaluateExpression());
            isFinal |= aggregate.mode() instanceof Final$ || aggregate.mode() instanceof Complete$;
        }
        List<Evaluator> outputs = new ArrayList<>(List.of(new Evaluator(buffers)));
        if (isFinal || stock.aggregateExpressions().isEmpty()) {
            outputs.add(Evaluator.of(Scala.seq(values), Scala.seq(bufferFields)));
            outputs.add(Evaluator.of(stock.resultExpressions(), LaneworkAggregateExec.keysAndValues(stock)));
        }
        Evaluator inputs = new Evaluator(
                Stream.concat(keys.stream(), terms.all.stream().map(Term::input).filter(Objects::nonNull))
                        .toList());
        return new AggregateShape(keys.stream().map(Expression::dataType).toList(), terms.all, inputs, outputs);
    }

    /** Otherwise it merges buffers. */
    static boolean readsRows(AggregateExpression aggregate) {
        return aggregate.mode() instanceof Partial$ || aggregate.mode() instanceof Complete$;
    }

    private static List<Expression> bind(Seq<?> expressions, Seq<Attribute> fields) {
        return Scala.list(expressions).stream()
                .map(each -> Evaluator.bind((Expression) each, fields))
                .toList();
    }

    GroupBy toGroupBy() {
        GroupBy grouping = GroupBy.on(
                keys.stream().map(type -> Column.empty(SparkTypes.of(type))).toArray(Column[]::new));
        for (Term term : terms) {
            grouping = term.addTo(grouping);
        }
        return grouping;
    }

    /** Takes a batch of the core's groups. */
    ColumnarBatch output(Batch groups) {
        List<DataType> types =
                Stream.concat(keys.stream(), terms.stream().map(Term::type)).toList();
        ColumnarBatch batch = ColumnAsVector.batch(
                types,
                groups.size(),
                i -> i < keys.size()
                        ? groups.column(i)
                        : terms.get(i - keys.size()).finish(groups.column(i)));
        for (Evaluator step : outputs) {
            batch = step.apply(batch);
        }
        return batch;
    }
}
