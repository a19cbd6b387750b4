package io.lanework.spark;

import io.lanework.spark.internal.ReplaceJoins;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import scala.runtime.BoxedUnit;

/**
 * Puts Lanework's join in the place of Spark's shuffled hash joins. Name it when the session starts:
 *
 * {@snippet :
 * SparkSession.builder()
 *         .config("spark.sql.extensions", "io.lanework.spark.LaneworkExtensions")
 *         .config("spark.sql.join.preferSortMergeJoin", "false");
 * }
 *
 * <p>Plans show it as {@code LaneworkHashJoin}. Any other join stays with Spark, and the logger {@code io.lanework.spark} says
 * why at level INFO.
 */
public final class LaneworkExtensions implements SparkSessionExtensionsProvider {
    /** Spark calls this. */
    public LaneworkExtensions() {}

    /** Adds the rule that replaces joins. Spark calls this. */
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectColumnar(_ -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return new ReplaceJoins();
            }
        });
        return BoxedUnit.UNIT;
    }
}
