package io.lanework.kernels.internal.key;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Inlining;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs some columns into one word a row, for one worker. Each column has a {@link BitField}, the first the highest, so that the words
 * sort, as unsigned numbers, as the keys do. A join picks the fields after a scan of the columns, and a hash table as keys arrive.
 */
public final class KeyPacker {
    private final KeyReader[] readers;
    private final KeyBatch batch;

    public KeyPacker(List<CodedColumn> columns, KeyBatch batch, Operation operation) {
        this.batch = batch;
        readers = new KeyReader[columns.size()];
        Arrays.setAll(readers, column -> new KeyReader(columns.get(column), operation));
    }

    /**
     * Leaves the words in the batch's {@code packed}, and returns whether all keys fit.
     *
     * @param misfits gets the bit of each row that does not fit; null if all that matter are known to
     */
    public boolean pack(List<BitField> fields, int firstRow, int count, long @Nullable [] misfits) {
        Inlining.standAlone();
        batch.selectFrom(firstRow, count);
        Arrays.fill(batch.packed, 0, count, 0);
        if (misfits != null) {
            Arrays.fill(misfits, 0);
        }
        boolean allFit = true;
        for (int column = 0; column < readers.length; column++) {
            BitField field = fields.get(column);
            readers[column].read(batch);
            boolean hasNulls = (field.hasNull() || misfits != null) && readers[column].readNulls(batch);
            if (misfits != null) {
                allFit &= fit(field, hasNulls, misfits);
            }
            Bitmap.fillNulls(batch.present, batch.values, hasNulls ? count : 0, field.nullCode());
            batch.pack(field.least(), 0, field.bits());
        }
        return allFit;
    }

    /** Takes a field that has been {@linkplain BitField#widened widened}, so that a null has its last code. */
    private boolean fit(BitField field, boolean hasNulls, long[] misfits) {
        Inlining.standAlone();
        long[] codes = batch.values;
        long least = field.least();
        long beforeLeast = least - (field.hasNull() ? 1 : 0);
        Bitmap.fillNulls(
                batch.present, codes, hasNulls ? batch.count : 0, field.hasNull() ? least : KeyReader.TOO_WIDE);
        long all = 0;
        for (int i = 0; i < batch.count; i++) {
            all |= (codes[i] - least) | (codes[i] - beforeLeast);
        }
        for (int i = 0; all >>> field.bits() != 0 && i < batch.count; i++) {
            misfits[i >>> 6] |= (((codes[i] - least) | (codes[i] - beforeLeast)) >>> field.bits() == 0 ? 0L : 1L) << i;
        }
        return all >>> field.bits() == 0;
    }
}
