package io.lanework.spark.internal.batch;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** {@link InputBatches} as columns, in pieces of a bounded size that have at least one row. */
public final class Batches extends Cursor<BatchData> {
    private static final int MAX_ROWS = 4096;

    private final Iterator<ColumnarBatch> input;
    private final long maxBytes;
    private BatchData batch = BatchData.of(List.of());
    private int done;

    public Batches(Iterator<ColumnarBatch> input, long maxBytes) {
        this.input = input;
        this.maxBytes = maxBytes;
    }

    @Override
    protected @Nullable BatchData advance() {
        while (done == batch.size()) {
            if (!input.hasNext()) {
                return null;
            }
            ColumnarBatch next = input.next();
            batch = new BatchData(
                    next.numRows(),
                    IntStream.range(0, next.numCols())
                            .mapToObj(column -> (ColumnData) InputBatches.column(next, column))
                            .toList());
            done = 0;
        }
        BatchData piece = batch.slice(done, Math.min(MAX_ROWS, batch.size() - done));
        while (maxBytes < Long.MAX_VALUE && piece.size() > 1 && piece.usedBytes() > maxBytes) {
            piece = piece.slice(0, piece.size() / 2);
        }
        done += piece.size();
        return piece;
    }
}
