package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.columnar.JoinShape;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_MERGE$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the rules ask of a plan alike, and the log of their answers. */
final class Obstacles {
    private static final Logger LOG = LoggerFactory.getLogger("io.lanework.spark");

    private Obstacles() {}

    static void log(BaseJoinExec join, Unsupported reason) {
        LOG.info(
                "{} on {} stays with Spark: {}",
                ((SparkPlan) join).nodeName(),
                join.leftKeys().mkString("[", ", ", "]"),
                reason.getMessage());
    }

    static void requireColumnarJoins(SQLConf conf) {
        Settings.Part.COLUMNAR_JOIN.require(conf);
        Unsupported.unless(
                !SparkEnv.get().serializerManager().encryptionEnabled(),
                "spark.io.encryption.enabled is set, and Lanework does not encrypt what it spills");
    }

    /** What a sort-merge join must meet, whatever its partitions prove to be. */
    static void requireReplaceable(SortMergeJoinExec join, SQLConf conf) {
        Settings.Part.SORT_MERGE_JOIN.require(conf);
        requireColumnarJoins(conf);
        JoinShape.check(join);
        if (join.logicalLink().isDefined() && join.logicalLink().get() instanceof Join logical) {
            boolean isHinted = Stream.of(
                            logical.hint().leftHint(), logical.hint().rightHint())
                    .anyMatch(hint -> hint.isDefined() && hint.get().strategy().contains(SHUFFLE_MERGE$.MODULE$));
            Unsupported.unless(!isHinted, "a hint asks for it");
            double bytes = logical.left().stats().sizeInBytes().doubleValue()
                    + logical.right().stats().sizeInBytes().doubleValue();
            Unsupported.unless(
                    bytes >= (double) Settings.minInputBytes(conf),
                    "its input is smaller than " + Settings.MIN_INPUT_SIZE);
        }
    }

    /** Whether an operator asks which file is being read, or one above it in the same task does. */
    static boolean asksForFile(SparkPlan plan, boolean askedAbove) {
        return !(plan instanceof Exchange)
                && (askedAbove || Scala.list(plan.expressions()).stream().anyMatch(Obstacles::asksForFile));
    }

    private static boolean asksForFile(Expression expression) {
        return expression instanceof InputFileName
                || expression instanceof InputFileBlockStart
                || expression instanceof InputFileBlockLength
                || Scala.list(expression.children()).stream().anyMatch(Obstacles::asksForFile);
    }

    static void requireNoFile(boolean isAsked) {
        Unsupported.unless(
                !isAsked,
                "input_file_name() or a function like it needs the file of each row, and Lanework reads ahead");
    }
}
