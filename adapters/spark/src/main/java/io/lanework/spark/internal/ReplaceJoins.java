package io.lanework.spark.internal;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.jdk.javaapi.CollectionConverters;

/** Decides which joins of a physical plan become Lanework's. */
public final class ReplaceJoins extends Rule<SparkPlan> {
    private static final Logger LOG = LoggerFactory.getLogger("io.lanework.spark");

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return replace(plan, false);
    }

    /** @param fileAskedAbove whether an operator above, in the same task, asks which file is being read */
    private static SparkPlan replace(SparkPlan plan, boolean fileAskedAbove) {
        boolean fileAsked = !(plan instanceof Exchange) && (fileAskedAbove || asksForFile(plan));
        SparkPlan parent = plan.mapChildren(child -> replace(child, fileAsked));
        if (!(parent instanceof BaseJoinExec join)) {
            return parent;
        }
        Optional<String> obstacle = obstacle(join, fileAsked);
        if (obstacle.isPresent()) {
            LOG.info(
                    "{} on {} stays with Spark: {}",
                    parent.nodeName(),
                    join.leftKeys().mkString("[", ", ", "]"),
                    obstacle.get());
            return parent;
        }
        ShuffledHashJoinExec stock = (ShuffledHashJoinExec) join;
        SparkPlan replacement = LaneworkHashJoinExec.like(stock, stock.left(), stock.right());
        replacement.copyTagsFrom(stock);
        return replacement;
    }

    private static Optional<String> obstacle(BaseJoinExec join, boolean fileAsked) {
        if (!(join instanceof ShuffledHashJoinExec hashJoin)) {
            return Optional.of("only shuffled hash joins are replaced; ask for one with the SHUFFLE_HASH hint");
        }
        if (JoinTask.kind(hashJoin).isEmpty()) {
            return Optional.of("the join type " + join.joinType() + " is not supported");
        }
        if (fileAsked) {
            return Optional.of(
                    "input_file_name() or a function like it needs the file of each row, and Lanework reads ahead");
        }
        return Optional.empty();
    }

    private static boolean asksForFile(SparkPlan plan) {
        return CollectionConverters.asJava(plan.expressions()).stream().anyMatch(ReplaceJoins::asksForFile);
    }

    private static boolean asksForFile(Expression expression) {
        return expression instanceof InputFileName
                || expression instanceof InputFileBlockStart
                || expression instanceof InputFileBlockLength
                || CollectionConverters.asJava(expression.children()).stream().anyMatch(ReplaceJoins::asksForFile);
    }
}
