package io.lanework.spark.internal.columnar;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import io.lanework.spark.internal.Unsupported;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.reflect.ClassTag;

/** A projection of batches that only picks and renames columns. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkProjectExec extends StandIn<ProjectExec> {
    private LaneworkProjectExec(ProjectExec stock) {
        super(stock, ProjectExec.class);
    }

    /** Throws {@link Unsupported} if it computes anything. */
    public static LaneworkProjectExec of(ProjectExec stock) {
        ordinals(stock);
        return new LaneworkProjectExec(stock);
    }

    private static List<Integer> ordinals(ProjectExec project) {
        List<ExprId> inputs = Scala.list(project.child().output()).stream()
                .map(Attribute::exprId)
                .toList();
        return Scala.list(project.projectList()).stream()
                .map(output -> {
                    if ((output instanceof Alias alias ? alias.child() : output) instanceof Attribute field) {
                        return inputs.indexOf(field.exprId());
                    }
                    throw new Unsupported("the expression " + output + " is not supported in columns");
                })
                .toList();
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
        return stock.child().executeColumnar().map(new Task(ordinals(stock)), ClassTag.apply(ColumnarBatch.class));
    }

    private record Task(List<Integer> ordinals) implements Function1<ColumnarBatch, ColumnarBatch>, Serializable {
        @Override
        public ColumnarBatch apply(ColumnarBatch batch) {
            return new ColumnarBatch(
                    ordinals.stream().map(batch::column).toArray(ColumnVector[]::new), batch.numRows());
        }
    }
}
