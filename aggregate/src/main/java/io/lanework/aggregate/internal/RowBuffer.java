package io.lanework.aggregate.internal;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A growing native copy of some rows of several columns. */
final class RowBuffer {
    private final List<ColumnStore> stores = new ArrayList<>();
    private final boolean[] mayHaveNulls;
    private int size;

    RowBuffer(List<ColumnData> like, Operation owner) {
        like.forEach(column -> stores.add(new ColumnStore(column.type(), owner)));
        mayHaveNulls = new boolean[stores.size()];
    }

    /** Appends the selected rows of a batch, which are at least one. Further columns are ignored. */
    void append(List<ColumnData> columns, BatchSelection rows) {
        for (int i = 0; i < stores.size(); i++) {
            ColumnData column = columns.get(i);
            if (rows.isWhole()) {
                stores.get(i).write(column.slice(rows.first, rows.count), size);
            } else {
                stores.get(i).reserve(size, size + rows.count);
                stores.get(i).pick(column, rows.first, rows.picks, rows.count, size);
            }
            mayHaveNulls[i] |= column.validity() != null;
        }
        size += rows.count;
    }

    int size() {
        return size;
    }

    List<ColumnData> columns() {
        List<ColumnData> columns = new ArrayList<>(stores.size());
        for (int i = 0; i < stores.size(); i++) {
            columns.add(stores.get(i).view(size, mayHaveNulls[i]));
        }
        return columns;
    }

    long stringBytes() {
        long bytes = 0;
        for (ColumnStore store : stores) {
            bytes += store.stringBytes(size);
        }
        return bytes;
    }

    void clear() {
        size = 0;
        Arrays.fill(mayHaveNulls, false);
    }
}
