package io.lanework.joins.internal.output;

import io.lanework.joins.JoinBatch;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.OutputShape;
import io.lanework.joins.internal.flow.RowPairs;
import io.lanework.joins.internal.spec.OutputSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Lease;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Some rows of a join as a caller sees them, until the lease ends and the worker fills their memory again. */
public final class OutputBatch extends Lease implements JoinBatch {
    private final OutputSpec output;
    private final OutputShape shape;
    private final RowPairs pairs;
    private final int size;
    private final List<Column> columns;

    /** Has the first rows of {@code pairs}, which are as many as the shortest column has. */
    public OutputBatch(OutputSpec output, OutputShape shape, RowPairs pairs, int size, ColumnData... columns) {
        super(BATCH_IS_OVER);
        this.output = output;
        this.shape = shape;
        this.pairs = pairs;
        this.size = size;
        Column[] lent = new Column[columns.length];
        for (int i = 0; i < lent.length; i++) {
            lent[i] = (columns[i].size() == size ? columns[i] : columns[i].slice(0, size)).during(this);
        }
        this.columns = List.of(lent);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public List<Column> columns() {
        check();
        return columns;
    }

    @Override
    public Column column(int column) {
        return columns().get(output.checkIndex(column));
    }

    @Override
    public int worker() {
        check();
        return pairs.worker;
    }

    @Override
    public int leftRow(int index) {
        int row = withRowIds().left[Objects.checkIndex(index, size)];
        return shape.has(JoinSide.LEFT) ? row : -1;
    }

    @Override
    public int rightRow(int index) {
        int row = withRowIds().right[Objects.checkIndex(index, size)];
        return shape.has(JoinSide.RIGHT) ? row : -1;
    }

    @Override
    public @Nullable Boolean mark(int index) {
        check();
        shape.checkMarked();
        return OutputShape.toMark(pairs.right[Objects.checkIndex(index, size)]);
    }

    @Override
    public MemorySegment leftRows() {
        return view(withRowIds().left, shape.has(JoinSide.LEFT));
    }

    @Override
    public MemorySegment rightRows() {
        return view(withRowIds().right, shape.has(JoinSide.RIGHT));
    }

    @Override
    public MemorySegment marks() {
        check();
        return view(pairs.right, shape == OutputShape.MARKED);
    }

    private RowPairs withRowIds() {
        check();
        output.checkHasRowIds();
        return pairs;
    }

    private MemorySegment view(int[] ints, boolean present) {
        return MemorySegment.ofArray(ints)
                .asSlice(0, present ? (long) size * Integer.BYTES : 0)
                .asReadOnly();
    }

    @Override
    public String toString() {
        if (hasEnded() || !columns.isEmpty()) {
            return size + " rows " + (hasEnded() ? "of a batch that is over" : columns);
        }
        return shape.show(size, size, i -> pairs.left[i], i -> pairs.right[i]);
    }
}
