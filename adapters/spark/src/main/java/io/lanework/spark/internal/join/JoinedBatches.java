package io.lanework.spark.internal.join;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinProbe;
import io.lanework.joins.JoinSide;
import io.lanework.joins.JoinTable;
import io.lanework.kernels.Batch;
import io.lanework.spark.internal.TaskMemory;
import io.lanework.spark.internal.batch.Batches;
import io.lanework.spark.internal.batch.ColumnAsVector;
import io.lanework.spark.internal.batch.Cursor;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** The rows that one task's streamed side makes with a table. */
final class JoinedBatches extends Cursor<ColumnarBatch> {
    private final JoinShape.Side side;
    private final List<DataType> outputTypes;
    private final Batches streamed;
    private final JoinSqlMetrics metrics;
    private final Runnable release;
    private final @Nullable JoinProbe probe;
    private boolean hasDeferredRows;
    private boolean isProbing;

    /** @param release frees the table after the last row; it may run more than once */
    JoinedBatches(
            JoinShape shape,
            JoinSide buildSide,
            JoinTable table,
            Batches streamed,
            JoinSqlMetrics metrics,
            Runnable release) {
        JoinSide streamedSide = buildSide == JoinSide.LEFT ? JoinSide.RIGHT : JoinSide.LEFT;
        side = shape.on(streamedSide);
        outputTypes = shape.outputTypes();
        this.streamed = streamed;
        this.metrics = metrics;
        this.release = release;
        probe = table.size() == 0 && !shape.keepsUnmatched(streamedSide) ? null : table.newProbe();
        hasDeferredRows = table.isSpilled() || shape.defers(buildSide);
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> close());
    }

    @Override
    protected @Nullable ColumnarBatch advance() {
        JoinBatch rows = probe == null ? null : TaskMemory.killable(() -> nextRows(probe));
        if (rows == null) {
            close();
            return null;
        }
        metrics.outputRows().add(rows.size());
        return ColumnAsVector.batch(outputTypes, rows.size(), rows::column);
    }

    private @Nullable JoinBatch nextRows(JoinProbe cursor) {
        while (isProbing || streamed.hasNext() || hasDeferredRows) {
            Batch batch = isProbing || !streamed.hasNext() ? null : side.arrange(streamed.next());
            long start = System.nanoTime();
            if (batch != null) {
                cursor.startInPlace(batch);
            } else if (!isProbing) {
                hasDeferredRows = false;
                cursor.startUnmatched();
            }
            JoinBatch rows = cursor.nextBatch();
            metrics.probeNanos().add(System.nanoTime() - start);
            isProbing = rows != null;
            if (isProbing) {
                return rows;
            }
        }
        return null;
    }

    private void close() {
        if (probe != null) {
            probe.close();
        }
        release.run();
    }
}
