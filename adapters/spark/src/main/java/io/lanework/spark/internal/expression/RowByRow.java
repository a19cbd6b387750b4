package io.lanework.spark.internal.expression;

import io.lanework.kernels.Column;
import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.batch.VectorRange;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateMutableProjection;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Has Spark's generated code compute one bound expression. */
final class RowByRow {
    private final StructType schema;
    private final MutableProjection projection;
    private final RowToColumnConverter converter;

    RowByRow(Expression expression) {
        schema = new StructType().add("value", expression.dataType());
        // If Spark computed repeated parts first, it might do so for a row whose condition rules them out.
        projection = GenerateMutableProjection.generate(Scala.seq(List.of(expression)), false)
                .target(new SpecificInternalRow(schema));
        projection.initialize(TaskContext.getPartitionId());
        converter = new RowToColumnConverter(schema);
    }

    /** Rows that are not wanted come out null. */
    Column compute(ColumnarBatch batch, Rows wanted) {
        OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(batch.numRows(), schema);
        BitSet bits = wanted.toBitSet();
        for (int row = 0; row < batch.numRows(); row++) {
            if (bits.get(row)) {
                converter.convert(projection.apply(batch.getRow(row)), vectors);
            } else {
                vectors[0].appendNull();
            }
        }
        return new VectorRange(vectors[0], vectors[0].dataType(), 0, batch.numRows()).toColumn();
    }
}
