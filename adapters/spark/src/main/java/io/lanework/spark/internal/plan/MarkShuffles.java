package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import java.util.List;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/** Marks the shuffles below a join that may become Lanework's. Only those are worth turning rows into columns for. */
public final class MarkShuffles extends Rule<SparkPlan> {
    private static final TreeNodeTag<Boolean> TAG = new TreeNodeTag<>("lanework.feedsJoin");

    static boolean feedsJoin(ShuffleExchangeExec exchange) {
        return exchange.getTagValue(TAG).isDefined();
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        List<SparkPlan> children = Scala.list(plan.children());
        if (plan instanceof ShuffledJoin join
                && Unsupported.attempt(() -> JoinChecks.ofShape(join, conf())).isPresent()) {
            for (SparkPlan child : children) {
                if ((child instanceof SortExec sort ? sort.child() : child) instanceof ShuffleExchangeExec exchange) {
                    exchange.setTagValue(TAG, true);
                }
            }
        }
        children.forEach(this::apply);
        return plan;
    }
}
