package io.lanework.spark.internal.columnar;

import io.lanework.joins.Comparison;
import io.lanework.joins.Join;
import io.lanework.joins.JoinKind;
import io.lanework.joins.JoinSide;
import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Subexpressions;
import io.lanework.spark.internal.Unsupported;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.types.DataType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * One of Spark's joins in Lanework's terms.
 *
 * @param comparisons those of the condition, whose operands follow the keys among the compared columns
 */
public record JoinShape(JoinKind kind, Side left, Side right, List<Comparison> comparisons) implements Serializable {
    /** @param compared the ordinals of the keys, and then those of the operands */
    record Side(List<DataType> types, List<Integer> compared, boolean isReturned) implements Serializable {
        /** The columns of a batch, as a {@code JoinTable} takes them. */
        Batch arrange(Batch batch) {
            Stream<Column> returned = isReturned ? batch.columns().stream() : Stream.empty();
            return Batch.of(Stream.concat(compared.stream().map(batch::column), returned)
                    .toList());
        }

        List<Column> noRows() {
            return arrange(Batch.of(types.stream()
                            .map(type -> Column.empty(SparkTypes.of(type)))
                            .toList()))
                    .columns();
        }
    }

    /** Throws {@link Unsupported} for its type, its columns, its keys or the condition. */
    public static JoinShape of(BaseJoinExec join, Option<Expression> condition) {
        JoinKind kind = switch (join.joinType()) {
            case InnerLike _ -> JoinKind.INNER;
            case LeftOuter$ _ -> JoinKind.LEFT;
            case RightOuter$ _ -> JoinKind.RIGHT;
            case FullOuter$ _ -> JoinKind.FULL;
            case LeftSemi$ _ -> JoinKind.LEFT_SEMI;
            case LeftAnti$ _ -> JoinKind.LEFT_ANTI;
            default -> throw new Unsupported("the join type " + join.joinType() + " is not supported");
        };
        SparkPlan leftInput = join.left();
        SparkPlan rightInput = join.right();
        Side left = side(leftInput, join.leftKeys(), true);
        Side right = side(rightInput, join.rightKeys(), kind != JoinKind.LEFT_SEMI && kind != JoinKind.LEFT_ANTI);
        List<Comparison> comparisons = new ArrayList<>();
        for (Expression part : condition.isEmpty()
                ? List.<Expression>of()
                : conjuncts(condition.get()).toList()) {
            Unsupported refusal =
                    new Unsupported("the condition " + part + " is no comparison of a left with a right column");
            Comparison comparison = SparkTypes.comparison(part).orElseThrow(() -> refusal);
            List<Expression> operands = SparkTypes.operands(part);
            boolean isMirrored = SparkTypes.ordinal(operands.getFirst(), leftInput.output()) < 0;
            comparisons.add(isMirrored ? SparkTypes.mirrored(comparison) : comparison);
            left.compared.add(SparkTypes.ordinal(operands.get(isMirrored ? 1 : 0), leftInput.output()));
            right.compared.add(SparkTypes.ordinal(operands.get(isMirrored ? 0 : 1), rightInput.output()));
            if (left.compared.getLast() < 0 || right.compared.getLast() < 0) {
                throw refusal;
            }
        }
        return new JoinShape(kind, left, right, comparisons);
    }

    /**
     * Checks a sort-merge join. The condition of an inner one can be left to a filter, unless it repeats a part: a filter computes that
     * part first, and so may fail on a pair for which the join would have skipped it.
     */
    public static void check(SortMergeJoinExec join) {
        boolean suitsFilter =
                join.joinType() instanceof InnerLike && !join.condition().exists(Subexpressions::repeatIn);
        of(join, suitsFilter ? Option.empty() : join.condition());
    }

    private static Side side(SparkPlan input, Seq<Expression> keys, boolean isReturned) {
        List<Integer> ordinals = new ArrayList<>();
        Scala.list(keys).forEach(key -> ordinals.add(SparkTypes.ordinalOfKey(key, input.output())));
        return new Side(SparkTypes.ofOutput(input), ordinals, isReturned);
    }

    private static Stream<Expression> conjuncts(Expression condition) {
        return condition instanceof And and
                ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
                : Stream.of(condition);
    }

    Side on(JoinSide side) {
        return side == JoinSide.LEFT ? left : right;
    }

    List<DataType> outputTypes() {
        return Stream.of(left, right)
                .filter(Side::isReturned)
                .flatMap(side -> side.types.stream())
                .toList();
    }

    /** Whether a row of one side can come out without a partner. */
    boolean keepsUnmatched(JoinSide side) {
        return kind == JoinKind.FULL
                || (side == JoinSide.LEFT
                        ? kind == JoinKind.LEFT || kind == JoinKind.LEFT_ANTI
                        : kind == JoinKind.RIGHT);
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
        join = join.select(JoinSide.LEFT, lefts.subList(compared, lefts.size()).toArray(Column[]::new));
        return right.isReturned
                ? join.select(
                        JoinSide.RIGHT, rights.subList(compared, rights.size()).toArray(Column[]::new))
                : join;
    }
}
