package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.keys.RowSet;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of a side that are null in just the same keys, of those where a null is unknown. */
public final class NullPattern {
    final BitSet nullKeys;
    final RowSet rows;

    /** Where the first open row was last found, or -1. Threads race for it, and at worst look at a row again. */
    private int firstOpen;

    private NullPattern(BitSet nullKeys, RowSet rows) {
        this.nullKeys = nullKeys;
        this.rows = rows;
    }

    /** Splits the rows by one key after another, so that only patterns that occur are ever made. */
    static List<NullPattern> of(JoinSpec spec, JoinSide side, Operation operation) {
        List<NullPattern> patterns = spec.rows(side) == 0
                ? List.of()
                : List.of(new NullPattern(new BitSet(), RowSet.all(spec.rows(side), operation)));
        for (Bitmap restriction : spec.restrictions(side)) {
            patterns = split(patterns, restriction, -1, operation);
        }
        List<KeyCondition> keys = spec.keys();
        for (int index = 0; index < keys.size(); index++) {
            KeyCondition key = keys.get(index);
            Bitmap validity = key.columns().on(side).validity();
            if (validity != null && !key.matchesNulls()) {
                // Where the other side has no null, that of a null-safe key differs from everything.
                patterns = split(patterns, validity, key.nulls() == KeyCondition.Nulls.UNKNOWN ? index : -1, operation);
            }
        }
        return patterns;
    }

    /** The rows whose bit is clear get patterns of their own with a null in {@code key}; or if that is -1, are dropped. */
    private static List<NullPattern> split(List<NullPattern> patterns, Bitmap bits, int key, Operation operation) {
        List<NullPattern> finer = new ArrayList<>();
        for (NullPattern pattern : patterns) {
            RowSet present = pattern.rows.where(bits, true, operation);
            if (present.size() > 0) {
                finer.add(new NullPattern(pattern.nullKeys, present));
            }
            if (present.size() < pattern.rows.size() && key >= 0) {
                BitSet more = (BitSet) pattern.nullKeys.clone();
                more.set(key);
                finer.add(new NullPattern(more, pattern.rows.where(bits, false, operation)));
            }
            if (present.size() > 0 && present.size() < pattern.rows.size()) {
                pattern.rows.release(operation);
            }
        }
        return finer;
    }

    void markSettled() {
        firstOpen = -1;
    }

    boolean hasOpenRow(MatchFlags flags) {
        int position = firstOpen;
        position = position < 0 ? position : rows.find(position, flags::openOf);
        firstOpen = position;
        return position >= 0;
    }
}
