package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.kernels.internal.scan.MinMax;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bit field of a row's sort key: an unsigned number of up to 64 bits. A column of numbers orders its rows as its fields do in turn. */
sealed interface KeyField {
    int bits();

    /** Writes the field of each row into the batch's values. */
    void read(KeyBatch batch);

    /** Takes a column of numbers apart. */
    static List<KeyField> of(SortColumn by, boolean narrow, Operation operation) {
        Bitmap validity = by.column().validity();
        List<KeyField> fields = new ArrayList<>();
        if (validity != null) {
            fields.add(new Nullness(validity, by.nullsFirst()));
        }
        for (SignedValues keys : SignedValues.of(by)) {
            MinMax range = narrow ? keys.range(operation) : MinMax.ofWidth(Math.max(1, keys.type.byteSize()));
            fields.add(new Distance(keys, range.min, range.bits(), validity));
        }
        return fields;
    }

    /** One bit that puts nulls first or last. */
    record Nullness(Bitmap validity, boolean nullsFirst) implements KeyField {
        @Override
        public int bits() {
            return 1;
        }

        @Override
        public void read(KeyBatch batch) {
            batch.loadValidity(validity);
            long flip = nullsFirst ? 0 : 1;
            for (int i = 0; i < batch.count; i++) {
                batch.values[i] = batch.presence(i) ^ flip;
            }
        }
    }

    /** How far a key lies above the least, or 0 for a null. */
    record Distance(
            SignedValues keys,
            long least,
            int bits,
            @Nullable Bitmap validity) implements KeyField {
        @Override
        public void read(KeyBatch batch) {
            keys.read(batch, least);
            if (validity != null) {
                batch.loadValidity(validity);
                for (int i = 0; i < batch.count; i++) {
                    batch.values[i] &= -batch.presence(i);
                }
            }
        }
    }

    /** The values of a column, or one half of each, as signed longs that ascend in the order asked for. */
    record SignedValues(MemorySegment values, ColumnType type, boolean unsigned, SortColumn by) {
        static List<SignedValues> of(SortColumn by) {
            MemorySegment values = by.column().values();
            ColumnType type = by.column().type();
            return type == ColumnType.INT128
                    ? List.of(
                            new SignedValues(values.asSlice(Long.BYTES), ColumnType.LONG, by.unsigned(), by),
                            new SignedValues(values, ColumnType.LONG, true, by))
                    : List.of(new SignedValues(values, type, by.unsigned(), by));
        }

        void read(KeyBatch batch, long least) {
            if (by.column().isNarrow()) {
                batch.load(by.column());
            } else {
                batch.load(values, type.byteSize(), by.column().width());
            }
            long[] keys = batch.values;
            int count = batch.count;

            FloatFormat floats = FloatFormat.of(type);
            if (floats != null) {
                floats.toOrdered(keys, count, by.zerosApart());
            }
            long flip = KeyEncoding.of(type, unsigned, by.descending()).flip();
            for (int i = 0; (flip | least) != 0 && i < count; i++) {
                keys[i] = (keys[i] ^ flip) - least;
            }
        }

        /** Values under nulls count too, which can only cost time. */
        MinMax range(Operation operation) {
            int rows = by.column().size();
            return MinMax.of(rows, operation.workers.countFor(rows), MinMax.ANY_SPAN, operation, () -> {
                KeyBatch batch = new KeyBatch(rows);
                return (range, firstRow, count) -> {
                    batch.selectFrom(firstRow, count);
                    read(batch, 0);
                    widen(range, batch.values, count);
                };
            });
        }

        private static void widen(MinMax range, long[] keys, int count) {
            long min = range.min;
            long max = range.max;
            for (int i = 0; i < count; i++) {
                min = Math.min(min, keys[i]);
                max = Math.max(max, keys[i]);
            }
            range.min = min;
            range.max = max;
        }
    }
}
