package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.sort.internal.SortableKeys;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Skips rows whose first column alone puts them after a given row. It reads the column where it lies, as fast as memory delivers. */
final class Screen<D> {
    private final SortColumn by;
    private final SortableKeys<D> keys;
    private final KeyEncoding code;

    // The codes that tie with the row's. They differ only for the two zeros.
    private long leastTie;
    private long greatestTie;

    private boolean isOn;

    private Screen(SortColumn by, SortableKeys<D> keys) {
        this.by = by;
        this.keys = keys;
        code = KeyEncoding.of(by.column().type(), by.unsigned(), by.descending());
    }

    /** Returns null unless the column has plain numbers or ranks, and no nulls that come before them. */
    static @Nullable Screen<?> of(SortColumn by) {
        ColumnData column = by.column();
        if (column.type() == ColumnType.BINARY
                || column.type() == ColumnType.INT128
                || column.isNarrow()
                || !(column.isFlat() || hasIntsForCodes(column))
                || (by.nullsFirst() && column.validity() != null)) {
            return null;
        }
        SortableKeys<?> keys = SortableKeys.inPlace(column.entries().values(), column.width());
        return keys == null ? null : new Screen<>(by, keys);
    }

    private static boolean hasIntsForCodes(ColumnData column) {
        return column.type() == ColumnType.INT && column.codesWithNulls().type() == ColumnType.INT;
    }

    /** NaNs tie whatever their bits, so none can serve. */
    void moveTo(int row) {
        boolean isNull = by.column().isNull(row);
        long raw = isNull ? 0 : by.column().rawValue(row);
        FloatFormat floats = FloatFormat.of(by.column().type());
        boolean isNan = floats != null && (raw & floats.magnitude()) > floats.infinity();
        boolean zerosTie = floats != null && (raw & floats.magnitude()) == 0 && !by.zerosApart();
        long other = zerosTie ? raw ^ keys.least() : raw;
        isOn = !isNan && !isNull;
        leastTie = Math.min(encode(raw), encode(other));
        greatestTie = Math.max(encode(raw), encode(other));
    }

    private long encode(long raw) {
        return keys.width() == Integer.BYTES ? (int) code.encode(raw) : code.encode(raw);
    }

    /** Counts those of some rows that can be skipped, up to the first that cannot. */
    int countSkipped(long first, int count, boolean tiesToo) {
        if (!isOn) {
            return 0;
        }
        if (tiesToo && leastTie == keys.least()) {
            return count;
        }
        long bound = tiesToo ? leastTie - 1 : greatestTie;
        if (!by.column().isFlat()) {
            return countCodesAbove(first, count, bound);
        }
        return keys.encoders().pick(count).countWhileAbove(keys.data(), keys.first() + first, count, code, bound);
    }

    /** A code out of range ends the skip, so that the reader of its row can refuse it. */
    private int countCodesAbove(long first, int count, long bound) {
        MemorySegment codes = by.column().codesWithNulls().values();
        MemorySegment entries = keys.segment();
        int size = by.column().entries().size();
        int flip = (int) code.flip();
        for (int i = 0; i < count; i++) {
            long entry = Segments.read(codes, Integer.BYTES, (first + i) * Integer.BYTES);
            if (entry < 0
                    || entry >= size
                    || ((int) Segments.read(entries, Integer.BYTES, entry * Integer.BYTES) ^ flip) <= bound) {
                return i;
            }
        }
        return count;
    }
}
