package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.exchange.LaneworkBroadcastExchangeExec;
import io.lanework.spark.internal.exchange.LaneworkExchangeExec;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;

/**
 * Puts Lanework's operators in the place of Spark's. It sees each stage just before that runs, or without adaptive execution the whole plan.
 * Until then the plan is Spark's own, and so are its choices of broadcasts, pruning, skew splitting and coalescing.
 */
public final class ReplaceOperators extends ColumnarRule {
    @Override
    public Rule<SparkPlan> preColumnarTransitions() {
        return new Replace();
    }

    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new DropTransitions();
    }

    private static final class Replace extends Rule<SparkPlan> {
        @Override
        public SparkPlan apply(SparkPlan plan) {
            return new StageRewrite(new MarkShuffles().apply(plan), conf()).result();
        }
    }

    /** Spark takes the exchange atop a stage, and a broadcast below a join, for operators of rows. */
    private static final class DropTransitions extends Rule<SparkPlan> {
        @Override
        public SparkPlan apply(SparkPlan plan) {
            return switch (belowJoins(plan)) {
                case ColumnarToRowExec rows when rows.child() instanceof LaneworkExchangeExec exchange -> exchange;
                case BroadcastExchangeExec exchange
                when StageRewrite.wantsColumns(exchange) && exchange.child() instanceof ColumnarToRowExec rows ->
                    LaneworkBroadcastExchangeExec.of(exchange, rows);
                case SparkPlan other -> other;
            };
        }

        private static SparkPlan belowJoins(SparkPlan plan) {
            return plan instanceof RowToColumnarExec columns && columns.child() instanceof BroadcastQueryStageExec stage
                    ? stage
                    : plan.mapChildren(DropTransitions::belowJoins);
        }
    }
}
