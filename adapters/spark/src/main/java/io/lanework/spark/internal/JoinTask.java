package io.lanework.spark.internal;

import io.lanework.joins.JoinKind;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function2;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * What an executor needs to join one partition. The streamed side is Lanework's left, and the build side its right.
 *
 * @param keepsOrder whether Spark counts on the output being in the order of the streamed rows
 */
record JoinTask(
        Side streamed,
        Side build,
        JoinKind kind,
        Option<Expression> condition,
        Seq<Attribute> output,
        boolean keepsOrder,
        JoinMetrics metrics)
        implements Function2<Iterator<InternalRow>, Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {
    record Side(Seq<Attribute> fields, Seq<Expression> keys) implements Serializable {}

    static Optional<JoinKind> kind(JoinType type, boolean buildsLeft) {
        return Optional.ofNullable(
                switch (type) {
                    case InnerLike _ -> JoinKind.INNER;
                    case LeftOuter$ _ -> buildsLeft ? JoinKind.RIGHT : JoinKind.LEFT;
                    case RightOuter$ _ -> buildsLeft ? JoinKind.LEFT : JoinKind.RIGHT;
                    case FullOuter$ _ -> JoinKind.FULL;
                    case LeftSemi$ _ -> buildsLeft ? JoinKind.RIGHT_SEMI : JoinKind.LEFT_SEMI;
                    case LeftAnti$ _ -> buildsLeft ? JoinKind.RIGHT_ANTI : JoinKind.LEFT_ANTI;
                    default -> null;
                });
    }

    /** The fields of a streamed row and then a build row, either of which may be all null. */
    Seq<Attribute> fields() {
        return CollectionConverters.asScala(Stream.of(streamed, build)
                        .flatMap(side -> CollectionConverters.asJava(side.fields).stream())
                        .map(field -> field.withNullability(true))
                        .toList())
                .toSeq();
    }

    /** Makes an output row of such a pair. */
    UnsafeProjection projection() {
        return UnsafeProjection.create(
                CollectionConverters.asScala(List.<Expression>copyOf(CollectionConverters.asJava(output)))
                        .toSeq(),
                fields());
    }

    /** Builds the table. The running task frees it when it ends, however it ends. */
    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> streamedRows, Iterator<InternalRow> buildRows) {
        TaskContext context = TaskContext.get();
        Partition partition = new Partition(this, context);
        context.addTaskCompletionListener((TaskCompletionListener) _ -> partition.close());
        return new JoinCursor(this, partition, streamedRows, buildRows).toScala();
    }
}
