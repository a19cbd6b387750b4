package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.columnar.JoinShape;
import io.lanework.spark.internal.columnar.LaneworkExchangeExec;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Makes the shuffles columnar that feed a join which may become Lanework's. They run before it is known whether it will. */
public final class UseColumnarExchanges extends Rule<SparkPlan> {
    private final boolean isAdaptive;

    /** @param isAdaptive whether {@link PreferHashJoins} will see the plan again */
    public UseColumnarExchanges(boolean isAdaptive) {
        this.isAdaptive = isAdaptive;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        SparkPlan parent = plan.mapChildren(this::apply);
        return Unsupported.attempt(() -> belowJoin(parent)).orElse(parent);
    }

    private SparkPlan belowJoin(SparkPlan plan) {
        switch (plan) {
            case SortMergeJoinExec join when isAdaptive -> Obstacles.requireReplaceable(join, conf());
            case ShuffledHashJoinExec join
            when join.getTagValue(PreferHashJoins.WAS_SORT_MERGE).isDefined() -> {}
            case ShuffledHashJoinExec join -> JoinShape.of(join, join.condition());
            default -> {
                return plan;
            }
        }
        Settings.Part.COLUMNAR_EXCHANGE.require(conf());
        Obstacles.requireColumnarJoins(conf());
        return plan.mapChildren(UseColumnarExchanges::columnar);
    }

    private static SparkPlan columnar(SparkPlan input) {
        return switch (input) {
            case SortExec sort when !sort.global() -> sort.mapChildren(UseColumnarExchanges::columnar);
            case ShuffleExchangeExec exchange
            when !exchange.supportsColumnar() ->
                Unsupported.<SparkPlan>attempt(() -> LaneworkExchangeExec.of(exchange))
                        .orElse(exchange);
            default -> input;
        };
    }
}
