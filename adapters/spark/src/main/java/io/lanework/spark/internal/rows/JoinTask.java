package io.lanework.spark.internal.rows;

import io.lanework.kernels.Workspace;
import io.lanework.spark.internal.OperatorMetrics;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.TaskMemory;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function2;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * What an executor needs to join one partition.
 *
 * @param streamedCondition the part of the condition that Spark tests on a streamed row before it looks for partners
 * @param pairCondition the rest of it
 * @param keepsDuplicates false if one build row answers for all with its key, as in a semi join without a condition
 */
record JoinTask(
        Side streamed,
        Side build,
        OutputKind kind,
        Option<Expression> streamedCondition,
        Option<Expression> pairCondition,
        boolean keepsDuplicates,
        Seq<Attribute> output,
        OperatorMetrics metrics)
        implements Function2<Iterator<InternalRow>, Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {
    record Side(Seq<Attribute> fields, Seq<Expression> boundKeys) implements Serializable {}

    static Optional<OutputKind> kind(ShuffledHashJoinExec join) {
        return OutputKind.of(join.joinType(), join.buildSide() instanceof BuildLeft$);
    }

    /** The task that does the work of {@code join}. */
    static JoinTask of(ShuffledHashJoinExec join, OperatorMetrics metrics) {
        OutputKind kind = kind(join).orElseThrow();
        boolean splitsCondition = kind == OutputKind.STREAMED_OUTER || kind == OutputKind.ANTI;
        return new JoinTask(
                new Side(join.streamedPlan().output(), join.streamedBoundKeys()),
                new Side(join.buildPlan().output(), join.buildBoundKeys()),
                kind,
                splitsCondition ? join.streamedOnlyCondition() : Option.empty(),
                splitsCondition ? join.restCondition() : join.condition(),
                !join.ignoreDuplicatedKey(),
                join.output(),
                metrics);
    }

    /** The fields of a streamed row and then a build row, either of which may be all null. */
    Seq<Attribute> fields() {
        return Scala.seq(Stream.of(streamed, build)
                .flatMap(side -> Scala.list(side.fields).stream())
                .map(field -> field.withNullability(true))
                .toList());
    }

    /** Makes an output row of such a pair. */
    UnsafeProjection projection() {
        return UnsafeProjection.create(Scala.seq(List.<Expression>copyOf(Scala.list(output))), fields());
    }

    /** Builds the table. The running task frees it when it ends, however it ends. */
    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> streamedRows, Iterator<InternalRow> buildRows) {
        TaskContext context = TaskContext.get();
        long start = System.nanoTime();
        TaskMemory memory = TaskMemory.of(context, Workspace.builder(), false);
        BuildTable table = new BuildTable(build, buildRows, memory, context);
        context.addTaskCompletionListener((TaskCompletionListener) _ -> table.close());
        table.build(kind.keepsUnmatchedBuild, keepsDuplicates);

        context.taskMetrics().incPeakExecutionMemory(memory.getUsed());
        metrics.buildRows().add(table.rowsRead());
        metrics.buildBytes().add(memory.getUsed());
        metrics.buildMillis().add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        return new JoinCursor(this, table, streamedRows, context).toScala();
    }
}
