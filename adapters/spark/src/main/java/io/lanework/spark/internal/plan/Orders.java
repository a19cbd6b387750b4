package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.physical.OrderedDistribution;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Tells whether anyone counts on the order of a sort-merge join or a sort aggregate, which Lanework's operators do not keep.
 *
 * <p>As a rule, it notes their readers on them. Adaptive execution runs that on each whole plan, before Spark drops the sorts that they make
 * needless. {@link ReplaceOperators} sees only one stage, after that.
 */
public final class Orders extends Rule<SparkPlan> {
    private static final TreeNodeTag<Readers> TAG = new TreeNodeTag<>("lanework.readers");

    /**
     * The operators above one.
     *
     * @param obstacle why one of them needs its order
     * @param keepOrder whether the query's result shows that order, at least in runs
     */
    record Readers(@Nullable String obstacle, boolean keepOrder) implements Serializable {
        private Readers and(SparkPlan parent) {
            if (parent instanceof SampleExec
                    || Scala.list(parent.expressions()).stream().anyMatch(Orders::followsRowOrder)) {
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

    /** Throws {@link Unsupported} if a reader needs the order, or if nothing is known of the readers. */
    static Readers checkReaders(SparkPlan plan) {
        Option<Readers> readers = plan.getTagValue(TAG);
        Unsupported.unless(
                readers.isDefined(),
                "without adaptive execution, only hash aggregates and shuffled hash joins are replaced; ask for such a join with the SHUFFLE_HASH hint");
        String obstacle = readers.get().obstacle();
        Unsupported.unless(obstacle == null, String.valueOf(obstacle));
        return readers.get();
    }

    /**
     * Throws {@link Unsupported} also if the order may show in the query's result.
     *
     * @param isLastStage whether its stage gives that result
     */
    static void checkUnused(SparkPlan plan, boolean isLastStage) {
        Unsupported.unless(
                !((checkReaders(plan).keepOrder() || isLastStage) && isWriting()),
                "its rows are written, and files in the order of a key are smaller");
        Unsupported.unless(
                !plan.children()
                        .head()
                        .outputPartitioning()
                        .satisfies(new OrderedDistribution(
                                plan.requiredChildOrdering().head())),
                "it has a single partition, so its order may serve an ORDER BY");
    }

    /** Only some writers are part of the plan, but each runs as a command. */
    private static boolean isWriting() {
        SparkContext spark = SparkSession.active().sparkContext();
        return Stream.of(SQLExecution.EXECUTION_ID_KEY(), SQLExecution.EXECUTION_ROOT_ID_KEY())
                .map(spark::getLocalProperty)
                .filter(Objects::nonNull)
                .map(id -> SQLExecution.getQueryExecution(Long.parseLong(id)))
                .anyMatch(query -> query != null && query.analyzed() instanceof Command);
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        mark(plan, new Readers(null, true));
        return plan;
    }

    private static void mark(SparkPlan plan, Readers readers) {
        if (plan instanceof SortMergeJoinExec || plan instanceof BaseAggregateExec) {
            plan.setTagValue(TAG, readers);
        }
        Readers ofChildren = readers.and(plan);
        Scala.list(plan.children()).forEach(child -> mark(child, ofChildren));
    }

    /** Such as {@code rand(42)} and {@code monotonically_increasing_id()}. */
    private static boolean followsRowOrder(Expression expression) {
        return expression instanceof ExpressionWithRandomSeed
                || expression instanceof MonotonicallyIncreasingID
                || Scala.list(expression.children()).stream().anyMatch(Orders::followsRowOrder);
    }
}
