package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.ColumnPair;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Arguments;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.batch.ColumnStore;
import io.lanework.kernels.internal.work.Operation;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** A native copy of the batches of one side of a {@code JoinTable}: a column for each key and comparison. */
public final class SideColumns {
    private final JoinSide side;
    private final List<ColumnType> types;
    private final List<ColumnStore> stores;
    private final BitSet withNulls = new BitSet();
    private int rows;

    public SideColumns(JoinSpec spec, JoinSide side, Operation operation) {
        this.side = side;
        types = spec.columns().stream().map(columns -> columns.on(side).type()).toList();
        stores = types.stream().map(type -> new ColumnStore(type, operation)).toList();
    }

    /** Appends a batch. A failure changes nothing. */
    public void add(Column[] batch) {
        check(batch);
        int size = batch[0].size();
        for (int i = 0; i < batch.length && size > 0; i++) {
            stores.get(i).write((ColumnData) batch[i], rows);
        }
        for (int i = 0; i < batch.length; i++) {
            withNulls.set(i, withNulls.get(i) || batch[i].nullCount() > 0);
        }
        rows += size;
    }

    private void check(Column[] batch) {
        List<ColumnType> given = Stream.of(batch).map(Column::type).toList();
        if (!given.equals(types)) {
            throw new IllegalArgumentException(
                    "the batch has columns of " + given + ", but the join's " + JoinSpec.name(side) + " side has "
                            + types + "; give one for each key and comparison, as they were named");
        }
        for (int i = 0; i < batch.length; i++) {
            ColumnData column = (ColumnData) batch[i];
            Arguments.readable("column " + i, column.values());
            Arguments.readable("column " + i, column.data());
            column.validityBitmap().ifPresent(bitmap -> Arguments.readable("a validity bitmap", bitmap));
            if (column.size() != batch[0].size()) {
                throw new IllegalArgumentException("column " + i + " has " + column.size() + " rows, but column 0 has "
                        + batch[0].size() + "; all columns of a batch must have the same length");
            }
        }
        Arguments.inRange("the number of rows in the table", (long) rows + batch[0].size(), 0, Integer.MAX_VALUE);
    }

    public void clear() {
        rows = 0;
        withNulls.clear();
    }

    public int rows() {
        return rows;
    }

    public boolean hasNulls(int column) {
        return withNulls.get(column);
    }

    /** Views a column. If {@code nullable}, it gets a validity bitmap even if it has no null. */
    public ColumnData view(int column, boolean nullable) {
        return stores.get(column).view(rows, nullable || hasNulls(column));
    }

    /**
     * Returns a join of these build rows with one probe batch. If a null-safe key can match nulls, both its columns get a bitmap,
     * so that all batches normalize their keys alike.
     */
    public JoinSpec joinWith(SideColumns batch, JoinSpec shape) {
        List<Condition> compared = shape.conditionsOnColumns();
        return shape.withColumns(column -> {
            boolean nullable = compared.get(column) instanceof KeyCondition key
                    && key.nullSafe()
                    && (NullPass.appliesTo(shape.kind()) || hasNulls(column));
            ColumnData build = view(column, nullable);
            ColumnData probe = batch.view(column, nullable);
            return side == JoinSide.LEFT ? new ColumnPair(build, probe) : new ColumnPair(probe, build);
        });
    }
}
