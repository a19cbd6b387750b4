package io.lanework.spark.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An operator in the place of one of Spark's. It keeps that one, to make the planner the same promises and to explain itself alike. */
@SuppressWarnings("serial") // Spark serializes its own plans
public abstract class StandIn<P extends SparkPlan> extends SparkPlan {
    protected final P stock;
    private final Class<P> stockClass;

    protected StandIn(P stock, Class<P> stockClass) {
        this.stock = stock;
        this.stockClass = stockClass;
    }

    /** The same kind of operator, for a changed copy of Spark's. */
    protected abstract SparkPlan standInFor(P changed);

    private SparkPlan copyOf(SparkPlan changed) {
        SparkPlan copy = standInFor(stockClass.cast(changed));
        copy.copyTagsFrom(this);
        return copy;
    }

    @Override
    public SparkPlan makeCopy(Object[] arguments) {
        return copyOf(stock.makeCopy(arguments));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return copyOf(stock.withNewChildrenInternal(children));
    }

    /** Spark makes rows of a columnar operator's batches itself. */
    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " returns batches, not rows");
    }

    @Override
    public String nodeName() {
        return "Lanework" + stock.nodeName().replace("Shuffled", "");
    }

    @Override
    public Seq<Attribute> output() {
        return stock.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return stock.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return stock.outputOrdering();
    }

    @Override
    public Seq<Distribution> requiredChildDistribution() {
        return stock.requiredChildDistribution();
    }

    @Override
    public Seq<SparkPlan> children() {
        return stock.children();
    }

    @Override
    public Iterator<Object> stringArgs() {
        return stock.stringArgs();
    }

    @Override
    public scala.collection.immutable.List<Tuple2<String, JValue>> jsonFields() {
        return stock.jsonFields();
    }

    @Override
    public int productArity() {
        return stock.productArity();
    }

    @Override
    public Object productElement(int index) {
        return stock.productElement(index);
    }

    @Override
    public int hashCode() {
        return stock.hashCode();
    }

    @Override
    public String simpleStringWithNodeId() {
        return nodeName() + " (" + ExplainUtils.getOpId(this) + ")";
    }

    /** Spark's details, such as the keys of a join, under this node's heading. */
    @Override
    public String verboseStringWithOperatorId() {
        return stock.verboseStringWithOperatorId()
                .replaceFirst(Pattern.quote(stock.formattedNodeName()), Matcher.quoteReplacement(formattedNodeName()));
    }

    @Override
    public boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    /** Spark reuses the shuffle of equal plans. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StandIn<?> operator && canEqual(operator) && stock.equals(operator.stock);
    }
}
