package io.lanework.arrow.internal.table;

import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Regroups the rows of a join's workers into batches of one size. */
public final class RowBatcher {
    private final int batchRows;
    private final Operation operation;
    private final Consumer<JoinedRows> consumer;

    /** For the row ids of each side, and then for the selected columns. */
    private final List<ColumnStore> stores = new ArrayList<>();

    private final BitSet hasNulls = new BitSet();
    private final BitSet isUnused = new BitSet();
    private int sides;
    private int size;
    private boolean failed;

    public RowBatcher(int batchRows, Operation operation, Consumer<JoinedRows> consumer) {
        this.batchRows = batchRows;
        this.operation = operation;
        this.consumer = consumer;
    }

    /** Does nothing once the consumer has thrown, since other workers take a moment to stop. */
    public synchronized void add(JoinedRows rows) {
        sides = rows.rowIds().size();
        List<Column> all = Stream.concat(rows.rowIds().stream().map(Column::ofInts), rows.columns().stream())
                .toList();
        while (stores.size() < all.size()) {
            isUnused.set(stores.size(), all.get(stores.size()).size() == 0);
            stores.add(new ColumnStore(all.get(stores.size()).type(), operation));
        }
        for (int from = 0, step; from < rows.count() && !failed; from += step) {
            step = Math.min(rows.count() - from, batchRows - size);
            for (int i = isUnused.nextClearBit(0); i < all.size(); i = isUnused.nextClearBit(i + 1)) {
                ColumnData part = (ColumnData) all.get(i).slice(from, step);
                stores.get(i).write(part, size);
                hasNulls.set(i, hasNulls.get(i) || part.validity() != null);
            }
            size += step;
            if (size == batchRows) {
                flush();
            }
        }
    }

    public synchronized void flush() {
        if (size > 0) {
            int count = size;
            size = 0;
            List<Column> all = IntStream.range(0, stores.size())
                    .<Column>mapToObj(i -> stores.get(i).view(isUnused.get(i) ? 0 : count, hasNulls.get(i)))
                    .toList();
            failed = true;
            consumer.accept(new JoinedRows(
                    count,
                    all.subList(0, sides).stream().map(Column::values).toList(),
                    all.subList(sides, all.size())));
            failed = false;
        }
    }
}
