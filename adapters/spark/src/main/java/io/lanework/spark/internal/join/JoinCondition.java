package io.lanework.spark.internal.join;

import io.lanework.kernels.ColumnType;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Subexpressions;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.SparkTypes;
import io.lanework.spark.internal.expression.LaneworkFilterExec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.Option;
import scala.jdk.javaapi.OptionConverters;

/**
 * A join's condition beside its keys, in two parts.
 *
 * @param comparisons those of a left with a right column, which the join tests itself
 * @param rest what is left to a filter above an inner join
 */
public record JoinCondition(Option<Expression> comparisons, Option<Expression> rest) {
    /** The join copies each pair of rows before the filter drops it, which Spark's does not. So much more than the filter reads is cheap. */
    private static final int MAX_OTHER_BYTES = 64;

    /** Throws {@link Unsupported} if a filter cannot take the rest. */
    public static JoinCondition of(BaseJoinExec join) {
        Map<Boolean, List<Expression>> parts = conjuncts(join.condition())
                .collect(Collectors.partitioningBy(part -> JoinShape.comparesSides(part, join)));
        JoinCondition condition = new JoinCondition(
                all(Objects.requireNonNull(parts.get(true))), all(Objects.requireNonNull(parts.get(false))));
        if (condition.rest.isDefined()) {
            Expression rest = condition.rest.get();
            String refusal = "the condition " + rest + " is no comparison of a left with a right column";
            // A filter computes a repeated part first, and so may fail on a pair for which the join would have skipped
            // it.
            Unsupported.unless(join.joinType() instanceof InnerLike && !Subexpressions.repeatIn(rest), refusal);
            Unsupported.unless(otherBytes(join, rest) <= MAX_OTHER_BYTES, refusal + ", and its rows are wide");
            LaneworkFilterExec.of(new FilterExec(rest, (SparkPlan) join));
        }
        return condition;
    }

    /** A string counts as too many. */
    private static long otherBytes(BaseJoinExec join, Expression rest) {
        AttributeSet compared = AttributeSet.apply(join.leftKeys())
                .$plus$plus(AttributeSet.apply(join.rightKeys()))
                .$plus$plus(rest.references());
        return Scala.list(((SparkPlan) join).output()).stream()
                .filter(field -> !compared.contains(field))
                .map(field -> SparkTypes.of(field.dataType()))
                .mapToLong(type -> type == ColumnType.BINARY ? Integer.MAX_VALUE : type.byteSize())
                .sum();
    }

    static Stream<Expression> conjuncts(Option<Expression> condition) {
        return condition.isEmpty()
                ? Stream.empty()
                : condition.get() instanceof And and
                        ? Stream.concat(conjuncts(Option.apply(and.left())), conjuncts(Option.apply(and.right())))
                        : Stream.of(condition.get());
    }

    private static Option<Expression> all(List<Expression> parts) {
        return OptionConverters.toScala(parts.stream().reduce(And::new));
    }

    /** Adds the filter, if there is one, to a join that has the comparisons. */
    public SparkPlan above(SparkPlan join) {
        return rest.isEmpty() ? join : LaneworkFilterExec.of(new FilterExec(rest.get(), join));
    }
}
