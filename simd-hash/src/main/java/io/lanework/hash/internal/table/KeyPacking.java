package io.lanework.hash.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.BitField;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyReader;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the columns of small keys share one word. The fields are widened as keys arrive. */
record KeyPacking(List<BitField> fields, int revisions) {
    /** Each new packing has all keys indexed again. */
    private static final int MAX_REVISIONS = 16;

    /** Keys of up to so many bits get only one to spare in each field at first, so that their words are dense enough for an array. */
    private static final int TIGHT_BITS = 24;

    private static final int MAX_TIGHT_REVISIONS = 6;

    /** Codes stay this near to 0, so that no field reaches the word of a value that is {@linkplain KeyReader#TOO_WIDE too wide}. */
    private static final long MAX_CODE = (1L << 62) - 1;

    /** Has room for the key of zeros alone. */
    static KeyPacking empty(int columns) {
        return new KeyPacking(Collections.nCopies(columns, new BitField(0, 0, false, 1)), 0);
    }

    /** Returns a packing with room for some keys and for more, or null if there is none. Each batch holds all columns. */
    @Nullable
    KeyPacking around(List<List<ColumnData>> batches, KeyBatch scratch, Operation call) {
        List<BitField> needed = new ArrayList<>();
        for (int column = 0; column < batches.getFirst().size(); column++) {
            MinMax codes = new MinMax();
            boolean hasNull = false;
            try (Operation step = call.nested()) {
                for (List<ColumnData> batch : batches) {
                    hasNull |= new KeyReader(new CodedColumn(batch.get(column)), step).measure(scratch, codes, step);
                }
            }
            if (codes.min < -MAX_CODE || codes.max > MAX_CODE) {
                return null;
            }
            needed.add(BitField.around(codes.isEmpty() ? MinMax.ofType(ColumnType.BOOLEAN) : codes, hasNull));
        }
        int spare = Long.SIZE - BitField.totalBits(needed);
        if (spare < 0 || revisions == MAX_REVISIONS) {
            return null;
        }
        boolean isTight = Long.SIZE - spare <= TIGHT_BITS && revisions < MAX_TIGHT_REVISIONS;
        List<BitField> wider = new ArrayList<>();
        for (BitField field : needed) {
            int more = ((isTight ? Math.min(spare, needed.size()) : spare) + wider.size()) / needed.size();
            wider.add(field.widened(Math.min(field.bits() + more, Long.SIZE - 1)));
        }
        return new KeyPacking(wider, revisions + 1);
    }
}
