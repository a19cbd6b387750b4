package io.lanework.spark.internal.expression;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.reflect.ClassTag;

/** A projection of batches. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkProjectExec extends StandIn<ProjectExec> {
    private LaneworkProjectExec(ProjectExec stock) {
        super(stock, ProjectExec.class);
    }

    /** Throws {@link Unsupported} for its types or its expressions. */
    public static LaneworkProjectExec of(ProjectExec stock) {
        SparkTypes.ofOutput(stock.child());
        Scala.list(stock.expressions()).forEach(Evaluator::check);
        return new LaneworkProjectExec(stock);
    }

    /** Whether it does more than pick and rename columns. */
    public boolean computes() {
        return Evaluator.computes(stock.projectList());
    }

    @Override
    protected SparkPlan standInFor(ProjectExec changed) {
        return new LaneworkProjectExec(changed);
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return InputBatches.of(stock.child())
                .map(Evaluator.of(stock.projectList(), stock.child().output()), ClassTag.apply(ColumnarBatch.class));
    }
}
