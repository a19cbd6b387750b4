package io.lanework.spark;

import io.lanework.spark.internal.SparkVersion;
import io.lanework.spark.internal.plan.MarkShuffles;
import io.lanework.spark.internal.plan.Orders;
import io.lanework.spark.internal.plan.ReplaceOperators;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.slf4j.LoggerFactory;
import scala.runtime.BoxedUnit;

/**
 * Puts Lanework's joins, aggregates and exchanges in the place of Spark's. Name it when the session starts:
 *
 * {@snippet :
 * SparkSession.builder().config("spark.sql.extensions", "io.lanework.spark.LaneworkExtensions");
 * }
 *
 * <p>Plans show the operators with names that start with {@code Lanework}. For a join or an aggregate that stays with Spark, the logger
 * {@code io.lanework.spark} says why at level INFO. On a Spark other than 4.2 and 4.3 it logs a warning, and changes nothing.
 */
public final class LaneworkExtensions implements SparkSessionExtensionsProvider {
    private final String sparkVersion;

    /** Spark calls this. */
    public LaneworkExtensions() {
        this(SparkVersion.RUNNING);
    }

    LaneworkExtensions(String sparkVersion) {
        this.sparkVersion = sparkVersion;
    }

    /** Adds the rules. Spark calls this. */
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        if (SparkVersion.isKnown(sparkVersion)) {
            extensions.injectQueryPostPlannerStrategyRule(_ -> new Orders());
            extensions.injectQueryStagePrepRule(_ -> new MarkShuffles());
            extensions.injectColumnar(_ -> new ReplaceOperators());
        } else {
            LoggerFactory.getLogger("io.lanework.spark")
                    .warn(
                            "Lanework knows Spark {}, but this is {}. All plans stay Spark's own.",
                            String.join(" and ", SparkVersion.KNOWN),
                            sparkVersion);
        }
        return BoxedUnit.UNIT;
    }
}
