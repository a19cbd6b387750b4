package io.lanework.joins.internal.table;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.driver.NullPass;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The batches of one side of a {@code JoinTable}, in native copies: a column for each key and comparison, and then its output columns. */
final class SideColumns {
    private final JoinSide side;
    final List<ColumnType> types = new ArrayList<>();
    private final ColumnStore[] stores;
    private final boolean[] hasNulls;
    private long nullChanges;
    private int rows;

    SideColumns(JoinSpec spec, JoinSide side, Operation operation) {
        this.side = side;
        spec.columns().forEach(columns -> types.add(columns.on(side).type()));
        spec.output().of(side).forEach(column -> types.add(column.type()));
        stores = types.stream().map(type -> new ColumnStore(type, operation)).toArray(ColumnStore[]::new);
        hasNulls = new boolean[stores.length];
    }

    /** Appends a batch. A failure changes nothing. */
    void add(BatchData batch) {
        add(open(batch), 0);
    }

    /** Appends a batch that has been checked. The columns before {@code firstCopied} get rows of any contents. */
    void add(BatchData batch, int firstCopied) {
        int size = batch.size();
        Arguments.inRange("the number of rows in the table", (long) rows + size, 0, Integer.MAX_VALUE);
        for (int i = 0; i < stores.length && size > 0; i++) {
            if (i < firstCopied) {
                stores[i].reserve(rows, rows + size);
            } else {
                stores[i].write(batch.data().get(i), rows);
            }
        }
        for (int i = 0; i < stores.length; i++) {
            setHasNulls(i, hasNulls[i] || batch.data().get(i).nullCount() > 0);
        }
        rows += size;
    }

    /** Makes room for so many rows like those so far, if that leaves as much memory again. */
    void expect(int allRows, Operation operation) {
        if (rows > 0 && allRows > rows && (double) usedBytes() / rows * allRows <= operation.memory.available() / 2.0) {
            for (ColumnStore store : stores) {
                store.expect(rows, allRows);
            }
        }
    }

    BatchData open(BatchData batch) {
        return BatchData.open(batch)
                .checkTypes(
                        types,
                        "give that side of each key and comparison, as they were named, and then its selected columns");
    }

    /** Forgets the rows, and if {@code alsoNulls}, which columns have had nulls. */
    void clear(boolean alsoNulls) {
        rows = 0;
        for (int i = 0; alsoNulls && i < hasNulls.length; i++) {
            setHasNulls(i, false);
        }
    }

    private void setHasNulls(int column, boolean has) {
        nullChanges += hasNulls[column] == has ? 0 : 1;
        hasNulls[column] = has;
    }

    boolean hasNulls(int column) {
        return hasNulls[column];
    }

    int rows() {
        return rows;
    }

    /** Rises whenever memory moves or a column gains or loses its nulls, which spoils the {@link #views}. */
    long version() {
        return byteSize() + nullChanges;
    }

    long byteSize() {
        long bytes = 0;
        for (ColumnStore store : stores) {
            bytes += store.byteSize();
        }
        return bytes;
    }

    /** The bytes of the rows so far. */
    long usedBytes() {
        long bytes = 0;
        for (ColumnData column : views()) {
            bytes += column.usedBytes();
        }
        return bytes;
    }

    /** The first {@code size} rows of each column. */
    List<ColumnData> views(int size) {
        return IntStream.range(0, stores.length)
                .mapToObj(i -> stores[i].view(size, hasNulls[i]))
                .toList();
    }

    List<ColumnData> views() {
        return views(rows);
    }

    /**
     * Returns a join of these build rows with probe rows. If a null-safe key can match nulls, both its columns get a bitmap, so that
     * all batches normalize their keys alike.
     *
     * @param probe as {@link #views}
     */
    JoinSpec joinWith(List<ColumnData> probe, JoinSpec shape, Operation operation) {
        List<ColumnData> own = new ArrayList<>(views());
        List<ColumnData> other = new ArrayList<>(probe);
        List<Condition> compared = shape.conditionsOnColumns();
        for (int i = 0; i < compared.size(); i++) {
            if (compared.get(i) instanceof KeyCondition key
                    && key.nullSafe()
                    && (NullPass.appliesTo(shape.kind()) || hasNulls[i])) {
                own.set(i, stores[i].view(rows, true));
                other.set(i, withBitmap(probe.get(i), operation));
            }
        }
        return shape.withSides(side, own, other).withEqualitiesAsKeys();
    }

    /** Returns a join of these rows with none. */
    JoinSpec alone(JoinSpec shape, Operation operation) {
        return joinWith(new SideColumns(shape, side.other(), operation).views(), shape, operation);
    }

    private static ColumnData withBitmap(ColumnData column, Operation operation) {
        return column.validity() != null
                ? column
                : (ColumnData) column.withValidity(
                        operation
                                .memory
                                .allocate(Math.ceilDiv(column.size(), Byte.SIZE))
                                .fill((byte) -1),
                        0);
    }
}
