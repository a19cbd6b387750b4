package io.lanework.sort.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.RecurringEntries;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.radix.internal.rows.RowBuffer;
import io.lanework.radix.internal.rows.RowStore;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The strings of a column that a {@link SortBuffer} holds as codes. A dictionary is appended once, as soon as it has come with as many rows as
 * it has entries. Any other row becomes an entry of its own. So the entries are at most twice as many as the rows that were offered.
 */
final class BufferedEntries {
    private final RecurringEntries known;
    private final long maxBytes;
    private final KeyBatch reader = new KeyBatch(Segments.BATCH);
    private final int[] codes = new int[Segments.BATCH];
    private RowBuffer entries;
    private boolean sharesEntries;

    /** Where the known dictionary starts among the entries, or -1. */
    private int base = -1;

    /** It has no room until it is {@linkplain #moveTo moved to} a store. */
    BufferedEntries(long maxBytes, Operation operation) {
        this.maxBytes = maxBytes;
        known = new RecurringEntries(operation);
        entries = new RowBuffer(List.of(), operation);
    }

    /** Whether an opened column has a dictionary that is worth keeping. */
    static boolean suits(ColumnData column, long maxBytes) {
        return RecurringEntries.suits(column, maxBytes)
                && column.entries().size() > 0
                && column.entries().nullCount() == 0;
    }

    /** Turns to the column of a caller's batch. */
    void begin(ColumnData column) {
        sharesEntries = suits(column, maxBytes);
        if (sharesEntries && !known.recurIn(column)) {
            base = -1;
        }
        sharesEntries &= known.rows() >= column.entries().size();
    }

    /**
     * Returns the codes of up to a batch of that column's rows, until the next call. The store must be pinned.
     *
     * @param picks the {@code kept} rows that need one, unless all do
     */
    ColumnData codesOf(ColumnData rows, int @Nullable [] picks, int kept) {
        if (sharesEntries) {
            appendDictionary(rows);
        } else {
            appendRows(BatchData.of(List.of(rows)), picks, kept);
        }
        return ColumnData.of(ColumnType.INT, rows.size(), MemorySegment.ofArray(codes))
                .withNullsOf(rows);
    }

    private void appendDictionary(ColumnData rows) {
        if (base < 0) {
            entries.append(BatchData.of(List.of(rows.entries())));
            base = entries.size() - rows.entries().size();
        }
        reader.selectFrom(0, rows.size());
        int[] given = reader.atEntries(rows).rows;
        for (int i = 0, count = rows.size(), shift = base; i < count; i++) {
            codes[i] = given[i] + shift;
        }
    }

    private void appendRows(BatchData rows, int @Nullable [] picks, int kept) {
        int first = entries.size();
        if (picks == null) {
            entries.append(rows);
        } else {
            entries.append(rows, 0, picks, kept);
        }
        for (int i = 0; i < kept; i++) {
            codes[picks == null ? i : picks[i]] = first + i;
        }
    }

    int size() {
        return entries.size();
    }

    long bytes() {
        return (long) entries.size() * Long.BYTES + entries.stringBytes();
    }

    /** Forgets the entries, once no row has them. */
    void clear() {
        entries.clear();
        base = -1;
    }

    /** Starts without entries, as the next run of a store. */
    void moveTo(RowStore store) {
        entries = store.newBuffer(List.of(ColumnType.BINARY));
        base = -1;
    }
}
