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
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one worker's row pairs into the batches that a caller gets. */
public final class Materializer {
    private final OutputSpec output;
    private final OutputShape shape;
    private final Map<JoinSide, SideMaterializer> sides = new EnumMap<>(JoinSide.class);
    private final int[] scratch;
    private final int[] places;
    private final ColumnData[] columns;
    private final long maxStringBytes;
    private @Nullable RowPairs rest;

    /** Each side with selected columns must then be {@linkplain #use given}. */
    public Materializer(JoinSpec spec, int maxRows, Operation operation) {
        output = spec.output;
        shape = OutputShape.of(spec.kind);
        scratch = new int[output.columns().isEmpty() ? 0 : maxRows];
        places = new int[output.columns().size()];
        columns = new ColumnData[places.length];
        int left = 0;
        int right = 0;
        for (int column = 0; column < places.length; column++) {
            places[column] = output.columns().get(column).side() == JoinSide.LEFT ? left++ : right++;
        }
        maxStringBytes = StringGather.bytesOfBatch(places.length, operation);
    }

    /** Takes the columns of one side from now on. Their buffers lie in {@code operation}. */
    public void use(JoinSide side, SideOutput from, List<ColumnData> selected, Operation operation) {
        if (!selected.isEmpty()) {
            sides.put(side, new SideMaterializer(from, selected, scratch, operation));
        }
    }

    /** Makes a batch of the rows from {@code first} on, which are at least one. Long strings cut it short. */
    public OutputBatch batchOf(RowPairs all, int first) {
        RowPairs rows = all;
        if (first > 0) {
            rest = rest == null ? new RowPairs() : rest;
            rows = rest.copyFrom(all, first);
        }

        for (Map.Entry<JoinSide, SideMaterializer> side : sides.entrySet()) {
            side.getValue().start(rows.on(side.getKey()), rows.size, all.followProbeOrder);
        }
        int size = rows.size;
        for (int i = 0; i < columns.length; i++) {
            columns[i] = Objects.requireNonNull(
                            sides.get(output.columns().get(i).side()))
                    .column(places[i], maxStringBytes);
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
