package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A bit field of a row's sort key: how far a number lies above {@code least}, which takes so many bits. A column of numbers
 * orders its rows as its fields do in turn.
 */
record KeyField(SortColumn by, Part part, long least, int bits) {
    /** What a field tells of a value. Only 16-byte values have a high half. */
    enum Part {
        NULLNESS,
        HIGH,
        LOW
    }

    /** Takes a column of numbers apart, into fields with room for any value. */
    static List<KeyField> whole(SortColumn by) {
        List<KeyField> fields = new ArrayList<>();
        if (by.column().validity() != null) {
            fields.add(new KeyField(by, Part.NULLNESS, 0, 1));
        }
        signed(by).forEach(field -> fields.add(field.within(MinMax.ofWidth(field.bits / Byte.SIZE))));
        return fields;
    }

    /** Reads the column once, to learn how few bits this field needs. Of a dictionary, the entries may be fewer than the rows. */
    KeyField narrowed(Operation operation) {
        ColumnData entries = by.column().entries();
        SortColumn scanned = entries.size() < by.column().size() ? by.on(entries) : by;
        return part == Part.NULLNESS ? this : within(new KeyField(scanned, part, 0, bits).range(operation));
    }

    private KeyField within(MinMax range) {
        return new KeyField(by, part, range.min, range.bits());
    }

    /** The fields of the values alone, as signed numbers. */
    private static List<KeyField> signed(SortColumn by) {
        KeyField low =
                new KeyField(by, Part.LOW, 0, Byte.SIZE * Math.clamp(by.column().width(), 1, Long.BYTES));
        return by.column().type() == ColumnType.INT128
                ? List.of(new KeyField(by, Part.HIGH, 0, Long.SIZE), low)
                : List.of(low);
    }

    /** Writes the field of each row into the batch's values. All nulls get the same. */
    void read(KeyBatch batch) {
        if (part == Part.NULLNESS) {
            Arrays.fill(batch.values, 0, batch.count, by.nullsFirst() ? 1 : 0);
        } else {
            readValues(batch);
        }
        if (by.column().validity() != null) {
            batch.loadValidity(by.column().validity());
            Bitmap.fillNulls(
                    batch.present, batch.values, batch.count, part == Part.NULLNESS && !by.nullsFirst() ? 1 : 0);
        }
    }

    /** As {@link #read}, but a null gets any number. */
    void readValues(KeyBatch batch) {
        ColumnData column = by.column();
        if (part == Part.HIGH) {
            batch.loadHigh(column);
        } else {
            batch.load(column);
        }
        long[] keys = batch.values;
        int count = batch.count;
        FloatFormat floats = FloatFormat.of(column.type());
        if (floats != null) {
            floats.toOrdered(keys, count, by.zerosApart());
        }
        boolean isHalf = column.type() == ColumnType.INT128;
        boolean unsigned = by.unsigned() || (isHalf && part == Part.LOW);
        long flip = KeyEncoding.of(isHalf ? ColumnType.LONG : column.type(), unsigned, by.descending())
                .flip();
        for (int i = 0; (flip | least) != 0 && i < count; i++) {
            keys[i] = (keys[i] ^ flip) - least;
        }
    }

    /** Values under nulls count too, which can only cost time. */
    private MinMax range(Operation operation) {
        int rows = by.column().size();
        return MinMax.of(rows, operation.workers.countFor(rows), MinMax.ANY_SPAN, operation, () -> {
            KeyBatch batch = new KeyBatch(rows);
            return (range, firstRow, count) -> {
                batch.selectFrom(firstRow, count);
                readValues(batch);
                range.widen(batch.values, count);
            };
        });
    }
}
