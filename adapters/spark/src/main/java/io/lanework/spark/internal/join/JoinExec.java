package io.lanework.spark.internal.join;

import io.lanework.joins.JoinSide;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.HashJoin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** What Lanework's joins share. They keep no order, and may return only some of the columns that Spark's would. */
@SuppressWarnings("serial") // Spark serializes its own plans
public abstract class JoinExec<P extends SparkPlan & HashJoin> extends StandIn<P> {
    /** Ordinals in the output of Spark's join, which ascend. */
    private final List<Integer> returned;

    private @Nullable JoinSqlMetrics joinMetrics;

    JoinExec(P stock, Class<P> stockClass, List<Integer> returned) {
        super(stock, stockClass);
        this.returned = returned;
    }

    static List<Integer> allColumns(SparkPlan stock) {
        return IntStream.range(0, stock.output().size()).boxed().toList();
    }

    abstract SparkPlan standInFor(P changed, List<Integer> returned);

    @Override
    protected SparkPlan standInFor(P changed) {
        return standInFor(changed, returned);
    }

    /** The same join with only these columns, or with one if there are none. */
    public SparkPlan returning(AttributeSet read) {
        List<Attribute> all = Scala.list(stock.output());
        List<Integer> some =
                returned.stream().filter(i -> read.contains(all.get(i))).toList();
        SparkPlan narrow = standInFor(stock, some.isEmpty() ? List.of(returned.getFirst()) : some);
        narrow.copyTagsFrom(this);
        return narrow;
    }

    JoinShape shape() {
        return JoinShape.of(stock, stock.condition()).returning(returned);
    }

    JoinSide buildSide() {
        return stock.buildSide() instanceof BuildLeft$ ? JoinSide.LEFT : JoinSide.RIGHT;
    }

    @Override
    public Seq<Attribute> output() {
        return Scala.seq(returned.stream().map(Scala.list(stock.output())::get).toList());
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return Scala.seq(List.of());
    }

    @Override
    public String simpleStringWithNodeId() {
        return nodeName() + " " + stock.joinType() + " " + stock.buildSide() + " (" + ExplainUtils.getOpId(this) + ")";
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(joinMetrics().byName());
    }

    synchronized JoinSqlMetrics joinMetrics() {
        if (joinMetrics == null) {
            joinMetrics = JoinSqlMetrics.create(sparkContext());
        }
        return joinMetrics;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return super.equals(other) && other instanceof JoinExec<?> join && returned.equals(join.returned);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
