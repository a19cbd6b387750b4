package io.lanework.hash.internal.table;

import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.hash.internal.input.StringRows;
import io.lanework.hash.internal.input.ValueRewrite;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnStore;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.scan.StringKernel;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Compares the rows of a caller's key column with those in a {@link ColumnStore}. */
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

    static KeyColumnMatcher of(ColumnData column, ColumnStore stored, LookupScratch scratch, Operation operation) {
        return column.type() == ColumnType.BINARY
                ? new OfStrings(column, stored, scratch, operation)
                : column.isNarrow()
                        ? new OfNarrowValues(column, stored, scratch.batch())
                        : new OfWords(column, stored, operation);
    }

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

    private static final class OfNarrowValues extends KeyColumnMatcher {
        private final KeyBatch batch;

        OfNarrowValues(ColumnData column, ColumnStore stored, KeyBatch batch) {
            super(column, stored);
            this.batch = batch;
        }

        @Override
        void confirmValues(int fromRow, int count, int[] ids) {
            batch.selectFrom(fromRow, count);
            batch.load(column);
            ColumnData keys = column.withValues(stored.values());
            Bitmap booleans = new Bitmap(stored.values(), 0);
            for (int i = 0; i < count; i++) {
                if (ids[i] >= 0
                        && isPresent(i)
                        && batch.values[i]
                                != (column.type() == ColumnType.BOOLEAN
                                        ? (booleans.get(ids[i]) ? 1 : 0)
                                        : keys.rawValue(ids[i]))) {
                    ids[i] = -1;
                }
            }
        }
    }

    private static final class OfWords extends KeyColumnMatcher {
        private final FixedWidthRows words;

        OfWords(ColumnData column, ColumnStore stored, Operation operation) {
            super(column, stored);
            words = new FixedWidthRows(column, ValueRewrite.canonical(column.type()), operation);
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

        OfStrings(ColumnData column, ColumnStore stored, LookupScratch scratch, Operation operation) {
            super(column, stored);
            strings = new StringRows(column, operation);
            compared = scratch.newRows;
            rowStarts = scratch.longs(0);
            rowEnds = scratch.longs(1);
            keyStarts = scratch.longs(2);
            keyEnds = scratch.longs(3);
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
