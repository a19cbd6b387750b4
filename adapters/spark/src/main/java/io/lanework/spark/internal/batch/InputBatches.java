package io.lanework.spark.internal.batch;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.spark.internal.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.Iterator;
import scala.reflect.ClassTag;

/** Reads any child as batches of {@link ColumnAsVector}s. Spark ends its own batches by rows alone, so with long strings these are shorter. */
public final class InputBatches {
    private static final long MAX_STRING_BYTES = 8 << 20;
    private static final int MAX_ROWS = 4096;

    private InputBatches() {}

    /** Where Spark has planned to turn rows into batches, this does it in that node's place. */
    public static RDD<ColumnarBatch> of(SparkPlan child) {
        ClassTag<ColumnarBatch> tag = ClassTag.apply(ColumnarBatch.class);
        RDD<ColumnarBatch> batches = child instanceof RowToColumnarExec transition
                ? transition
                        .child()
                        .execute()
                        .mapPartitions(
                                new FromRows(
                                        child.schema(),
                                        child.longMetric("numInputRows"),
                                        child.longMetric("numOutputBatches")),
                                true,
                                tag)
                : child.executeColumnar();
        return batches.mapPartitions(new FromVectors(SparkTypes.ofOutput(child)), true, tag);
    }

    /** Reads rows that no operator gives. */
    public static Iterator<ColumnarBatch> of(Iterator<InternalRow> rows, StructType schema) {
        SQLMetric unread = new SQLMetric("sum", 0);
        return new FromVectors(
                        Stream.of(schema.fields()).map(StructField::dataType).toList())
                .apply(new FromRows(schema, unread, unread).apply(rows));
    }

    public static Column column(ColumnarBatch batch, int ordinal) {
        return ((ColumnAsVector) batch.column(ordinal)).column();
    }

    private record FromRows(StructType schema, SQLMetric inputRows, SQLMetric outputBatches)
            implements Function1<Iterator<InternalRow>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<InternalRow> rows) {
            RowToColumnConverter converter = new RowToColumnConverter(schema);
            OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(MAX_ROWS, schema);
            List<WritableColumnVector> strings = Stream.of(vectors)
                    .filter(vector -> SparkTypes.of(vector.dataType()) == ColumnType.BINARY)
                    .map(WritableColumnVector::arrayData)
                    .toList();
            return new Cursor<ColumnarBatch>() {
                @Override
                protected @Nullable ColumnarBatch advance() {
                    Stream.of(vectors).forEach(WritableColumnVector::reset);
                    int count = 0;
                    for (; count < MAX_ROWS && bytesIn(strings) < MAX_STRING_BYTES && rows.hasNext(); count++) {
                        converter.convert(rows.next(), vectors);
                    }
                    inputRows.add(count);
                    outputBatches.add(count == 0 ? 0 : 1);
                    return count == 0 ? null : new ColumnarBatch(vectors, count);
                }
            }.toScala();
        }

        private static long bytesIn(List<WritableColumnVector> strings) {
            long bytes = 0;
            for (WritableColumnVector data : strings) {
                bytes += data.getElementsAppended();
            }
            return bytes;
        }
    }

    private record FromVectors(List<DataType> types)
            implements Function1<Iterator<ColumnarBatch>, Iterator<ColumnarBatch>>, Serializable {
        @Override
        public Iterator<ColumnarBatch> apply(Iterator<ColumnarBatch> batches) {
            return batches.flatMap(batch -> Scala.seq(convert(batch)));
        }

        private List<ColumnarBatch> convert(ColumnarBatch batch) {
            if (batch.numCols() == 0 || batch.column(0) instanceof ColumnAsVector) {
                return List.of(batch);
            }
            Map<Integer, Column> encoded = new HashMap<>();
            List<Integer> growing = new ArrayList<>();
            for (int i = 0; i < types.size(); i++) {
                EncodedStrings strings = EncodedStrings.of(batch.column(i), types.get(i), batch.numRows());
                if (strings != null && (long) strings.longest() * batch.numRows() < MAX_STRING_BYTES) {
                    encoded.put(i, strings.column());
                } else if (growsWhenCopied(batch.column(i), types.get(i))) {
                    growing.add(i);
                }
            }
            List<ColumnarBatch> ranges = new ArrayList<>();
            for (int end = 0; end < batch.numRows(); ) {
                int first = end;
                end = growing.isEmpty() ? batch.numRows() : endOfRange(batch, growing, first);
                int rows = end - first;
                ranges.add(ColumnAsVector.batch(
                        types,
                        rows,
                        i -> encoded.containsKey(i)
                                ? encoded.get(i).slice(first, rows)
                                : new VectorRange(batch.column(i), types.get(i), first, rows).toColumn()));
            }
            if (ranges.size() == 1) {
                ColumnAsVector.link(ranges.getFirst(), batch);
            }
            return ranges;
        }

        /** A dictionary or a constant holds a string once, however many rows have it. */
        private static boolean growsWhenCopied(ColumnVector vector, DataType type) {
            return SparkTypes.of(type) == ColumnType.BINARY
                    && !(vector instanceof WritableColumnVector plain && !plain.hasDictionary());
        }

        private int endOfRange(ColumnarBatch batch, List<Integer> growing, int first) {
            int end = first;
            for (long bytes = 0; end < batch.numRows() && bytes < MAX_STRING_BYTES; end++) {
                for (int column : growing) {
                    bytes += batch.column(column).isNullAt(end)
                            ? 0
                            : VectorRange.string(batch.column(column), types.get(column), end)
                                    .numBytes();
                }
            }
            return end;
        }
    }
}
