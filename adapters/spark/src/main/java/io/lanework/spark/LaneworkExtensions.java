package io.lanework.spark;

import io.lanework.spark.internal.plan.PreferHashJoins;
import io.lanework.spark.internal.plan.ReplaceJoins;
import io.lanework.spark.internal.plan.UseColumnarExchanges;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/**
 * Puts Lanework's join and shuffle in the place of Spark's. Name it when the session starts:
 *
 * {@snippet :
 * SparkSession.builder().config("spark.sql.extensions", "io.lanework.spark.LaneworkExtensions");
 * }
 *
 * <p>It replaces shuffled hash joins, and under adaptive execution those sort-merge joins of which one side fits in memory. Plans show
 * {@code LaneworkHashJoin} and {@code LaneworkExchange}. Any other join stays with Spark, and the logger {@code io.lanework.spark} says why at
 * level INFO.
 */
public final class LaneworkExtensions implements SparkSessionExtensionsProvider {
    /** Spark calls this. */
    public LaneworkExtensions() {}

    /** Adds the rules. Spark calls this. */
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectQueryPostPlannerStrategyRule(session -> new PreferHashJoins(session.sparkContext()));
        extensions.injectQueryStagePrepRule(_ -> new UseColumnarExchanges(true));
        extensions.injectColumnar(_ -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return new ReplaceJoins();
            }
        });
        return BoxedUnit.UNIT;
    }
}
