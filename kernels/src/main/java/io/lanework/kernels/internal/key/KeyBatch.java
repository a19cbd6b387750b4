package io.lanework.kernels.internal.key;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.Dictionary;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.column.Views;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Inlining;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One worker's arrays for turning the key columns of some rows into one long a row. A column is loaded into {@link #values}, changed
 * there, and then packed into {@link #packed} below the columns before it. The loops are so plain that C2 vectorizes them.
 *
 * <p>It reads a column of any encoding, and all other readers of an encoded column go through it.
 */
public final class KeyBatch {
    /** The numbers below the size of a batch. C2 vectorizes a loop that reads these, but not one that uses its own index. */
    private static final int[] IOTA = new int[Segments.BATCH];

    static {
        for (int i = 0; i < IOTA.length; i++) {
            IOTA[i] = i;
        }
    }

    public final int[] rows;
    public final long[] values;
    public final long[] packed;

    /** A bit for each row, which {@link #loadValidity} sets if it is not null. */
    public final long[] present;

    public int count;

    private final int[] ints;
    private boolean consecutive;
    private @Nullable NarrowValues narrow;
    private @Nullable KeyBatch entries;

    public KeyBatch(int maxRows) {
        this(new long[Math.min(maxRows, Segments.BATCH)], new long[Math.min(maxRows, Segments.BATCH)]);
    }

    private KeyBatch(long[] values, long[] packed) {
        this.values = values;
        this.packed = packed;
        rows = new int[values.length];
        ints = new int[values.length];
        present = new long[Math.ceilDiv(values.length, Long.SIZE)];
    }

    /** Tells whether each row id is one above the last. Both steps run on vectors, which one loop that compares neighbours would not. */
    public static boolean areConsecutive(int[] rowIds, int count, int[] scratch) {
        if (rowIds[0] < 0 || rowIds[count - 1] - rowIds[0] != count - 1) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            scratch[i] = rowIds[i] - IOTA[i];
        }
        return Arrays.equals(scratch, 0, count - 1, scratch, 1, count);
    }

    /** Writes the row ids of a batch to the start of native memory. */
    public static void sequence(int firstRow, int count, MemorySegment out) {
        Inlining.standAlone();
        out = Segments.asNative(out);
        Segments.copy(IOTA, 0, out, Segments.INT, 0, count);
        for (int i = 0; i < count; i++) {
            NativeMemory.setInt(out, 4L * i, NativeMemory.getInt(out, 4L * i) + firstRow);
        }
    }

    /** Shifts each packed key left by {@code bits}, and adds so many bits of {@code value - least}, from {@code fromBit} up. */
    public void pack(long least, int fromBit, int bits) {
        Inlining.standAlone();
        long mask = Bitmap.lowBits(bits);
        for (int i = 0; i < count; i++) {
            packed[i] = (packed[i] << bits) | (((values[i] - least) >>> fromBit) & mask);
        }
    }

    /** Takes the rows from {@code first} on. */
    public void selectFrom(int first, int size) {
        select(first, null, size);
    }

    public boolean isConsecutive() {
        return consecutive;
    }

    /** Takes the first {@code size} of the given rows. */
    public void select(int[] rowIds, int size) {
        select(0, rowIds, size);
    }

    /** Takes the rows {@code first + picks[i]}, or consecutive ones without picks. */
    public void select(int first, int @Nullable [] picks, int size) {
        Inlining.standAlone();
        int[] steps = picks == null ? IOTA : picks;
        count = size;
        consecutive = picks == null && size > 0; // there is a first row to start at
        for (int i = 0; i < size; i++) {
            rows[i] = first + steps[i];
        }
    }

    /** Takes the int row ids of a segment, from its element {@code first} on. */
    public void select(MemorySegment rowIds, long first, int size) {
        count = size;
        consecutive = false;
        Segments.copy(rowIds, Segments.INT, first * Integer.BYTES, rows, 0, size);
    }

    /** Takes the rows in the low bits of native words. */
    public void selectIn(MemorySegment words, long first, int size, int rowMask) {
        count = size;
        consecutive = false;
        MemorySegment pinned = Segments.asNative(words);
        for (int i = 0; i < size; i++) {
            rows[i] = (int) NativeMemory.getLong(pinned, 8L * (first + i)) & rowMask;
        }
    }

    /** Reads the {@linkplain ColumnData#rawValue raw value} of each row into {@link #values}; of a 16-byte one, the low half. */
    public void load(ColumnData column) {
        Inlining.standAlone();
        if (!column.isFlat()) {
            atEntries(column).load(column.entries());
            return;
        }
        if (!column.isNarrow()) {
            load(column.values(), Math.min(column.width(), Long.BYTES), column.width());
            return;
        }
        NarrowValues reader = narrow();
        if (consecutive) {
            reader.read(column, rows[0], count);
        } else {
            reader.gather(column, rows, count);
        }
        for (int i = 0; i < count; i++) {
            values[i] = reader.ints[i];
        }
    }

    /** Reads the high half of each 16-byte value into {@link #values}. */
    public void loadHigh(ColumnData column) {
        (column.isFlat() ? this : atEntries(column))
                .gather(column.entries().values(), Long.BYTES, column.width(), Long.BYTES);
    }

    /**
     * Returns a batch whose rows are the checked codes of these rows of a dictionary column. A null gets any entry; if there is none, the batch
     * is empty. It loads into this batch's arrays, and lasts until the next call, which may overwrite {@link #values}.
     */
    public KeyBatch atEntries(ColumnData column) {
        Dictionary dictionary = Objects.requireNonNull(column.dictionaryOrNull());
        entries = entries == null ? new KeyBatch(values, packed) : entries;
        int[] codes = entries.rows;
        if (consecutive && dictionary.codes().type() == ColumnType.INT) {
            Segments.copy(dictionary.codes().values(), Segments.INT, 4L * rows[0], codes, 0, count);
        } else {
            load(dictionary.codes());
            for (int i = 0; i < count; i++) {
                codes[i] = (int) (values[i] | Bits.maskIfNegative(-(values[i] >>> 31))); // what is no int becomes -1
            }
        }
        int last = dictionary.entries().size() - 1;
        int faults = 0;
        for (int i = 0; i < count; i++) {
            faults |= codes[i] | (last - codes[i]);
        }
        for (int i = 0; faults < 0 && i < count; i++) {
            if (codes[i] < 0 || codes[i] > last) {
                codes[i] = column.isNull(rows[i]) ? 0 : dictionary.entryOf(rows[i]);
            }
        }
        entries.count = last < 0 ? 0 : count;
        return entries;
    }

    /** Writes {@link #values} as the raw values of a type of up to 8 bytes, from a row that is a multiple of 8. */
    public void store(ColumnType type, MemorySegment out, long firstRow) {
        Inlining.standAlone();
        if (type.byteSize() >= Integer.BYTES) {
            store(values, out, type.byteSize(), firstRow);
            return;
        }
        NarrowValues writer = narrow();
        for (int i = 0; i < count; i++) {
            writer.ints[i] = (int) values[i];
        }
        writer.write(type, count, out, firstRow);
    }

    private NarrowValues narrow() {
        narrow = narrow == null ? new NarrowValues(rows.length) : narrow;
        return narrow;
    }

    /** Reads into {@link #values} an int, with its sign extended, or a long for each row. Rows lie a stride apart. */
    public void load(MemorySegment column, int width, int stride) {
        load(column, width, stride, 0);
    }

    /**
     * Reads where each string starts into {@link #values}, and where it ends into {@link #packed}, and checks that its bytes exist.
     * A null gets any string. The bounds count in the data of {@link ColumnData#entries}, or are its {@linkplain Views places}.
     */
    public void loadBounds(ColumnData column) {
        if (column.isFlat()) {
            loadOffsets(column);
        } else if (column.encoding() instanceof Views views) {
            loadPlaces(column, views);
        } else if (column.entries().size() > 0) {
            atEntries(column).loadBounds(column.entries());
        } else {
            atEntries(column); // all rows must be null
            Arrays.fill(values, 0);
            Arrays.fill(packed, 0);
        }
    }

    private void loadPlaces(ColumnData column, Views views) {
        MemorySegment all = views.views();
        gather(all, Long.BYTES, Views.BYTES, Long.BYTES);
        System.arraycopy(values, 0, packed, 0, count);
        gather(all, Long.BYTES, Views.BYTES, 0);
        boolean areGood = views.locate(rows, count, values, packed);
        for (int i = 0; !areGood && i < count; i++) {
            if (packed[i] == -1) {
                var _ = column.isNull(rows[i]) ? null : views.stringOf(rows[i]); // throws
                values[i] = packed[i] = 0;
            }
        }
    }

    private void loadOffsets(ColumnData column) {
        Inlining.standAlone();
        int width = column.width();
        if (width == Integer.BYTES && !consecutive) {
            gather(column.values(), Long.BYTES, width, 0); // both offsets at once
            for (int i = 0; i < count; i++) {
                packed[i] = values[i] >> Integer.SIZE;
                values[i] = values[i] << Integer.SIZE >> Integer.SIZE;
            }
        } else {
            load(column.values(), width, width, width);
            System.arraycopy(values, 0, packed, 0, count);
            load(column.values(), width, width, 0);
        }
        long size = column.data().byteSize();
        long faults = 0;
        for (int i = 0; i < count; i++) {
            faults |= values[i] | packed[i] | (size - packed[i]) | -((packed[i] - values[i]) >>> 31);
        }
        for (int i = 0; faults < 0 && i < count; i++) {
            if (column.isNull(rows[i])) {
                values[i] = packed[i] = 0;
            }
            column.checkedLength(rows[i], values[i], packed[i]);
        }
    }

    private void load(MemorySegment column, int width, int stride, long byteOffset) {
        Inlining.standAlone();
        if (!consecutive || width != stride) {
            gather(column, width, stride, byteOffset);
        } else if (width == Long.BYTES) {
            Segments.copy(column, Segments.LONG, byteOffset + (long) rows[0] * width, values, 0, count);
        } else {
            Segments.copy(column, Segments.INT, byteOffset + (long) rows[0] * width, ints, 0, count);
            for (int i = 0; i < count; i++) {
                values[i] = ints[i];
            }
        }
    }

    private void gather(MemorySegment column, int width, long stride, long byteOffset) {
        Inlining.standAlone();
        if (!column.isNative()) {
            for (int i = 0; i < count; i++) {
                values[i] = Segments.read(column, width, byteOffset + rows[i] * stride);
            }
            return;
        }
        MemorySegment memory = Segments.asNative(column);
        for (int i = 0; i < count; i++) {
            long at = byteOffset + rows[i] * stride;
            values[i] = width == Long.BYTES ? NativeMemory.getLong(memory, at) : NativeMemory.getInt(memory, at);
        }
    }

    /** Writes {@link #values} or {@link #packed} as ints or longs, from element {@code first} on. */
    public void store(long[] longs, MemorySegment out, int width, long first) {
        Inlining.standAlone();
        if (width == Long.BYTES) {
            Segments.copy(longs, 0, out, Segments.LONG, first * width, count);
        } else {
            for (int i = 0; i < count; i++) {
                ints[i] = (int) longs[i];
            }
            Segments.copy(ints, 0, out, Segments.INT, first * width, count);
        }
    }

    /** Reads the rows' bits, for {@link #presence}. Without a bitmap, all are set. */
    public void loadValidity(@Nullable Bitmap validity) {
        Inlining.standAlone();
        if (validity == null) {
            Arrays.fill(present, -1);
            return;
        }
        if (consecutive) {
            validity.read(rows[0], count, present);
            return;
        }
        for (int i = 0; i < count; i++) {
            long before = i % Long.SIZE == 0 ? 0 : present[i >>> 6];
            present[i >>> 6] = before | ((validity.get(rows[i]) ? 1L : 0) << i);
        }
    }

    /** Is 1 if the row at {@code index} has a value, and 0 if it is null. */
    public long presence(int index) {
        return (present[index >>> 6] >>> index) & 1;
    }
}
