package io.lanework.spark.internal.plan;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.aggregate.LaneworkAggregateExec;
import io.lanework.spark.internal.exchange.LaneworkBroadcastExchangeExec;
import io.lanework.spark.internal.exchange.LaneworkExchangeExec;
import io.lanework.spark.internal.expression.Evaluator;
import io.lanework.spark.internal.expression.LaneworkExpandExec;
import io.lanework.spark.internal.expression.LaneworkFilterExec;
import io.lanework.spark.internal.expression.LaneworkProjectExec;
import io.lanework.spark.internal.join.JoinCondition;
import io.lanework.spark.internal.join.JoinExec;
import io.lanework.spark.internal.join.LaneworkBroadcastJoinExec;
import io.lanework.spark.internal.join.LaneworkColumnarJoinExec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Seq;

/**
 * Rewrites one stage, from the top down. Shuffled joins, aggregates and exchanges gain by themselves. Filters, projections and broadcast
 * joins are replaced only between those and a source of batches: all of them or none, since Spark compiles its own into one loop.
 */
final class StageRewrite {
    private static final Logger LOG = LoggerFactory.getLogger("io.lanework.spark");
    private static final TreeNodeTag<Boolean> WANTS_COLUMNS = new TreeNodeTag<>("lanework.wantsColumns");

    /**
     * What the operators above in the same task ask of some rows.
     *
     * @param laziness whether one may drop a row before it reads a value. Spark then never computes that value, and so cannot fail on it.
     */
    private record Needs(boolean order, boolean file, boolean laziness) {
        static final Needs NOTHING = new Needs(false, false, false);
        static final Needs LAZINESS = new Needs(false, false, true);

        Needs ofChild(SparkPlan parent, int child) {
            boolean passesOrderOn =
                    !(parent instanceof SortExec) && parent.outputOrdering().nonEmpty();
            boolean mayDropRows = switch (parent) {
                case SortExec _, TakeOrderedAndProjectExec _, BaseAggregateExec _, LaneworkAggregateExec _ -> false;
                case LaneworkExpandExec _ -> false;
                case ProjectExec project -> laziness || Evaluator.computes(project.projectList());
                case LaneworkProjectExec project -> laziness || project.computes();
                default -> true;
            };
            return parent instanceof Exchange
                    ? NOTHING
                    : new Needs(
                            (order && passesOrderOn)
                                    || parent.requiredChildOrdering()
                                            .apply(child)
                                            .nonEmpty(),
                            file || JoinChecks.asksForFile(parent),
                            mayDropRows);
        }

        void requireNoLaziness(Seq<NamedExpression> outputs) {
            Unsupported.unless(
                    !laziness || !Evaluator.computes(outputs),
                    "it would compute values that an operator above may never read");
        }

        void requireNoOrder(SparkPlan plan) {
            Unsupported.unless(!order || plan.outputOrdering().isEmpty(), "an operator above needs its order");
        }
    }

    private final SparkPlan root;
    private final SQLConf conf;

    StageRewrite(SparkPlan root, SQLConf conf) {
        this.root = root;
        this.conf = conf;
    }

    SparkPlan result() {
        return forRows(root, Needs.NOTHING);
    }

    /** Whether a broadcast is to become Lanework's, which it can only once Spark has added its transitions. */
    static boolean wantsColumns(BroadcastExchangeExec exchange) {
        return exchange.getTagValue(WANTS_COLUMNS).isDefined();
    }

    /** Rewrites the input of one of Spark's operators. */
    private SparkPlan forRows(SparkPlan plan, Needs needs) {
        try {
            switch (plan) {
                case BaseAggregateExec aggregate
                when needs.laziness && Evaluator.computes(aggregate.resultExpressions()) -> {
                    return LaneworkAggregateExec.split(aggregate).mapChildren(bare -> columnar(bare, needs));
                }
                case ShuffledJoin _, BaseAggregateExec _, ShuffleExchangeExec _ -> {
                    return columnar(plan, needs);
                }
                case FilterExec filter
                when isAboveJoinOrAggregate(filter) -> {
                    return columnar(plan, needs);
                }
                case BroadcastExchangeExec exchange
                when exchange.equals(root) -> {
                    return broadcast(exchange);
                }
                case BroadcastHashJoinExec join -> {
                    JoinChecks.ofShape(join, conf);
                    JoinChecks.ofBroadcast(join);
                    throw new Unsupported("an operator above or below it works on rows");
                }
                case BaseJoinExec _ -> throw new Unsupported("it has no equal keys");
                default -> {}
            }
        } catch (Unsupported reason) {
            log(plan, reason);
        }
        SparkPlan parent = withChildren(plan, needs, this::forRows);
        // A union of batches does not keep the partitioning that the plan counts on.
        return parent.supportsColumnar() && parent.children().nonEmpty() && !plan.supportsColumnar()
                ? parent.mapChildren(child ->
                        new ProjectExec(Scala.seq(List.<NamedExpression>copyOf(Scala.list(child.output()))), child))
                : parent;
    }

