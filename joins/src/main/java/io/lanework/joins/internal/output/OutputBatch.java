package io.lanework.joins.internal.output;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A batch of a join that selects columns. One worker fills it again and again. */
public final class OutputBatch implements JoinBatch {
    private final OutputSpec output;
    private final SideMaterializer left;
    private final SideMaterializer right;
    private final int[] places;
    private final Column[] columns;
    private RowPairs pairs = RowPairs.wrap(JoinSide.LEFT, new int[0], new int[0]);

    public OutputBatch(OutputSpec output, SideOutput left, SideOutput right, int maxRows, Operation operation) {
        this.output = output;
        this.left = new SideMaterializer(left, maxRows, operation);
        this.right = new SideMaterializer(right, maxRows, operation);
        places = new int[output.columns().size()];
        columns = new Column[places.length];
        Arrays.setAll(places, output::placeInSide);
    }

    /** Materializes at least one row, and returns this batch. */
    public OutputBatch fill(RowPairs rows) {
        pairs = rows;
        left.start(rows.left, rows.size);
        right.start(rows.right, rows.size);
        for (int i = 0; i < columns.length; i++) {
            columns[i] = (output.columns().get(i).side() == JoinSide.LEFT ? left : right).column(places[i]);
        }
        return this;
    }

    @Override
    public Column column(int column) {
        return columns[output.checkIndex(column)];
    }

    private RowPairs withRowIds() {
        output.checkHasRowIds();
        return pairs;
    }

    @Override
    public int size() {
        return pairs.size;
    }

    @Override
    public int worker() {
        return pairs.worker;
    }

    @Override
    public int leftRow(int index) {
        return withRowIds().leftRow(index);
    }

    @Override
    public int rightRow(int index) {
        return withRowIds().rightRow(index);
    }

    @Override
    public @Nullable Boolean mark(int index) {
        return pairs.mark(index);
    }

    @Override
    public MemorySegment leftRows() {
        return withRowIds().leftRows();
    }

    @Override
    public MemorySegment rightRows() {
        return withRowIds().rightRows();
    }

    @Override
    public MemorySegment marks() {
        return pairs.marks();
    }

    @Override
    public String toString() {
        return size() + " rows "
                + IntStream.range(0, places.length).mapToObj(this::column).toList();
    }
}
