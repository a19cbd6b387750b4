package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Notes on each sort-merge join who counts on the order of its rows. Adaptive execution runs this on each whole plan, before Spark drops
 * the sorts that a join makes needless. {@link ReplaceOperators} sees only one stage, after that.
 */
public final class MarkJoins extends Rule<SparkPlan> {
    private static final TreeNodeTag<Readers> TAG = new TreeNodeTag<>("lanework.readers");

    /**
     * The operators above a join.
     *
     * @param obstacle why one of them needs the order of a sort-merge join
     * @param keepOrder whether the query's result shows that order, at least in runs
     */
    record Readers(@Nullable String obstacle, boolean keepOrder) implements Serializable {
        private Readers and(SparkPlan parent) {
            if (parent instanceof SampleExec
                    || Scala.list(parent.expressions()).stream().anyMatch(MarkJoins::followsRowOrder)) {
                return new Readers("an operator above depends on the order of its rows", keepOrder);
            }
            return switch (parent) {
                case SortExec sort when !sort.global() -> new Readers("an operator above needs its order", keepOrder);
                case SortExec _, TakeOrderedAndProjectExec _, BaseAggregateExec _, SortMergeJoinExec _ ->
                    new Readers(obstacle, false);
                default -> this;
            };
        }
    }

    /** Throws {@link Unsupported} if the join has no mark. */
    static Readers readersOf(SortMergeJoinExec join) {
        Option<Readers> readers = join.getTagValue(TAG);
        Unsupported.unless(
                readers.isDefined(),
                "without adaptive execution, only shuffled hash joins are replaced; ask for one with the SHUFFLE_HASH hint");
        return readers.get();
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        mark(plan, new Readers(null, true));
        return plan;
    }

    private static void mark(SparkPlan plan, Readers readers) {
        if (plan instanceof SortMergeJoinExec) {
            plan.setTagValue(TAG, readers);
        }
        Readers ofChildren = readers.and(plan);
        Scala.list(plan.children()).forEach(child -> mark(child, ofChildren));
    }

    /** Such as {@code rand(42)} and {@code monotonically_increasing_id()}. */
    private static boolean followsRowOrder(Expression expression) {
        return expression instanceof ExpressionWithRandomSeed
                || expression instanceof MonotonicallyIncreasingID
                || Scala.list(expression.children()).stream().anyMatch(MarkJoins::followsRowOrder);
    }
}
