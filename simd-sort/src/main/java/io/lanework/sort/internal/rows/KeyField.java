package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.scan.KeyEncoding;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An unsigned number for each row, of up to 64 bits. A column of numbers orders its rows as its fields do in turn. */
sealed interface KeyField {
    int bits();

    /** Writes the field of each row into the batch's values. */
    void read(SortBatch batch);

    /** Takes a column of numbers apart. It is read once, to learn how few bits its values need. */
    static List<KeyField> of(SortColumn criterion, int workers, Operation operation) {
        MemorySegment values = criterion.column().values();
        ColumnType type = criterion.column().type();
        Bitmap validity = criterion.column().validity();
        List<KeyField> fields = new ArrayList<>();
        if (validity != null) {
            fields.add(new Nullness(validity, criterion.nullsFirst()));
        }
        List<SignedValues> parts = type == ColumnType.INT128
                ? List.of(
                        new SignedValues(values.asSlice(Long.BYTES), ColumnType.LONG, criterion.unsigned(), criterion),
                        new SignedValues(values, ColumnType.LONG, true, criterion))
                : List.of(new SignedValues(values, type, criterion.unsigned(), criterion));
        for (SignedValues keys : parts) {
            MinMax range = keys.range(workers, operation);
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
        public void read(SortBatch batch) {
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
        public void read(SortBatch batch) {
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
    record SignedValues(MemorySegment values, ColumnType type, boolean unsigned, SortColumn criterion) {
        void read(SortBatch batch, long least) {
            batch.load(values, type.byteSize(), criterion.column().width());
            long[] keys = batch.values;
            int count = batch.count;
            KeyEncoding code = KeyEncoding.of(type, unsigned, criterion.descending());
            if (code.magnitude() != 0) {
                long infinity = code.magnitude() - code.bias();
                long negativeZero = criterion.zerosApart() ? -1 : 0;
                for (int i = 0; i < count; i++) {
                    long sign = keys[i] >> 63;
                    long magnitude = Math.min(keys[i] & code.magnitude(), infinity + 1); // all NaNs are one
                    sign &= magnitude - infinity - 1 >> 63; // and that is positive
                    keys[i] = (magnitude ^ sign) - (sign & ~negativeZero);
                }
            }
            long flip = code.flip();
            for (int i = 0; (flip | least) != 0 && i < count; i++) {
                keys[i] = (keys[i] ^ flip) - least;
            }
        }

        /** Values under nulls count too, which can only cost time. */
        MinMax range(int workers, Operation operation) {
            MinMax all = new MinMax();
            int rows = criterion.column().size();
            operation.forEachChunk(rows, workers, (part, from, to) -> {
                SortBatch batch = new SortBatch(rows);
                MinMax range = new MinMax();
                operation.forEachBatch(from, to, (first, count) -> {
                    batch.selectFrom((int) first, count);
                    read(batch, 0);
                    widen(range, batch.values, count);
                });
                all.include(range);
            });
            return all;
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
