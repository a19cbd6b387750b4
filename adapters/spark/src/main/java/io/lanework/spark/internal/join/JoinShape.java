package io.lanework.spark.internal.join;

import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * One of Spark's joins in Lanework's terms.
 *
 * @param comparisons those of the condition, whose operands follow the keys among the compared columns
 */
public record JoinShape(JoinKind kind, Side left, Side right, List<Comparison> comparisons) implements Serializable {
    /**
     * @param compared the ordinals of the keys, and then those of the operands
     * @param returned the ordinals of the output columns
     */
    record Side(List<DataType> types, List<Integer> compared, List<Integer> returned) implements Serializable {
        /** The columns of a batch, as a {@code JoinTable} takes them. */
        Batch arrange(Batch batch) {
            Column[] columns = new Column[compared.size() + returned.size()];
            Arrays.setAll(
                    columns,
                    i -> batch.column(i < compared.size() ? compared.get(i) : returned.get(i - compared.size())));
            return Batch.of(columns);
        }

        List<Column> noRows() {
            return arrange(Batch.of(types.stream()
                            .map(type -> Column.empty(SparkTypes.of(type)))
                            .toList()))
                    .columns();
        }
    }

    /**
     * Returns a join without output columns, or throws {@link Unsupported} for its type, its columns or its keys.
     *
     * @param condition has only parts that {@link #comparesSides}
     */
    public static JoinShape of(BaseJoinExec join, Option<Expression> condition) {
        JoinKind kind = switch (join.joinType()) {
            case InnerLike _ -> JoinKind.INNER;
            case LeftOuter$ _ -> JoinKind.LEFT;
            case RightOuter$ _ -> JoinKind.RIGHT;
            case FullOuter$ _ -> JoinKind.FULL;
            case LeftSemi$ _ -> JoinKind.LEFT_SEMI;
            case LeftAnti$ _ ->
                join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin()
                        ? JoinKind.NULL_AWARE_ANTI
                        : JoinKind.LEFT_ANTI;
            default -> throw new Unsupported("the join type " + join.joinType() + " is not supported");
        };
        Side left = side(join.left(), join.leftKeys());
        Side right = side(join.right(), join.rightKeys());
        List<Comparison> comparisons = new ArrayList<>();
        for (Expression part : JoinCondition.conjuncts(condition).toList()) {
            Comparison comparison = SparkTypes.comparison(part).orElseThrow();
            List<Expression> operands = SparkTypes.operands(part);
            boolean isMirrored = !areSides(operands, join);
            comparisons.add(isMirrored ? SparkTypes.mirrored(comparison) : comparison);
            left.compared.add(SparkTypes.ordinal(
                    operands.get(isMirrored ? 1 : 0), join.left().output()));
            right.compared.add(SparkTypes.ordinal(
                    operands.get(isMirrored ? 0 : 1), join.right().output()));
        }
        return new JoinShape(kind, left, right, comparisons);
    }

    /** Whether a part of a condition compares a left with a right column. */
    static boolean comparesSides(Expression part, BaseJoinExec join) {
        return SparkTypes.comparison(part).isPresent()
                && Unsupported.attempt(() -> SparkTypes.operands(part))
                        .filter(operands -> areSides(operands, join) || areSides(operands.reversed(), join))
                        .isPresent();
    }

    private static boolean areSides(List<Expression> operands, BaseJoinExec join) {
        return SparkTypes.ordinal(operands.getFirst(), join.left().output()) >= 0
                && SparkTypes.ordinal(operands.getLast(), join.right().output()) >= 0;
    }

    private static Side side(SparkPlan input, Seq<Expression> keys) {
        List<Integer> ordinals = new ArrayList<>();
        Scala.list(keys).forEach(key -> ordinals.add(SparkTypes.ordinalOfKey(key, input.output())));
        return new Side(SparkTypes.ofOutput(input), ordinals, List.of());
    }

    /** @param ordinals ascend, and count the left columns and then the right */
    JoinShape returning(List<Integer> ordinals) {
        int lefts = left.types.size();
        return new JoinShape(
                kind,
                new Side(
                        left.types,
                        left.compared,
                        ordinals.stream().filter(i -> i < lefts).toList()),
                new Side(
                        right.types,
                        right.compared,
                        ordinals.stream()
                                .filter(i -> i >= lefts)
                                .map(i -> i - lefts)
                                .toList()),
                comparisons);
    }

    Side on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    List<DataType> outputTypes() {
        return Stream.of(left, right)
                .flatMap(side -> side.returned.stream().map(side.types::get))
                .toList();
    }

    /** Whether a row of one side can come out without a partner. */
    boolean keepsUnmatched(JoinSide side) {
        return kind == JoinKind.FULL
                || (side == JoinSide.LEFT
                        ? kind == JoinKind.LEFT || kind == JoinKind.LEFT_ANTI || kind == JoinKind.NULL_AWARE_ANTI
                        : kind == JoinKind.RIGHT);
    }

    /** Whether some rows of a build side come out only after the last probe. */
    boolean defers(JoinSide buildSide) {
        return keepsUnmatched(buildSide) || (kind == JoinKind.LEFT_SEMI && buildSide == JoinSide.LEFT);
    }

    Join toJoin() {
        List<Column> lefts = left.noRows();
        List<Column> rights = right.noRows();
        int compared = left.compared.size();
        int keys = compared - comparisons.size();
        Join join = Join.on(lefts.getFirst(), rights.getFirst()).kind(kind);
        for (int i = 1; i < compared; i++) {
            join = i < keys
                    ? join.and(lefts.get(i), rights.get(i))
                    : join.where(lefts.get(i), comparisons.get(i - keys), rights.get(i));
        }
        for (Column column : lefts.subList(compared, lefts.size())) {
            join = join.select(JoinSide.LEFT, column);
        }
        for (Column column : rights.subList(compared, rights.size())) {
            join = join.select(JoinSide.RIGHT, column);
        }
        return join;
    }
}