    private static boolean isAboveJoinOrAggregate(FilterExec filter) {
        return filter.child() instanceof ShuffledJoin || filter.child() instanceof BaseAggregateExec;
    }

    private static void log(SparkPlan plan, Unsupported reason) {
        Seq<? extends Object> keys = switch (plan) {
            case BaseJoinExec join -> join.leftKeys();
            case BaseAggregateExec aggregate -> aggregate.groupingExpressions();
            default -> null;
        };
        if (keys != null) {
            LOG.info(
                    "{} on {} stays with Spark: {}",
                    plan.nodeName(),
                    keys.mkString("[", ", ", "]"),
                    reason.getMessage());
        }
    }

    /** Returns a plan that gives batches without turning rows into them, but for a join's or a shuffle's input; or throws {@link Unsupported}. */
    private SparkPlan columnar(SparkPlan plan, Needs needs) {
        Unsupported.unless(
                inputBytes(root) >= (double) Settings.minInputBytes(conf),
                "its input is smaller than " + Settings.MIN_INPUT_SIZE);
        Unsupported.unless(
                !SparkEnv.get().serializerManager().encryptionEnabled(),
                "spark.io.encryption.enabled is set, and Lanework does not encrypt what it spills");
        if (plan.supportsColumnar()) {
            return withChildren(plan, needs, this::forRows);
        }
        Unsupported.unless(
                !needs.file,
                "input_file_name() or a function like it needs the file of each row, and Lanework reads ahead");
        SparkPlan own = switch (plan) {
            case FilterExec filter -> withChildren(LaneworkFilterExec.of(filter), needs, this::columnar);
            case ProjectExec project -> {
                needs.requireNoLaziness(project.projectList());
                yield withChildren(LaneworkProjectExec.of(project), needs, this::columnar);
            }
            case ExpandExec expand -> {
                Unsupported.unless(!needs.laziness, "an operator above may never read its values");
                yield withChildren(LaneworkExpandExec.of(expand), needs, this::columnar);
            }
            case BaseAggregateExec aggregate -> aggregate(aggregate, needs);
            case ShuffleExchangeExec exchange -> shuffle(exchange);
            case SortMergeJoinExec join -> sortMergeJoin(join, needs);
            case ShuffledHashJoinExec join -> hashJoin(join);
            case BroadcastHashJoinExec join -> broadcastJoin(join, needs);
            default -> throw new Unsupported(plan.nodeName() + " works on rows");
        };
        own.copyTagsFrom(plan);
        return own;
    }

    /** Rewrites the input of an operator that gains even if it must turn rows into batches. */
    private SparkPlan anyInput(SparkPlan plan) {
        return Unsupported.attempt(() -> columnar(plan, Needs.NOTHING)).orElseGet(() -> forRows(plan, Needs.NOTHING));
    }

    private static SparkPlan withChildren(
            SparkPlan parent, Needs needs, BiFunction<SparkPlan, Needs, SparkPlan> rewrite) {
        List<SparkPlan> children = new ArrayList<>();
        for (SparkPlan child : Scala.list(parent.children())) {
            SparkPlan changed = rewrite.apply(child, needs.ofChild(parent, children.size()));
            children.add(picksColumns(parent) ? narrowed(changed, parent.references()) : changed);
        }
        return parent.withNewChildren(Scala.seq(children));
    }

    private static boolean picksColumns(SparkPlan plan) {
        return plan instanceof ProjectExec || plan instanceof LaneworkProjectExec;
    }

    /** Spares a join the columns that nobody reads, such as its keys. */
    private static SparkPlan narrowed(SparkPlan plan, AttributeSet read) {
        return switch (plan) {
            case JoinExec<?> join -> join.returning(read);
            case LaneworkFilterExec filter ->
                filter.mapChildren(child -> narrowed(child, read.$plus$plus(filter.references())));
            default -> plan;
        };
    }

    /** Equal shuffles of batches are replaced alike, whoever reads them, so that Spark can reuse one for the other. */
    private SparkPlan shuffle(ShuffleExchangeExec exchange) {
        Settings.Part.COLUMNAR_EXCHANGE.require(conf);
        SparkPlan own = LaneworkExchangeExec.of(exchange);
        return own.mapChildren(
                child -> MarkShuffles.feedsJoin(exchange) ? anyInput(child) : columnar(child, Needs.NOTHING));
    }

    private SparkPlan broadcast(BroadcastExchangeExec exchange) {
        Settings.Part.COLUMNAR_JOIN.require(conf);
        Settings.Part.BROADCAST_JOIN.require(conf);
        LaneworkBroadcastExchangeExec.check(exchange);
        SparkPlan own = new BroadcastExchangeExec(exchange.mode(), columnar(exchange.child(), Needs.NOTHING));
        own.copyTagsFrom(exchange);
        own.setTagValue(WANTS_COLUMNS, true);
        return own;
    }

