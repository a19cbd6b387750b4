package io.lanework.hash.internal.table;

import static io.lanework.kernels.internal.Segments.INT;
import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.hash.internal.input.StringRows;
import io.lanework.hash.internal.input.ValueRewrite;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Prefetch;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.ColumnStore;
import io.lanework.kernels.internal.scan.StringKernel;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Appends the rows of a caller's key column to a {@link ColumnStore}, and compares them with those that are there. */
abstract sealed class KeyColumnMatcher {
    final ColumnData column;
    final ColumnStore stored;

    /** The rows of the batch being compared that are not null. */
    private final long[] present = new long[Segments.BATCH / Long.SIZE];

    private KeyColumnMatcher(ColumnData column, ColumnStore stored) {
        this.column = column;
        this.stored = stored;
        Arrays.fill(present, -1);
    }

    static KeyColumnMatcher of(ColumnData column, ColumnStore stored, Operation operation) {
        return column.type() == ColumnType.BINARY
                ? new OfStrings(column, stored, operation)
                : new OfWords(column, stored, operation);
    }

    /** Stores the {@code added} rows {@code fromRow + picks[i]}, which ascend, as the keys from {@code size} on. */
    final void append(int fromRow, int[] picks, int added, int size) {
        appendValues(fromRow, picks, added, size);
        stored.pickNulls(column.validity(), fromRow, picks, added, size);
    }

    abstract void appendValues(int fromRow, int[] picks, int added, int size);

    /** Writes -1 in place of each id whose stored value differs from its row's. */
    final void confirm(int fromRow, int count, boolean mayHaveNulls, int[] ids) {
        Bitmap validity = column.validity();
        if ((validity != null && validity.read(fromRow, count, present) < count) || mayHaveNulls) {
            Bitmap storedValidity = stored.validity();
            for (int i = 0; i < count; i++) {
                if (ids[i] >= 0 && storedValidity.get(ids[i]) != isPresent(i)) {
                    ids[i] = -1;
                }
            }
        }
        confirmValues(fromRow, count, ids);
    }

    abstract void confirmValues(int fromRow, int count, int[] ids);

    final boolean isPresent(int i) {
        return ((present[i >>> 6] >>> i) & 1) != 0;
    }

    private static final class OfWords extends KeyColumnMatcher {
        private final FixedWidthRows words;

        OfWords(ColumnData column, ColumnStore stored, Operation operation) {
            super(column, stored);
            words = new FixedWidthRows(column, ValueRewrite.canonical(column.type()), operation);
        }

        @Override
        void appendValues(int fromRow, int[] picks, int added, int size) {
            stored.pickValues(words.memory(), words.read(fromRow, picks[added - 1] + 1), picks, added, size);
        }

        @Override
        void confirmValues(int fromRow, int count, int[] ids) {
            long first = words.read(fromRow, count);
            MemorySegment rows = Segments.asNative(words.memory());
            MemorySegment keys = Segments.asNative(stored.values());
            long width = words.width();
            for (int i = 0; width == Integer.BYTES && i < count; i++) {
                if (ids[i] >= 0 && keys.get(INT, ids[i] * 4L) != rows.get(INT, (first + i) * 4) && isPresent(i)) {
                    ids[i] = -1;
                }
            }
            for (int part = 0; part + Long.BYTES <= width; part += Long.BYTES) {
                for (int i = 0; i < count; i++) {
                    if (ids[i] >= 0
                            && keys.get(LONG, ids[i] * width + part) != rows.get(LONG, (first + i) * width + part)
                            && isPresent(i)) {
                        ids[i] = -1;
                    }
                }
            }
        }
    }

    private static final class OfStrings extends KeyColumnMatcher {
        private final StringRows strings;

        // The pairs of strings that are compared, and the row of each.
        private final int[] compared;
        private final long[] rowStarts;
        private final long[] rowEnds;
        private final long[] keyStarts;
        private final long[] keyEnds;

        OfStrings(ColumnData column, ColumnStore stored, Operation operation) {
            super(column, stored);
            strings = new StringRows(column, operation);
            compared = new int[Segments.batch(0, column.size())];
            rowStarts = new long[compared.length];
            rowEnds = new long[compared.length];
            keyStarts = new long[compared.length];
            keyEnds = new long[compared.length];
        }

        @Override
        void appendValues(int fromRow, int[] picks, int added, int size) {
            stored.pickStrings(column, fromRow, picks, added, size);
        }

        @Override
        void confirmValues(int fromRow, int count, int[] ids) {
            strings.load(fromRow, count);
            while (strings.next()) {
                confirmRun(ids);
            }
        }

        private void confirmRun(int[] ids) {
            MemorySegment keyOffsets = Segments.asNative(stored.values());
            long[] offsets = strings.offsets();
            long base = strings.base();
            int count = 0;
            for (int i = strings.from(), to = strings.to(); i < to; i++) {
                if (ids[i] >= 0 && isPresent(i)) {
                    rowStarts[count] = base + offsets[i];
                    rowEnds[count] = base + offsets[i + 1];
                    keyStarts[count] = keyOffsets.getAtIndex(LONG, ids[i]);
                    keyEnds[count] = keyOffsets.getAtIndex(LONG, ids[i] + 1L);
                    compared[count++] = i;
                }
            }
            Prefetch.strings(stored.data(), keyStarts, keyEnds, count);
            StringKernel.DISPATCH
                    .pick(count)
                    .compare(strings.data(), rowStarts, rowEnds, stored.data(), keyStarts, keyEnds, count);
            for (int pair = 0; pair < count; pair++) {
                if (rowStarts[pair] != 0) {
                    ids[compared[pair]] = -1;
                }
            }
        }
    }
}
