package io.lanework.joins.internal.output;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Callbacks;
import io.lanework.kernels.internal.select.StringGather;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one worker's row pairs into the batches that a caller gets. */
public final class Materializer {
    private final OutputSpec output;
    private final OutputShape shape;
    private final SideMaterializer left;
    private final SideMaterializer right;
    private final int[] places;
    private final ColumnData[] columns;
    private final long maxStringBytes;
    private @Nullable RowPairs rest;

    public Materializer(JoinSpec spec, SideOutput left, SideOutput right, int maxRows, Operation operation) {
        output = spec.output;
        shape = OutputShape.of(spec.kind);
        this.left = new SideMaterializer(left, maxRows, operation);
        this.right = new SideMaterializer(right, maxRows, operation);
        places = new int[output.columns().size()];
        columns = new ColumnData[places.length];
        Arrays.setAll(places, output::placeInSide);
        maxStringBytes = StringGather.bytesOfBatch(places.length, operation);
    }

    /** Makes a batch of the rows from {@code first} on, which are at least one. Long strings cut it short. */
    public OutputBatch batchOf(RowPairs all, int first) {
        RowPairs rows = all;
        if (first > 0) {
            rest = rest == null ? new RowPairs() : rest;
            rows = rest.copyFrom(all, first);
        }

        left.start(rows.left, rows.size);
        right.start(rows.right, rows.size);
        int size = rows.size;
        for (int i = 0; i < columns.length; i++) {
            columns[i] =
                    (output.columns().get(i).side() == JoinSide.LEFT ? left : right).column(places[i], maxStringBytes);
            size = Math.min(size, columns[i].size());
        }
        return new OutputBatch(output, shape, rows, size, columns);
    }

    /** Hands all rows to a consumer. */
    public void deliver(RowPairs rows, Consumer<? super JoinBatch> consumer) {
        for (int first = 0; first < rows.size; ) {
            OutputBatch batch = batchOf(rows, first);
            try {
                Callbacks.call(consumer, batch);
            } finally {
                batch.end();
            }
            first += batch.size();
        }
    }
}