    private SparkPlan aggregate(BaseAggregateExec aggregate, Needs needs) {
        Settings.Part.AGGREGATE.require(conf);
        SparkPlan own = LaneworkAggregateExec.of(aggregate);
        needs.requireNoLaziness(aggregate.resultExpressions());
        if (aggregate instanceof SortAggregateExec sorting
                && sorting.groupingExpressions().nonEmpty()) {
            needs.requireNoOrder(sorting);
            Orders.checkUnused(sorting, !(root instanceof Exchange));
            own = own.mapChildren(child -> unsorted(child, sorting));
        }
        return withChildren(own, needs, this::columnar);
    }

    /** Builds the smaller side. Whatever its size, a join that spills is faster than two sorts that do. */
    private SparkPlan sortMergeJoin(SortMergeJoinExec join, Needs needs) {
        JoinCondition condition = JoinChecks.ofShape(join, conf);
        needs.requireNoOrder(join);
        Orders.checkUnused(join, !(root instanceof Exchange));
        JoinChecks.ofInput(join);
        SparkPlan left = unsorted(join.left(), join);
        SparkPlan right = unsorted(join.right(), join);
        boolean buildsLeft = inputBytes(left) < inputBytes(right);
        SparkPlan streamed = buildsLeft ? right : left;
        Unsupported.unless(
                streamed.outputOrdering().isEmpty() || streamed.exists(node -> node instanceof SortMergeJoinExec),
                "its input is in order already");
        BuildSide side = buildsLeft ? BuildLeft$.MODULE$ : BuildRight$.MODULE$;
        return shuffledJoin(join, side, condition, anyInput(left), anyInput(right));
    }

    /** Drops the sort that an operator has asked for. */
    private static SparkPlan unsorted(SparkPlan side, SparkPlan parent) {
        return side instanceof SortExec sort
                        && !sort.global()
                        && sort.sortOrder().size()
                                == parent.requiredChildOrdering().head().size()
                ? sort.child()
                : side;
    }

    private SparkPlan hashJoin(ShuffledHashJoinExec join) {
        JoinCondition condition = JoinChecks.ofShape(join, conf);
        Unsupported.unless(join.outputOrdering().isEmpty(), "it must keep the order of its streamed side");
        JoinChecks.ofInput(join);
        SparkPlan streamed = columnar(join.streamedPlan(), Needs.LAZINESS);
        SparkPlan built = anyInput(join.buildPlan());
        return join.buildSide() instanceof BuildLeft$
                ? shuffledJoin(join, join.buildSide(), condition, built, streamed)
                : shuffledJoin(join, join.buildSide(), condition, streamed, built);
    }

    private static SparkPlan shuffledJoin(
            ShuffledJoin join, BuildSide side, JoinCondition condition, SparkPlan left, SparkPlan right) {
        SparkPlan own = new LaneworkColumnarJoinExec(new ShuffledHashJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                side,
                condition.comparisons(),
                left,
                right,
                join.isSkewJoin()));
        own.copyTagsFrom((SparkPlan) join);
        return condition.above(own);
    }

    private SparkPlan broadcastJoin(BroadcastHashJoinExec join, Needs needs) {
        JoinCondition condition = JoinChecks.ofShape(join, conf);
        needs.requireNoOrder(join);
        JoinChecks.ofBroadcast(join);
        SparkPlan streamed = columnar(join.streamedPlan(), Needs.LAZINESS);
        boolean buildsLeft = join.buildSide() instanceof BuildLeft$;
        SparkPlan own = new LaneworkBroadcastJoinExec(new BroadcastHashJoinExec(
                join.leftKeys(),
                join.rightKeys(),
                join.joinType(),
                join.buildSide(),
                condition.comparisons(),
                buildsLeft ? join.left() : streamed,
                buildsLeft ? streamed : join.right(),
                join.isNullAwareAntiJoin(),
                join.isSkewJoin()));
        own.copyTagsFrom(join);
        return condition.above(own);
    }

    /** What a plan reads, broadcasts aside: as measured for an earlier stage, and otherwise as estimated. */
    private static double inputBytes(SparkPlan plan) {
        return Scala.list(plan.collectLeaves()).stream()
                .mapToDouble(leaf -> switch (leaf) {
                    case BroadcastQueryStageExec _ -> 0;
                    case ShuffleQueryStageExec stage ->
                        stage.getRuntimeStatistics().sizeInBytes().doubleValue();
                    case FileSourceScanExec _,
                            BatchScanExec _,
                            RangeExec _,
                            LocalTableScanExec _,
                            TableCacheQueryStageExec _
                    when leaf.logicalLink().isDefined() ->
                        leaf.logicalLink().get().stats().sizeInBytes().doubleValue();
                    default -> Long.MAX_VALUE;
                })
                .sum();
    }
}
