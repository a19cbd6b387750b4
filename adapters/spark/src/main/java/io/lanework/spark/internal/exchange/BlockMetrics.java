package io.lanework.spark.internal.exchange;

import io.lanework.kernels.Batch;
import io.lanework.kernels.Column;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.Option;
import scala.math.BigInt;

/**
 * What an exchange has sent, in rows and not in blocks.
 *
 * @param rowBytes what they would take as Spark's rows, so that Spark broadcasts the same sides as without Lanework
 */
record BlockMetrics(SQLMetric rows, SQLMetric rowBytes, SQLMetric longStrings, SQLMetric nanos)
        implements Serializable {
    /** From this length on, copying a string takes many times as long as all else that a join does for a row. */
    private static final int LONG_STRING_BYTES = 1 << 16;

    static BlockMetrics create(SparkContext spark) {
        return new BlockMetrics(
                SQLMetrics.createMetric(spark, "number of output rows"),
                SQLMetrics.createSizeMetric(spark, "data size as rows", -1),
                SQLMetrics.createMetric(spark, "number of long strings"),
                SQLMetrics.createNanoTimingMetric(spark, "time to partition", -1));
    }

    /** An {@link UnsafeRow} has its null bits, a word for each field, and then in whole words what does not fit there. */
    void add(Batch flat) {
        long bytes = (long) flat.size()
                * (UnsafeRow.calculateBitSetWidthInBytes(flat.columnCount()) + Long.BYTES * flat.columnCount());
        for (Column column : flat.columns()) {
            bytes += switch (column.type()) {
                case INT128 -> column.values().byteSize();
                case BINARY -> addStrings(column.values(), column.size());
                default -> 0;
            };
        }
        rows.add(flat.size());
        rowBytes.add(bytes);
    }

    /** Takes long offsets, and returns the padded bytes. */
    private long addStrings(MemorySegment offsets, int count) {
        long bytes = 0;
        int tooLong = 0;
        for (int row = 0; row < count; row++) {
            long length = offsets.getAtIndex(ValueLayout.JAVA_LONG, row + 1L)
                    - offsets.getAtIndex(ValueLayout.JAVA_LONG, row);
            bytes += (length + Long.BYTES - 1) & -Long.BYTES;
            tooLong += length >= LONG_STRING_BYTES ? 1 : 0;
        }
        longStrings.add(tooLong);
        return bytes;
    }

    Statistics statistics() {
        return new Statistics(
                BigInt.apply(rowBytes.value()),
                Option.apply(BigInt.apply(rows.value())),
                Statistics.apply$default$3(),
                false);
    }

    Map<String, SQLMetric> byName() {
        return Map.of(
                "numOutputRows", rows, "rowSize", rowBytes, "numLongStrings", longStrings, "partitionTime", nanos);
    }
}
