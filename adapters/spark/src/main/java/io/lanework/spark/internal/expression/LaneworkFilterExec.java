package io.lanework.spark.internal.expression;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.InputBatches;
import io.lanework.spark.internal.batch.SparkTypes;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** A filter of batches. */
@SuppressWarnings("serial") // Spark serializes its own plans
public final class LaneworkFilterExec extends StandIn<FilterExec> {
    private @Nullable SQLMetric outputRows;

    private LaneworkFilterExec(FilterExec stock) {
        super(stock, FilterExec.class);
    }

    /** Throws {@link Unsupported} for its types or its condition. */
    public static LaneworkFilterExec of(FilterExec stock) {
        SparkTypes.ofOutput(stock);
        Evaluator.check(stock.condition());
        return new LaneworkFilterExec(stock);
    }

    @Override
    protected SparkPlan standInFor(FilterExec changed) {
        return new LaneworkFilterExec(changed);
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        Evaluator condition = Evaluator.of(
                Scala.seq(List.of(stock.condition())), stock.child().output());
        Task task = new Task(condition, SparkTypes.ofOutput(stock), outputRows());
        return InputBatches.of(stock.child()).mapPartitions(task, true, ClassTag.apply(ColumnarBatch.class));
    }

    private record Task(Evaluator condition, List<DataType> types, SQLMetric outputRows)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> batches) {
            return batches.map(this::filter).filter(batch -> batch.numRows() > 0);
        }

        /** Only the columns that someone reads are filtered. */
        private ColumnarBatch filter(ColumnarBatch batch) {
            Rows passed = new Rows(batch.numRows(), null).where(InputBatches.column(condition.apply(batch), 0));
            int kept = passed.count();
            outputRows.add(kept);
            return kept == batch.numRows()
                    ? batch
                    : ColumnAsVector.batch(types, kept, i -> passed.filter(InputBatches.column(batch, i)));
        }
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Scala.map(Map.of("numOutputRows", outputRows()));
    }

    private synchronized SQLMetric outputRows() {
        if (outputRows == null) {
            outputRows = SQLMetrics.createMetric(sparkContext(), "number of output rows");
        }
        return outputRows;
    }
}
