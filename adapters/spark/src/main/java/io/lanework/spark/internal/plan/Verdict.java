package io.lanework.spark.internal.plan;

import java.io.Serializable;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;
import scala.jdk.javaapi.OptionConverters;

/**
 * The latest reason for which a sort-merge join stays. Adaptive execution plans a join many times, and drops a new plan that equals the old one.
 * So the plans share one verdict, through a tag that each copy of the logical join inherits.
 */
final class Verdict implements Serializable {
    private static final long serialVersionUID = 1;
    private static final TreeNodeTag<Verdict> TAG = new TreeNodeTag<>("lanework.verdict");

    private volatile String reason;

    private Verdict(String reason) {
        this.reason = reason;
    }

    static void record(SparkPlan join, String reason) {
        Option<LogicalPlan> logical = join.logicalLink();
        if (logical.isDefined()) {
            of(join).ifPresentOrElse(
                            verdict -> verdict.reason = reason,
                            () -> logical.get().setTagValue(TAG, new Verdict(reason)));
        }
    }

    static Optional<String> reasonFor(SparkPlan join) {
        return of(join).map(verdict -> verdict.reason);
    }

    private static Optional<Verdict> of(SparkPlan join) {
        return OptionConverters.toJava(join.logicalLink())
                .flatMap(logical -> OptionConverters.toJava(logical.getTagValue(TAG)));
    }
}
