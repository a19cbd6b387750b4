package io.lanework.spark.internal.columnar;

import io.lanework.kernels.Column;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** {@link InputBatches} as columns, in pieces of a bounded size that have at least one row. */
final class Batches extends Cursor<List<Column>> {
    private static final int MAX_ROWS = 4096;

    private final Iterator<ColumnarBatch> input;

    private final long maxBytes;
    private List<Column> batch = List.of();
    private int rows;
    private int done;

    Batches(Iterator<ColumnarBatch> input, long maxBytes) {
        this.input = input;

        this.maxBytes = maxBytes;
    }

    @Override
    @Nullable
    List<Column> advance() {
        while (done == rows) {
            if (!input.hasNext()) {
                return null;
            }
            ColumnarBatch next = input.next();
            batch = IntStream.range(0, next.numCols())
                    .mapToObj(column -> InputBatches.column(next, column))
                    .toList();
            rows = batch.getFirst().size();
            done = 0;
        }
        List<Column> piece = slice(Math.min(MAX_ROWS, rows - done));
        while (piece.getFirst().size() > 1 && Columns.bytes(piece) > maxBytes) {
            piece = slice(piece.getFirst().size() / 2);
        }
        done += piece.getFirst().size();
        return piece;
    }

    private List<Column> slice(int count) {
        return count == rows
                ? batch
                : batch.stream().map(column -> column.slice(done, count)).toList();
    }
}
