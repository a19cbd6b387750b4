package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.List;

/** Leaves out the rows that a null keeps from matching. */
record NonNullKeys(TupleSource input, List<Bitmap> validities) implements DerivedKeys {
    static TupleSource of(TupleSource input, JoinSide side, List<KeyCondition> keys) {
        List<Bitmap> validities = new ArrayList<>();
        for (KeyCondition key : keys) {
            Bitmap validity = key.columns().on(side).validity();
            if (validity != null && !key.matchesNulls()) {
                validities.add(validity);
            }
        }
        return validities.isEmpty() ? input : new NonNullKeys(input, validities);
    }

    @Override
    public Reader open(Operation operation) {
        Bitmap[] bitmaps = validities.toArray(new Bitmap[0]);
        return new FilteringReader(input, operation) {
            @Override
            int select(TupleBatch batch, long[] bits) {
                int present = 0;
                for (int i = 0; i < batch.size; i += Long.SIZE) {
                    long word = -1;
                    for (Bitmap bitmap : bitmaps) {
                        word &= bitmap.word(batch.firstRow + i, Math.min(Long.SIZE, batch.size - i));
                    }
                    bits[i / Long.SIZE] = word;
                    present += Long.bitCount(word);
                }
                return present;
            }
        };
    }
}
