package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Views;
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
public final class Threshold {
    private final List<KeyPart> parts = new ArrayList<>();
    private final SortBatch strings;
    private final KeyBatch batch;
    private final @Nullable Bitmap restriction;
    private final int[] picks = new int[Segments.BATCH];

    /** For each row of a batch, the sign of its comparison with the threshold so far. */
    private final long[] orders = new long[Segments.BATCH];

    private final @Nullable Screen<?> screen;
    private List<SortColumn> columns;
    private int row = -1;

    /** All rows pass, until it is moved to one. */
    public Threshold(RowOrder order, Operation operation) {
        columns = order.columns();
        strings = new SortBatch(Segments.BATCH, operation);
        batch = strings.keys;
        restriction = order.restriction();
        screen = order.areMany(order.count()) ? Screen.of(order.columns().getFirst()) : null;
        for (int key = 0; key < columns.size(); key++) {
            if (columns.get(key).column().type() == ColumnType.INT128) {
                parts.add(new KeyPart(key, KeyField.Part.HIGH));
            }
            parts.add(new KeyPart(key, KeyField.Part.LOW));
        }
    }

    void moveTo(int thresholdRow) {
        row = thresholdRow;
        parts.forEach(KeyPart::readThreshold);
        if (screen != null) {
            screen.moveTo(row);
        }
    }

    /** Moves to a row of other columns of the same types, which need not last. From then on it serves only for {@link #keepEarlier}. */
    public void moveTo(List<SortColumn> others, int thresholdRow) {
        columns = others;
        moveTo(thresholdRow);
    }

    /** Clears the bit of each row in a batch of other columns that does not come before the threshold, and returns how many are left. */
    public int keepEarlier(List<SortColumn> others, int first, int count, long[] bits) {
        columns = others;
        batch.selectFrom(first, count);
        compare(count);
        int kept = 0;
        for (int done = 0; done < count; done += Long.SIZE) {
            long earlier = 0;
            for (int i = done, end = Math.min(count, done + Long.SIZE); i < end; i++) {
                earlier |= (orders[i] >>> 63) << i;
            }
            bits[done / Long.SIZE] &= earlier;
            kept += Long.bitCount(bits[done / Long.SIZE]);
        }
        return kept;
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
        if (count == 0 || (row >= 0 && !mayPass(first, count))) {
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

    /** Fills in the orders. */
    private void compare(int count) {
        Arrays.fill(orders, 0, count, 0);
        parts.getFirst().compare();
        System.arraycopy(batch.values, 0, orders, 0, count);
        for (int part = 1; part < parts.size() && anyTies(count); part++) {
            parts.get(part).compare();
            breakTies(batch.values, count);
        }
    }

    /** Compares the batch, and returns whether some row may pass. Of rows with equal keys, the earlier comes first. */
    private boolean mayPass(int first, int count) {
        compare(count);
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
        private final int key;
        private final KeyField.Part part;
        private final PivotString string = new PivotString();
        private long number;
        private boolean isNull;

        KeyPart(int key, KeyField.Part part) {
            this.key = key;
            this.part = part;
        }

        void readThreshold() {
            SortColumn by = columns.get(key);
            ColumnData column = by.column();
            isNull = column.isNull(row);
            if (by.column().type() != ColumnType.BINARY) {
                batch.selectFrom(row, 1);
                new KeyField(by, part, 0, Long.SIZE).readValues(batch);
                number = batch.values[0];
            } else if (!isNull) {
                string.set(column.stringOf(row));
            }
        }

        /** Writes -1, 0 or 1 into the batch's values, as each row that ties so far comes before the threshold, ties with it or comes after. */
        void compare() {
            SortColumn by = columns.get(key);
            Bitmap validity = by.column().validity();
            if (validity != null) {
                batch.loadValidity(validity);
            }
            long ofNulls = by.nullsFirst() ? -1 : 1;
            if (isNull) {
                Arrays.fill(batch.values, 0, batch.count, -ofNulls);
            } else if (by.column().type() != ColumnType.BINARY) {
                new KeyField(by, part, 0, Long.SIZE).readValues(batch);
                compareNumbers(batch.values, batch.count, number);
            } else if (!(by.column().encoding() instanceof Views views && compareViews(by, views))) {
                compareStrings(by);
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

        /** A view has its string's first four bytes. Returns false if those leave so many rows undecided that all should be located. */
        private boolean compareViews(SortColumn by, Views views) {
            batch.load(views.views(), Long.BYTES, Views.BYTES);
            long[] values = batch.values;
            long leading = Long.reverseBytes(string.firstWord()) >>> Integer.SIZE;
            long direction = by.descending() ? -1 : 1;
            int undecided = 0;
            for (int i = 0, count = batch.count; i < count; i++) {
                long prefix = (values[i] >>> Integer.SIZE) & ByteRows.mask(Math.min((int) values[i], Integer.BYTES));
                values[i] = direction * Long.signum((Long.reverseBytes(prefix) >>> Integer.SIZE) - leading);
                undecided += (int) ~values[i] & 1;
            }
            if (undecided > batch.count / 16) {
                return false;
            }
            for (int i = 0; undecided > 0 && i < batch.count; i++) {
                if (values[i] == 0 && !by.column().isNull(batch.rows[i])) {
                    MemorySegment bytes = views.stringOf(batch.rows[i]);
                    values[i] = direction * Long.signum(string.compare(bytes, 0, (int) bytes.byteSize()));
                }
            }
            return true;
        }

        /** The first words mostly decide. */
        private void compareStrings(SortColumn by) {
            strings.locate(by.column());
            long direction = by.descending() ? -1 : 1;
            long leading = Long.reverseBytes(string.firstWord()) ^ Long.MIN_VALUE;
            for (int i = 0, count = batch.count; i < count; i++) {
                long order = Bits.compare(Long.reverseBytes(strings.paddedWord(i, 0)) ^ Long.MIN_VALUE, leading);
                if (order == 0 && orders[i] == 0) {
                    order = Long.signum(string.compare(strings.sourceOf(i), strings.startOf(i), strings.length(i)));
                }
                batch.values[i] = direction * order;
            }
        }
    }
}
