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
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Some rows of a join as a caller sees them, until the lease ends and the worker fills their memory again. */
public final class OutputBatch extends Lease implements JoinBatch {
    private final OutputSpec output;
    private final RowPairs pairs;
    private final int size;
    private List<Column> columns = List.of();

    /** Has the row ids of all {@code pairs}, and no columns. */
    public OutputBatch(RowPairs pairs) {
        this(OutputSpec.ROW_IDS, pairs, pairs.size);
    }

    private OutputBatch(OutputSpec output, RowPairs pairs, int size) {
        super(BATCH_IS_OVER);
        this.output = output;
        this.pairs = pairs;
        this.size = size;
    }

    /** Has the first rows of {@code pairs}, which are as many as the shortest column has. */
    static OutputBatch of(OutputSpec output, RowPairs pairs, int size, ColumnData[] columns) {
        OutputBatch batch = new OutputBatch(output, pairs, size);
        Column[] lent = new Column[columns.length];
        for (int i = 0; i < lent.length; i++) {
            lent[i] = (columns[i].size() == size ? columns[i] : columns[i].slice(0, size)).during(batch);
        }
        batch.columns = List.of(lent);
        return batch;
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
        return withRowIds().left[Objects.checkIndex(index, size)];
    }

    @Override
    public int rightRow(int index) {
        int row = withRowIds().right[Objects.checkIndex(index, size)];
        return pairs.shape == OutputShape.MARKED ? -1 : row;
    }

    @Override
    public @Nullable Boolean mark(int index) {
        check();
        pairs.shape.checkMarked();
        return OutputShape.toMark(pairs.right[Objects.checkIndex(index, size)]);
    }

    @Override
    public MemorySegment leftRows() {
        return view(withRowIds().left, pairs.shape.has(JoinSide.LEFT));
    }

    @Override
    public MemorySegment rightRows() {
        return view(withRowIds().right, pairs.shape.has(JoinSide.RIGHT));
    }

    @Override
    public MemorySegment marks() {
        check();
        return view(pairs.right, pairs.shape == OutputShape.MARKED);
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
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int i = 0; i < size; i++) {
            text.add(pairs.shape.show(pairs.left[i], pairs.right[i]));
        }
        return text.toString();
    }
}
