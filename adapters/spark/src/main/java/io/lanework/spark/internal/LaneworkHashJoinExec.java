package io.lanework.spark.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.json4s.JValue;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.List;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * The operator. It keeps the shuffled hash join that it replaces, to promise the planner just what that does: its output,
 * partitioning and order.
 */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkHashJoinExec extends SparkPlan {
    private final ShuffledHashJoinExec stock;
    private @Nullable OperatorMetrics joinMetrics;

    /** Spark copies a node by reflection, through a constructor that takes the elements of its product. */
    public LaneworkHashJoinExec(
            Seq<Expression> leftKeys,
            Seq<Expression> rightKeys,
            JoinType joinType,
            BuildSide buildSide,
            Option<Expression> condition,
            SparkPlan left,
            SparkPlan right,
            boolean isSkewJoin) {
        stock = new ShuffledHashJoinExec(leftKeys, rightKeys, joinType, buildSide, condition, left, right, isSkewJoin);
    }

    static LaneworkHashJoinExec like(ShuffledHashJoinExec join, SparkPlan left, SparkPlan right) {
        return new LaneworkHashJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                join.buildSide(),
                join.condition(),
                left,
                right,
                join.isSkewJoin());
    }

    @Override
    public RDD<InternalRow> doExecute() {
        JoinTask task = JoinTask.of(stock, joinMetrics());
        ClassTag<InternalRow> tag = ClassTag.apply(InternalRow.class);
        return stock.streamedPlan().execute().zipPartitions(stock.buildPlan().execute(), task, tag, tag);
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return joinMetrics().byName();
    }

    private synchronized OperatorMetrics joinMetrics() {
        if (joinMetrics == null) {
            joinMetrics = OperatorMetrics.create(sparkContext());
        }
        return joinMetrics;
    }

    @Override
    public String nodeName() {
        return stock.nodeName().replace("Shuffled", "Lanework");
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
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return like(stock, children.head(), children.last());
    }

    @Override
    public Iterator<Object> stringArgs() {
        return stock.stringArgs();
    }

    @Override
    public String simpleStringWithNodeId() {
        return "%s %s %s (%s)".formatted(nodeName(), stock.joinType(), stock.buildSide(), ExplainUtils.getOpId(this));
    }

    /** The keys, type and condition, under this node's heading. */
    @Override
    public String verboseStringWithOperatorId() {
        return stock.verboseStringWithOperatorId()
                .replaceFirst(Pattern.quote(stock.formattedNodeName()), Matcher.quoteReplacement(formattedNodeName()));
    }

    @Override
    public List<Tuple2<String, JValue>> jsonFields() {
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
    public boolean canEqual(Object other) {
        return other instanceof LaneworkHashJoinExec;
    }

    /** Spark reuses the shuffle of equal plans. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LaneworkHashJoinExec join && stock.equals(join.stock);
    }

    @Override
    public int hashCode() {
        return stock.hashCode();
    }
}
