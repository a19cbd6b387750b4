package io.lanework.spark.internal.columnar;

import io.lanework.kernels.Column;
import io.lanework.kernels.Predicates;
import io.lanework.kernels.Selections;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.StandIn;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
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
        new Conditions(stock.child().output()).compile(stock.condition());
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
        Task task = new Task(stock.condition(), stock.child().output(), SparkTypes.ofOutput(stock), outputRows());
        return InputBatches.of(stock.child()).mapPartitions(task, true, ClassTag.apply(ColumnarBatch.class));
    }

    private record Task(Expression condition, Seq<Attribute> fields, List<DataType> types, SQLMetric outputRows)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> batches) {
            Conditions.Test test = new Conditions(fields).compile(condition);
            return batches.map(batch -> filter(batch, test)).filter(batch -> batch.numRows() > 0);
        }

        /** Only the columns that someone reads are filtered. */
        private ColumnarBatch filter(ColumnarBatch batch, Conditions.Test test) {
            int rows = batch.numRows();

            IntFunction<Column> columns = i -> InputBatches.column(batch, i);
            Column passed = Predicates.into(Columns.HEAP).and(test.apply(columns));
            int kept = Selections.count(passed.values(), 0, rows);
            outputRows.add(kept);
            return kept == rows
                    ? batch
                    : ColumnAsVector.batch(
                            types, kept, i -> Selections.filter(columns.apply(i), passed.values(), 0, Columns.HEAP));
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
