package io.lanework.spark.internal;

import java.util.Optional;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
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
        SparkPlan parent = plan.mapChildren(this::apply);
        if (!(parent instanceof BaseJoinExec join)) {
            return parent;
        }
        Optional<String> obstacle = obstacle(join);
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

    private static Optional<String> obstacle(BaseJoinExec join) {
        if (!(join instanceof ShuffledHashJoinExec)) {
            return Optional.of("only shuffled hash joins are replaced; ask for one with the SHUFFLE_HASH hint");
        }
        if (JoinTask.kind(join.joinType(), false).isEmpty()) {
            return Optional.of("the join type " + join.joinType() + " is not supported");
        }
        return CollectionConverters.asJava(join.leftKeys()).stream()
                .filter(key -> KeyBatch.columnType(key.dataType()).isEmpty())
                .map(key -> "the key " + key + " has type " + key.dataType().simpleString())
                .findFirst();
    }
}
