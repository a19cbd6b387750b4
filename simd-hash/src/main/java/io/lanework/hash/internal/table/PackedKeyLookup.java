package io.lanework.hash.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.FloatFormat;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The lookup for keys that a {@link KeyPacking} puts into one word, so that none needs confirming. The code of a number has its
 * sign in the lowest bit. That of a string is its bytes, below a bit that marks their end.
 */
final class PackedKeyLookup implements KeyLookup {
    /** The code of a value that no field has room for. */
    private static final long TOO_WIDE = -1;

    private final KeyColumns key;
    private final KeyPacking packing;
    private final KeyIndex index;
    private final KeyIndex.IndexHandle table;
    private final KeyBatch batch;

    private final MemorySegment words;

    /** For each row, not 0 if its key does not fit. */
    private final long[] excess;

    // What each column of the batch needs.
    private final int[] codeBits;
    private final boolean[] hasNulls;

    PackedKeyLookup(KeyColumns key, KeyPacking packing, KeyIndex index, LookupScratch scratch, Operation operation) {
        this.key = key;
        this.packing = packing;
        this.index = index;
        table = scratch.index;
        batch = scratch.batch();
        excess = scratch.longs(0);
        words = operation.memory.allocate((long) Segments.batch(0, key.size()) * Long.BYTES);
        codeBits = new int[packing.bits.length];
        hasNulls = new boolean[codeBits.length];
    }

    @Override
    public int number(int fromRow, int count, int next, int[] ids) {
        if (!pack(fromRow, count)) {
            index.repack(packing.widened(codeBits, hasNulls));
            return OUTGROWN;
        }
        for (int column = 0; column < codeBits.length; column++) {
            packing.noteStored(column, codeBits[column]);
        }
        return table.number(words, 0, count, next, ids);
    }

    /** All stored keys fit, so one that does not is absent. */
    @Override
    public void find(int fromRow, int count, int[] ids) {
        boolean allFit = pack(fromRow, count);
        table.find(words, 0, count, ids);
        for (int i = 0; !allFit && i < count; i++) {
            ids[i] = excess[i] == 0 ? ids[i] : -1;
        }
    }

    /** Writes the words, and returns whether all keys fit. */
    private boolean pack(int fromRow, int count) {
        Arrays.fill(batch.packed, 0, count, 0);
        boolean allFit = true;
        for (int column = 0; column < codeBits.length; column++) {
            batch.selectFrom(fromRow, count);
            readCodes(column, fromRow, count);
            Bitmap validity = key.column(column).validity();
            hasNulls[column] = validity != null && validity.read(fromRow, count, batch.present) < count;
            if (hasNulls[column]) {
                Bitmap.fillNulls(batch.present, batch.values, count, 0);
            }
            codeBits[column] = Bitmap.bitsFor(union(batch.values, count));
            if (codeBits[column] > packing.bits[column] || (hasNulls[column] && !packing.nullable[column])) {
                noteExcess(column, count, allFit);
                allFit = false;
            }
            batch.pack(0, 0, packing.bits[column]);
            if (packing.nullable[column]) {
                Arrays.fill(batch.values, 0, count, 1);
                Bitmap.fillNulls(batch.present, batch.values, hasNulls[column] ? count : 0, 0);
                batch.pack(0, 0, 1);
            }
        }
        batch.store(batch.packed, words, Long.BYTES, 0);
        return allFit;
    }

    private static long union(long[] codes, int count) {
        long all = 0;
        for (int i = 0; i < count; i++) {
            all |= codes[i];
        }
        return all;
    }

    private void noteExcess(int column, int count, boolean isFirst) {
        for (int i = 0; i < count; i++) {
            excess[i] = (isFirst ? 0 : excess[i]) | (batch.values[i] >>> packing.bits[column]);
        }
        Bitmap.fillNulls(batch.present, excess, hasNulls[column] && !packing.nullable[column] ? count : 0, 1);
    }

    private void readCodes(int index, int fromRow, int count) {
        ColumnData column = key.column(index);
        long[] codes = batch.values;
        if (column.type() == ColumnType.BINARY) {
            batch.load(column.values(), column.width(), column.width());
            if (areSingleBytes(column, fromRow, count, codes)) {
                encodeSingleBytes(column, count);
            } else {
                encodeStrings(column, fromRow, count, codes);
            }
            return;
        }
        batch.load(column);
        FloatFormat floats = FloatFormat.of(column.type());
        if (floats != null) {
            floats.toOrdered(codes, count, false);
        }
        for (int i = 0; i < count; i++) {
            codes[i] = (codes[i] << 1) ^ Bits.maskIfNegative(codes[i]);
        }
        for (int i = 0; column.type() == ColumnType.INT128 && i < count; i++) {
            long high = Segments.read(column.values(), Long.BYTES, 16L * (fromRow + i) + Long.BYTES);
            codes[i] = high == -(codes[i] & 1) ? codes[i] : TOO_WIDE;
        }
    }

    /** Flags such as "Y" and "N" lie side by side, and are read as a column of bytes. */
    private boolean areSingleBytes(ColumnData column, int fromRow, int count, long[] starts) {
        long first = starts[0];
        if (first < 0 || first > column.data().byteSize() - count || column.start(fromRow + count) != first + count) {
            return false;
        }
        long differences = 0;
        for (int i = 0; i < count; i++) {
            differences |= (starts[i] - first) ^ (batch.rows[i] - fromRow);
        }
        return differences == 0;
    }

    private void encodeSingleBytes(ColumnData column, int count) {
        batch.selectFrom(0, count);
        batch.load(ColumnData.of(ColumnType.BYTE, count, column.data().asSlice(batch.values[0])));
        long[] codes = batch.values;
        for (int i = 0; i < count; i++) {
            codes[i] = (codes[i] & 0xFF) | (1 << Byte.SIZE);
        }
    }

    /** Replaces the start of each string by its code. */
    private static void encodeStrings(ColumnData column, int fromRow, int count, long[] codes) {
        MemorySegment data = column.data();
        long lastWord = data.byteSize() - Long.BYTES;
        for (int i = 0; i < count - 1; i++) {
            long start = codes[i];
            long length = codes[i + 1] - start;
            long end = 1L << (length << 3);
            codes[i] = (start | length | (lastWord - start) | (Long.BYTES - 1 - length)) >= 0
                    ? (Segments.read(data, Long.BYTES, start) & (end - 1)) | end
                    : codeOf(column, fromRow + i);
        }
        codes[count - 1] = codeOf(column, fromRow + count - 1);
    }

    private static long codeOf(ColumnData column, int row) {
        int length = column.isNull(row) ? 0 : column.length(row);
        long code = 1;
        for (int i = length - 1; i >= 0 && length < Long.BYTES; i--) {
            code = (code << Byte.SIZE) | Byte.toUnsignedLong(column.data().get(Segments.BYTE, column.start(row) + i));
        }
        return length < Long.BYTES ? code : TOO_WIDE;
    }
}
