package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's test of which rows come no later in an order than a given row. It compares whole keys, a column at a time and only
 * while some rows tie, so it does not matter where they differ.
 */
final class Threshold {
    private final List<KeyPart> parts = new ArrayList<>();
    private final SortBatch strings;
    private final KeyBatch batch;
    private final @Nullable Bitmap restriction;
    private final int[] picks = new int[Segments.BATCH];

    /** For each row of a batch, the sign of its comparison with the threshold so far. */
    private final long[] orders = new long[Segments.BATCH];

    private final @Nullable Screen<?> screen;
    private int row = -1;

    /** All rows pass, until it is moved to one. */
    Threshold(RowOrder order, Operation operation) {
        strings = new SortBatch(Segments.BATCH, operation);
        batch = strings.keys;
        restriction = order.restriction();
        screen = order.areMany(order.count()) ? Screen.of(order.columns().getFirst()) : null;
        for (SortColumn by : order.columns()) {
            if (by.column().type() == ColumnType.BINARY) {
                parts.add(new KeyPart(by, null));
            } else {
                KeyField.signed(by).forEach(numbers -> parts.add(new KeyPart(by, numbers)));
            }
        }
    }

    void moveTo(int thresholdRow) {
        row = thresholdRow;
        parts.forEach(KeyPart::readThreshold);
        if (screen != null) {
            screen.moveTo(row);
        }
    }

    /** Counts rows from {@code first} on that fail at a glance. Those that follow may fail too. */
    int countSkipped(long first, int count) {
        return screen == null ? 0 : screen.countSkipped(first, count, parts.size() == 1 && first > row);
    }

    /** Writes those of a batch of rows that pass as native longs, from index {@code at} on, and returns where they end. */
    int listPassing(int first, int size, MemorySegment out, int at) {
        int count = restriction == null ? size : restriction.read(first, size, batch.present);
        if (count < size) {
            Bitmap.list(batch.present, size, picks);
        }
        batch.select(first, count < size ? picks : null, count);
        if (count == 0 || (row >= 0 && !compare(first, count))) {
            return at;
        }
        out = Segments.asNative(out);
        int[] rows = batch.rows;
        for (int i = 0; i < count; i++) {
            out.setAtIndex(Segments.LONG, at, rows[i]);
            boolean passes = row < 0 || 2 * orders[i] + Integer.signum(rows[i] - row) <= 0;
            at += passes ? 1 : 0;
        }
        return at;
    }

    /** Fills in the orders, and returns whether some row may pass. Of rows with equal keys, the earlier comes first. */
    private boolean compare(int first, int count) {
        Arrays.fill(orders, 0, count, 0);
        parts.getFirst().compare();
        System.arraycopy(batch.values, 0, orders, 0, count);
        for (int part = 1; part < parts.size() && anyTies(count); part++) {
            parts.get(part).compare();
            breakTies(batch.values, count);
        }
        long tiesPass = first <= row ? 1 : 0;
        long any = 0;
        for (int i = 0; i < count; i++) {
            any |= orders[i] - tiesPass;
        }
        return any < 0;
    }

    private boolean anyTies(int count) {
        long decided = 0;
        for (int i = 0; i < count; i++) {
            decided += orders[i] & 1;
        }
        return decided < count;
    }

    private void breakTies(long[] further, int count) {
        for (int i = 0; i < count; i++) {
            orders[i] |= further[i] & ((orders[i] & 1) - 1);
        }
    }

    /** A column of strings, or of numbers, or one half of those. */
    private final class KeyPart {
        private final SortColumn by;
        private final @Nullable KeyField numbers;
        private final PivotString string = new PivotString();
        private long number;
        private boolean isNull;

        KeyPart(SortColumn by, @Nullable KeyField numbers) {
            this.by = by;
            this.numbers = numbers;
        }

        void readThreshold() {
            ColumnData column = by.column();
            isNull = column.isNull(row);
            if (numbers != null) {
                batch.selectFrom(row, 1);
                numbers.readValues(batch);
                number = batch.values[0];
            } else if (!isNull) {
                string.set(column.stringOf(row));
            }
        }

        /** Writes -1, 0 or 1 into the batch's values, as each row that ties so far comes before the threshold, ties with it or comes after. */
        void compare() {
            Bitmap validity = by.column().validity();
            if (validity != null) {
                batch.loadValidity(validity);
            }
            long ofNulls = by.nullsFirst() ? -1 : 1;
            if (isNull) {
                Arrays.fill(batch.values, 0, batch.count, -ofNulls);
            } else if (numbers != null) {
                numbers.readValues(batch);
                compareNumbers(batch.values, batch.count, number);
            } else {
                compareStrings();
            }
            if (validity != null) {
                Bitmap.fillNulls(batch.present, batch.values, batch.count, isNull ? 0 : ofNulls);
            }
        }

        private static void compareNumbers(long[] values, int count, long threshold) {
            for (int i = 0; i < count; i++) {
                values[i] = Bits.compare(values[i], threshold);
            }
        }

        private void compareStrings() {
            strings.locate(by.column());
            long direction = by.descending() ? -1 : 1;
            for (int i = 0; i < batch.count; i++) {
                if (orders[i] == 0) {
                    batch.values[i] = direction
                            * Long.signum(string.compare(strings.sourceOf(i), strings.startOf(i), strings.length(i)));
                }
            }
        }
    }
}
