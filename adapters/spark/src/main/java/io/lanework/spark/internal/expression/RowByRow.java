package io.lanework.spark.internal.expression;

import io.lanework.kernels.Column;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.VectorRange;
import java.util.BitSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.jdk.javaapi.CollectionConverters;

/** Has Spark's generated code compute one bound expression. Each expression gets a loop of its own, into which the JIT inlines that code. */
public final class RowByRow {
    /** Public for the generated classes. */
    public interface Loop {
        void run(ColumnarBatch batch, BitSet wanted, OnHeapColumnVector results);
    }

    @SuppressWarnings("InlineFormatString") // too long to read among its arguments
    private static final String SOURCE = """
            public Object generate(Object[] references) {
                return new RowLoop(references);
            }

            class RowLoop implements %s {
                private Object[] references;
                %s

                public RowLoop(Object[] references) {
                    this.references = references;
                    int partitionIndex = org.apache.spark.TaskContext.getPartitionId();
                    %s
                }

                public void run(org.apache.spark.sql.vectorized.ColumnarBatch batch, java.util.BitSet wanted, %s results) {
                    for (int row = 0; row < batch.numRows(); row++) {
                        if (wanted.get(row)) {
                            compute(batch.getRow(row), row, results);
                        } else {
                            results.putNull(row);
                        }
                    }
                }

                private void compute(InternalRow i, int row, %<s results) {
                    %s
                    if (%s) {
                        results.putNull(row);
                    } else {
                        %s
                    }
                }
            }
            """;

    private final DataType type;
    private final Loop loop;

    /** Repeated parts are computed again. If Spark computed them first, it might do so for a row whose condition rules them out. */
    RowByRow(Expression expression) {
        type = expression.dataType();
        CodegenContext context = new CodegenContext();
        ExprCode result = expression.genCode(context);
        String source = SOURCE.formatted(
                Loop.class.getName(),
                context.declareMutableStates() + context.declareAddedFunctions(),
                context.initMutableStates() + context.initPartition(),
                OnHeapColumnVector.class.getName(),
                result.code(),
                result.isNull(),
                store(result.value().code(), type));
        loop = (Loop) CodeGenerator.compile(new CodeAndComment(source, context.getPlaceHolderToComments()))
                ._1()
                .generate(CollectionConverters.asJava(context.references()).toArray());
    }

    /** A decimal may have another scale than its type until it is stored, as in Spark's rows. */
    private static String store(String value, DataType type) {
        return switch (type) {
            case BinaryType _ -> "results.putByteArray(row, " + value + ");";
            case DecimalType decimal ->
                "if (%s.changePrecision(%s, %s)) %s else results.putNull(row);"
                        .formatted(
                                value,
                                decimal.precision(),
                                decimal.scale(),
                                CodeGenerator.setValue("results", "row", type, value));
            default -> CodeGenerator.setValue("results", "row", type, value);
        };
    }

    /** Rows that are not wanted come out null. */
    Column compute(ColumnarBatch batch, Rows wanted) {
        OnHeapColumnVector results = new OnHeapColumnVector(batch.numRows(), type);
        loop.run(ColumnAsVector.forRows(batch), wanted.toBitSet(), results);
        return new VectorRange(results, type, 0, batch.numRows()).toColumn();
    }
}
