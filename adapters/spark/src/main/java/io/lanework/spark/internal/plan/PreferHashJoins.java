package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Turns a sort-merge join into a marked hash join once a shuffle has shown that one side's partitions fit in memory. Adaptive execution runs it on
 * each new plan, before Spark adds or removes any sort, so a wrong guess about order costs time but no rows.
 */
public final class PreferHashJoins extends Rule<SparkPlan> {
    /** Marks a join that must spill, as the one that it was planned as does. */
    static final TreeNodeTag<Boolean> WAS_SORT_MERGE = new TreeNodeTag<>("lanework.wasSortMerge");

    /** A table has its keys twice, and room to grow. */
    private static final int COPIES = 2;

    private static final int INDEX_BYTES_PER_ROW = 32;

    /**
     * What the operators above a join mean for it.
     *
     * @param prunes whether the query prunes partitions at run time
     */
    private record Above(boolean prunes, @Nullable String obstacle) {
        Above and(SparkPlan parent, SparkPlan child) {
            if (Obstacles.asksForFile(parent, false)
                    || parent instanceof SampleExec
                    || Scala.list(parent.expressions()).stream().anyMatch(PreferHashJoins::followsRowOrder)) {
                return new Above(prunes, "an operator above depends on the order or the file of its rows");
            }
            return prunes
                            && parent instanceof BroadcastHashJoinExec join
                            && join.buildPlan().equals(child)
                    ? new Above(
                            true, "dynamic partition pruning may reuse its broadcast only if the plan stays the same")
                    : this;
        }
    }

    private final SparkContext spark;

    public PreferHashJoins(SparkContext spark) {
        this.spark = spark;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        boolean prunes = plan.containsPattern(TreePattern.DYNAMIC_PRUNING_SUBQUERY())
                || plan.containsPattern(TreePattern.DYNAMIC_PRUNING_EXPRESSION());
        return rewrite(plan, Scala.seq(List.of()), new Above(prunes, null));
    }

    /** @param wanted the order that an operator above would otherwise have to sort for */
    private SparkPlan rewrite(SparkPlan plan, Seq<SortOrder> wanted, Above above) {
        if (plan instanceof SortMergeJoinExec join) {
            try {
                return asHashJoin(join, wanted, above);
            } catch (Unsupported reason) {
                Verdict.record(join, String.valueOf(reason.getMessage()));
            }
        }
        List<SparkPlan> children = new ArrayList<>();
        for (SparkPlan child : Scala.list(plan.children())) {
            children.add(rewrite(
                    child,
                    switch (plan) {
                        case ProjectExec _, FilterExec _ -> wanted;
                        case SortExec sort when !sort.global() -> sort.sortOrder();
                        default -> plan.requiredChildOrdering().apply(children.size());
                    },
                    above.and(plan, child)));
        }
        return plan.withNewChildren(Scala.seq(children));
    }

    private SparkPlan asHashJoin(SortMergeJoinExec join, Seq<SortOrder> wanted, Above above) {
        Obstacles.requireReplaceable(join, conf());
        Unsupported.unless(above.obstacle == null, String.valueOf(above.obstacle));

        Unsupported.unless(
                wanted.isEmpty() || !SortOrder.orderingSatisfies(join.outputOrdering(), wanted),
                "an operator above needs its order");
        boolean isOneSided = join.joinType() instanceof LeftSemi$ || join.joinType() instanceof LeftAnti$;
        long leftBytes = isOneSided ? Long.MAX_VALUE : tableBytes(join.left(), join.right());
        long rightBytes = tableBytes(join.right(), join.left());
        long bytes = Math.min(leftBytes, rightBytes);
        long memory = Settings.memoryPerTask(spark, conf());
        Unsupported.unless(bytes < Long.MAX_VALUE, "no shuffle has shown the size of a side that could be built");
        Unsupported.unless(
                bytes <= memory,
                "its largest partition would need a table of " + bytes + " bytes, and " + Settings.MEMORY_PER_TASK
                        + " is " + memory);
        BuildSide side = leftBytes < rightBytes ? BuildLeft$.MODULE$ : BuildRight$.MODULE$;
        Seq<SortOrder> none = Scala.seq(List.of());
        ShuffledHashJoinExec hashJoin = new ShuffledHashJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                side,
                join.condition(),
                rewrite(join.left(), none, above.and(join, join.left())),
                rewrite(join.right(), none, above.and(join, join.right())),
                join.isSkewJoin());
        Unsupported.unless(hashJoin.streamedPlan().outputOrdering().isEmpty(), "its input is in order already");
        hashJoin.copyTagsFrom(join);
        hashJoin.setTagValue(WAS_SORT_MERGE, true);
        return hashJoin;
    }

    /** Such as {@code rand(42)} and {@code monotonically_increasing_id()}. */
    private static boolean followsRowOrder(Expression expression) {
        return expression instanceof ExpressionWithRandomSeed
                || expression instanceof MonotonicallyIncreasingID
                || Scala.list(expression.children()).stream().anyMatch(PreferHashJoins::followsRowOrder);
    }

    /** About what a table of a side's largest partition takes once Spark has coalesced them, or the greatest long if that is not known. */
    private long tableBytes(SparkPlan side, SparkPlan other) {
        return switch (side) {
            case ShuffleQueryStageExec stage
            when stage.isMaterialized() -> {
                double total = (double) Math.max(1, shuffledBytes(stage).sum());
                double coalesced = !conf().coalesceShufflePartitionsEnabled()
                        ? 0
                        : Math.min(
                                1.0 / spark.defaultParallelism(),
                                advisoryBytes()
                                        / (total + (double) shuffledBytes(other).sum()));
                double share = Math.max((double) shuffledBytes(stage).max().orElse(0) / total, coalesced);
                Statistics all = stage.getRuntimeStatistics();
                double rows =
                        all.rowCount().isEmpty() ? 0 : all.rowCount().get().doubleValue();
                yield (long) (share * (COPIES * all.sizeInBytes().doubleValue() + INDEX_BYTES_PER_ROW * rows));
            }
            case ProjectExec _, FilterExec _, BaseAggregateExec _ ->
                tableBytes(side.children().head(), other);
            default -> Long.MAX_VALUE;
        };
    }

    private double advisoryBytes() {
        return ((Number) conf().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES())).doubleValue();
    }

    private static LongStream shuffledBytes(SparkPlan side) {
        return side instanceof ShuffleQueryStageExec stage
                        && stage.isMaterialized()
                        && stage.mapStats().isDefined()
                ? LongStream.of(stage.mapStats().get().bytesByPartitionId())
                : LongStream.empty();
    }
}
