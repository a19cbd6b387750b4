package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.exchange.LaneworkBroadcastExchangeExec;
import io.lanework.spark.internal.exchange.LaneworkExchangeExec;
import io.lanework.spark.internal.join.JoinCondition;
import io.lanework.spark.internal.join.JoinShape;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;

/** What a join must meet to be replaced. Each check throws {@link Unsupported}. */
final class JoinChecks {
    /** Copying takes most of the time of wider rows, and Spark's joins only point to them. */
    private static final long MAX_BYTES_PER_ROW = 1024;

    /** The size of Spark's own hash table counts its last page in full, however empty that is. */
    private static final long MAX_PAGE_BYTES = 64 << 20;

    private JoinChecks() {}

    /** Checks all that is known before any stage has run. */
    static JoinCondition ofShape(BaseJoinExec join, SQLConf conf) {
        Settings.Part.COLUMNAR_JOIN.require(conf);
        if (join instanceof BroadcastHashJoinExec) {
            Settings.Part.BROADCAST_JOIN.require(conf);
        }
        if (join instanceof SortMergeJoinExec merge) {
            Settings.Part.SORT_MERGE_JOIN.require(conf);
            Unsupported.unless(!isHinted(merge), "a hint asks for it");
            Orders.checkReaders(merge);
        }
        JoinCondition condition = JoinCondition.of(join);
        JoinShape.of(join, condition.comparisons());
        return condition;
    }

    private static boolean isHinted(SortMergeJoinExec join) {
        return join.logicalLink().isDefined()
                && join.logicalLink().get() instanceof Join logical
                && Stream.of(logical.hint().leftHint(), logical.hint().rightHint())
                        .anyMatch(hint ->
                                hint.isDefined() && hint.get().strategy().contains(SHUFFLE_MERGE$.MODULE$));
    }

    /**
     * Checks what the shuffles have shown. There must be one: a join that spills gives its rows in another order, and only for what reads a
     * shuffle does Spark expect that of a task which runs again.
     */
    static void ofInput(SparkPlan join) {
        Unsupported.unless(
                join.exists(node -> node instanceof ShuffleQueryStageExec || node instanceof ShuffleExchangeLike),
                "neither side is shuffled");
        for (SparkPlan leaf : Scala.list(join.collectLeaves())) {
            if (leaf instanceof ShuffleQueryStageExec stage) {
                Statistics all = stage.getRuntimeStatistics();
                Unsupported.unless(
                        all.sizeInBytes().doubleValue()
                                        <= MAX_BYTES_PER_ROW
                                                * all.rowCount().get().doubleValue()
                                && !(stage.shuffle() instanceof LaneworkExchangeExec own && own.hasLongStrings()),
                        "it would copy wide rows or long strings for each match");
            }
        }
    }

    /** A broadcast table cannot spill, so its size must be known. */
    static void ofBroadcast(BroadcastHashJoinExec join) {
        if (!(join.buildPlan() instanceof BroadcastQueryStageExec stage)) {
            throw new Unsupported("without adaptive execution, the size of its table is not known");
        }
        long bytes = stage.getRuntimeStatistics().sizeInBytes().longValue()
                - (stage.broadcast() instanceof LaneworkBroadcastExchangeExec ? 0 : MAX_PAGE_BYTES);
        long memory = Settings.memoryPerTask(join.sparkContext(), join.conf());
        Unsupported.unless(
                bytes <= memory,
                "it broadcasts " + bytes + " bytes, and " + Settings.MEMORY_PER_TASK + " is " + memory);
    }

    /** Whether an operator asks which file is being read. */
    static boolean asksForFile(SparkPlan plan) {
        return Scala.list(plan.expressions()).stream().anyMatch(JoinChecks::asksForFile);
    }

    private static boolean asksForFile(Expression expression) {
        return expression instanceof InputFileName
                || expression instanceof InputFileBlockStart
                || expression instanceof InputFileBlockLength
                || Scala.list(expression.children()).stream().anyMatch(JoinChecks::asksForFile);
    }
}
