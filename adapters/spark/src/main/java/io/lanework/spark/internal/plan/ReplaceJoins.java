package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.columnar.LaneworkColumnarJoinExec;
import io.lanework.spark.internal.columnar.LaneworkExchangeExec;
import io.lanework.spark.internal.columnar.LaneworkFilterExec;
import io.lanework.spark.internal.columnar.LaneworkProjectExec;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/** Puts Lanework's joins in the place of shuffled hash joins, and keeps their input columnar. It runs last, on each stage. */
public final class ReplaceJoins extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        return replace(new UseColumnarExchanges(false).apply(plan), false);
    }

    private SparkPlan replace(SparkPlan plan, boolean fileAskedAbove) {
        boolean fileAsked = Obstacles.asksForFile(plan, fileAskedAbove);
        SparkPlan parent = plan.mapChildren(child -> replace(child, fileAsked));
        if (parent instanceof LaneworkExchangeExec) {
            return parent.mapChildren(ReplaceJoins::columnarIfPossible);
        }
        if (!(parent instanceof BaseJoinExec join)) {
            return parent;
        }
        try {
            if (!(join instanceof ShuffledHashJoinExec hashJoin)) {
                throw new Unsupported(whyNoHashJoin(parent));
            }
            return withTagsOf(
                    parent,
                    hashJoin.getTagValue(PreferHashJoins.WAS_SORT_MERGE).isDefined()
                            ? forSortMergeJoin(hashJoin)
                            : forHashJoin(hashJoin, fileAsked));
        } catch (Unsupported reason) {
            Obstacles.log(join, reason);
            return parent;
        }
    }

    private static String whyNoHashJoin(SparkPlan join) {
        return Verdict.reasonFor(join)
                .orElse(
                        join instanceof SortMergeJoinExec
                                ? "without adaptive execution, only shuffled hash joins are replaced; ask for one with the SHUFFLE_HASH hint"
                                : "only joins of shuffled partitions are replaced");
    }

    /** What the columnar join lacks is added above it, since no other join would spill. */
    private static SparkPlan forSortMergeJoin(ShuffledHashJoinExec join) {
        SparkPlan replacement = Unsupported.attempt(() -> columnarJoin(join))
                .orElseGet(() -> new FilterExec(
                        join.condition().get(),
                        withTagsOf(
                                join,
                                columnarJoin(new ShuffledHashJoinExec(
                                        join.leftKeys(),
                                        join.rightKeys(),
                                        join.joinType(),
                                        join.buildSide(),
                                        Option.empty(),
                                        join.left(),
                                        join.right(),
                                        join.isSkewJoin())))));
        return join.outputOrdering().isEmpty()
                ? replacement
                : new SortExec(join.outputOrdering(), false, withTagsOf(join, replacement), 0);
    }

    private SparkPlan forHashJoin(ShuffledHashJoinExec join, boolean fileAsked) {
        Obstacles.requireNoFile(fileAsked);
        Obstacles.requireColumnarJoins(conf());
        SparkPlan columnar = columnarJoin(join);
        Unsupported.unless(join.outputOrdering().isEmpty(), "it must keep the order of its streamed side");
        Unsupported.unless(
                columnarIfPossible(join.streamedPlan()).supportsColumnar(), "its streamed side comes as rows");
        return columnar;
    }

    private static SparkPlan columnarJoin(ShuffledHashJoinExec join) {
        return LaneworkColumnarJoinExec.of(join).mapChildren(ReplaceJoins::columnarIfPossible);
    }

    /** Replaces the filters and projections above a source of batches: all of them, or none, since Spark compiles them together. */
    private static SparkPlan columnarIfPossible(SparkPlan input) {
        return Unsupported.attempt(() -> columnar(input)).orElse(input);
    }

    private static SparkPlan columnar(SparkPlan input) {
        SparkPlan own = switch (input) {
            case FilterExec filter -> LaneworkFilterExec.of(filter);
            case ProjectExec project -> LaneworkProjectExec.of(project);
            default -> input;
        };
        Unsupported.unless(own.supportsColumnar(), "it returns rows");
        return input.supportsColumnar() ? input : withTagsOf(input, own).mapChildren(ReplaceJoins::columnar);
    }

    private static SparkPlan withTagsOf(SparkPlan stock, SparkPlan replacement) {
        replacement.copyTagsFrom(stock);
        return replacement;
    }
}
