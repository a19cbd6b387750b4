package io.lanework.spark.internal.expression;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.IterableOnce;
import scala.reflect.ClassTag;

/** Gives several projections of each batch, as grouping sets and distinct aggregates of several columns need. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkExpandExec extends StandIn<ExpandExec> {
    private LaneworkExpandExec(ExpandExec stock) {
        super(stock, ExpandExec.class);
    }

    /** Throws {@link io.lanework.spark.internal.Unsupported} for its types or its expressions. */
    public static LaneworkExpandExec of(ExpandExec stock) {
        SparkTypes.ofOutput(stock.child());
        Scala.list(stock.projections()).forEach(outputs -> Scala.list(outputs).forEach(Evaluator::check));
        return new LaneworkExpandExec(stock);
    }

    @Override
    protected SparkPlan standInFor(ExpandExec changed) {
        return new LaneworkExpandExec(changed);
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        List<Evaluator> projections = Scala.list(stock.projections()).stream()
                .map(outputs -> Evaluator.of(outputs, stock.child().output()))
                .toList();
        return InputBatches.of(stock.child()).flatMap(new Expansion(projections), ClassTag.apply(ColumnarBatch.class));
    }

    private record Expansion(List<Evaluator> projections)
            implements Function1<ColumnarBatch, IterableOnce<ColumnarBatch>>, Serializable {
        @Override
        public IterableOnce<ColumnarBatch> apply(ColumnarBatch batch) {
            return Scala.seq(projections).iterator().map(projection -> projection.apply(batch));
        }
    }
}
