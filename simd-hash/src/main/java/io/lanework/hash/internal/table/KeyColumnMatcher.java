package io.lanework.hash.internal.table;

import static io.lanework.kernels.internal.Segments.INT;
import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.hash.internal.input.FixedWidthRows;
import io.lanework.hash.internal.input.StringRows;
import io.lanework.hash.internal.input.ValueRewrite;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.ColumnData;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** One worker's view of a caller's column beside the {@link StoredColumn} that it is added to and compared with. */
abstract sealed class KeyColumnMatcher {
    final ColumnData column;
    final StoredColumn stored;

    /** The rows of the batch being compared that are not null. */
    private final long[] present = new long[Segments.BATCH / Long.SIZE];

    private KeyColumnMatcher(ColumnData column, StoredColumn stored) {
        this.column = column;
        this.stored = stored;
        Arrays.fill(present, -1);
    }

    static KeyColumnMatcher of(ColumnData column, StoredColumn stored, Operation operation) {
        return column.type() == ColumnType.BINARY
                ? new OfStrings(column, stored, operation)
                : new OfWords(column, stored, operation);
    }

    /** Stores the {@code added} rows {@code fromRow + picks[i]}, which ascend, as the keys from {@code size} on. */
    final void append(int fromRow, int[] picks, int added, int size) {
        appendValues(fromRow, picks, added, size);
        stored.appendNulls(column, fromRow, picks, added, size);
    }

    abstract void appendValues(int fromRow, int[] picks, int added, int size);

    /** Writes -1 in place of each id whose stored value differs from its row's. */
    final void confirm(int fromRow, int count, int[] ids) {
        Bitmap validity = column.validity();
        if ((validity != null && validity.read(fromRow, count, present) < count) || stored.mayHaveNulls()) {
            for (int i = 0; i < count; i++) {
                if (ids[i] >= 0 && stored.isNull(ids[i]) == isPresent(i)) {
                    ids[i] = -1;
                }
            }
        }
        confirmValues(fromRow, count, ids);
    }

    abstract void confirmValues(int fromRow, int count, int[] ids);

    final boolean isPresent(int i) {
        return (present[i >>> 6] >>> i & 1) != 0;
    }

    private static final class OfWords extends KeyColumnMatcher {
        private final FixedWidthRows words;

        OfWords(ColumnData column, StoredColumn stored, Operation operation) {
            super(column, stored);
            words = new FixedWidthRows(column, ValueRewrite.canonical(column.type()), operation);
        }

        @Override
        void appendValues(int fromRow, int[] picks, int added, int size) {
            stored.appendWords(words, words.read(fromRow, picks[added - 1] + 1), picks, added, size);
        }

        @Override
        void confirmValues(int fromRow, int count, int[] ids) {
            long first = words.read(fromRow, count);
            if (words.width() == Integer.BYTES) {
                confirmInts(first, count, ids);
            } else {
                for (int part = 0; part < words.width(); part += Long.BYTES) {
                    confirmLongs(first, count, part, ids);
                }
            }
        }

        private void confirmInts(long first, int count, int[] ids) {
            MemorySegment rows = Segments.asNative(words.memory());
            MemorySegment keys = Segments.asNative(stored.values());
            for (int i = 0; i < count; i++) {
                if (ids[i] >= 0 && keys.get(INT, ids[i] * 4L) != rows.get(INT, (first + i) * 4) && isPresent(i)) {
                    ids[i] = -1;
                }
            }
        }

        private void confirmLongs(long first, int count, int part, int[] ids) {
            MemorySegment rows = Segments.asNative(words.memory());
            MemorySegment keys = Segments.asNative(stored.values());
            long width = words.width();
            for (int i = 0; i < count; i++) {
                if (ids[i] >= 0
                        && keys.get(LONG, ids[i] * width + part) != rows.get(LONG, (first + i) * width + part)
                        && isPresent(i)) {
                    ids[i] = -1;
                }
            }
        }
    }

    private static final class OfStrings extends KeyColumnMatcher {
        private final StringRows strings;

        OfStrings(ColumnData column, StoredColumn stored, Operation operation) {
            super(column, stored);
            strings = new StringRows(column, operation);
        }

        @Override
        void appendValues(int fromRow, int[] picks, int added, int size) {
            stored.appendStrings(column, fromRow, picks, added, size);
        }

        @Override
        void confirmValues(int fromRow, int count, int[] ids) {
            strings.load(fromRow, count);
            while (strings.next()) {
                confirmRun(ids);
            }
        }

        private void confirmRun(int[] ids) {
            MemorySegment rows = Segments.asNative(strings.data());
            MemorySegment keyOffsets = Segments.asNative(stored.values());
            MemorySegment keys = Segments.asNative(stored.data());
            long[] offsets = strings.offsets();
            long base = strings.base();
            for (int i = strings.from(), to = strings.to(); i < to; i++) {
                if (ids[i] >= 0 && isPresent(i)) {
                    long key = keyOffsets.get(LONG, ids[i] * 8L);
                    int length = (int) (offsets[i + 1] - offsets[i]);
                    if (keyOffsets.get(LONG, ids[i] * 8L + 8) - key != length
                            || differ(rows, base + offsets[i], keys, key, length)) {
                        ids[i] = -1;
                    }
                }
            }
        }

        private static boolean differ(MemorySegment rows, long row, MemorySegment keys, long key, int length) {
            rows = Segments.asNative(rows);
            keys = Segments.asNative(keys);
            int head = Math.min(length, ByteRows.READABLE);
            long bits = (rows.get(LONG, row) ^ keys.get(LONG, key)) & ByteRows.mask(head)
                    | (rows.get(LONG, row + 8) ^ keys.get(LONG, key + 8)) & ByteRows.mask(head - 8);
            for (int end = length; end > ByteRows.READABLE; end -= Long.BYTES) { // the rest, from its end
                bits |= rows.get(LONG, row + end - 8) ^ keys.get(LONG, key + end - 8);
            }
            return bits != 0;
        }
    }
}
