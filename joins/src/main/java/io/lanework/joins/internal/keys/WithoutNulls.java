package io.lanework.joins.internal.keys;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.Key;
import io.lanework.kernels.internal.Bits;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;
import java.util.ArrayList;
import java.util.List;

/** Leaves out the rows that a null keeps from matching. */
record WithoutNulls(Source words, List<Bits> validities) implements DerivedWords {
    static Source of(Source words, JoinSide side, List<Key> keys) {
        List<Bits> validities = new ArrayList<>();
        for (Key key : keys) {
            Bits validity = key.columns().on(side).validity();
            if (validity != null && !key.matchesNulls()) {
                validities.add(validity);
            }
        }
        return validities.isEmpty() ? words : new WithoutNulls(words, validities);
    }

    @Override
    public Reader open(Operation operation) {
        Bits[] bitmaps = validities.toArray(new Bits[0]);
        return new Sieve(words, operation) {
            @Override
            int select(Batch batch, long[] bits) {
                int present = 0;
                for (int i = 0; i < batch.size; i += Long.SIZE) {
                    long word = -1;
                    for (Bits bitmap : bitmaps) {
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
