package io.lanework.spark.internal.aggregate;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.StandIn;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import io.lanework.spark.internal.expression.Evaluator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.OptionConverters;
import scala.reflect.ClassTag;

/** A hash aggregate of batches, in any of Spark's modes. It may stand in for a sort aggregate too, but keeps no order. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkAggregateExec extends StandIn<SparkPlan> {
    /** The place of the results among the arguments of both of Spark's constructors. */
    private static final int RESULTS = 7;

    private @Nullable AggregateMetrics aggregateMetrics;

    private LaneworkAggregateExec(SparkPlan stock) {
        super(stock, SparkPlan.class);
    }

    /** Throws {@link Unsupported} for its functions, its types or its expressions. */
    public static LaneworkAggregateExec of(BaseAggregateExec stock) {
        Unsupported.unless(
                stock instanceof HashAggregateExec || stock instanceof SortAggregateExec, "its buffers are objects");
        Unsupported.unless(!stock.isStreaming(), "it is part of a stream");
        Unsupported.unless(
                stock.groupingExpressions().nonEmpty()
                        || stock.aggregateExpressions().nonEmpty(),
                "it has neither keys nor functions");
        SparkTypes.ofOutput(stock.child());
        for (AggregateExpression aggregate : Scala.list(stock.aggregateExpressions())) {
            Terms.check(aggregate);
            if (AggregateShape.readsRows(aggregate)) {
                Scala.list(aggregate.aggregateFunction().children()).forEach(Evaluator::check);
                OptionConverters.toJava(aggregate.filter()).ifPresent(Evaluator::check);
            }
        }
        Stream.of(stock.groupingExpressions(), stock.resultExpressions())
                .flatMap(list -> Scala.list(list).stream())
                .forEach(each -> Evaluator.check((Expression) each));
        return new LaneworkAggregateExec((SparkPlan) stock);
    }

    /** What the results of a final aggregate are computed from. */
    static Seq<Attribute> keysAndValues(BaseAggregateExec stock) {
        return Scala.seq(Stream.concat(
                        Scala.list(stock.groupingExpressions()).stream().map(NamedExpression::toAttribute),
                        Scala.list(stock.aggregateAttributes()).stream())
                .toList());
    }

    /** The same aggregate, with its results computed in a projection above it. */
    public static ProjectExec split(BaseAggregateExec stock) {
        SparkPlan plan = (SparkPlan) stock;
        Object[] arguments = new Object[plan.productArity()];
        Arrays.setAll(arguments, i -> i == RESULTS ? keysAndValues(stock) : plan.productElement(i));
        SparkPlan bare = plan.makeCopy(arguments);
        ProjectExec results = new ProjectExec(stock.resultExpressions(), bare);
        results.copyTagsFrom(plan);
        return results;
    }

    @Override
    protected SparkPlan standInFor(SparkPlan changed) {
        return new LaneworkAggregateExec(changed);
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public String nodeName() {
        return "LaneworkHashAggregate";
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return Scala.seq(List.of());
    }

    @Override
    public AttributeSet producedAttributes() {
        return stock.producedAttributes();
    }

    @Override
    public String simpleString(int maxFields) {
        return stock.simpleString(maxFields).replaceFirst(stock.nodeName(), nodeName());
    }

    @Override
    public String verboseString(int maxFields) {
        return stock.verboseString(maxFields).replaceFirst(stock.nodeName(), nodeName());
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        PartitionAggregate task = new PartitionAggregate(
                AggregateShape.of((BaseAggregateExec) stock),
                Settings.memoryPerTask(sparkContext(), conf()),
                aggregateMetrics());
        return InputBatches.of(children().head()).mapPartitions(task, true, ClassTag.apply(ColumnarBatch.class));
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(aggregateMetrics().byName());
    }

    private synchronized AggregateMetrics aggregateMetrics() {
        if (aggregateMetrics == null) {
            aggregateMetrics = AggregateMetrics.create(sparkContext());
        }
        return aggregateMetrics;
    }
}
