package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.internal.Bitmap;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The rows of a side that are null in just the same keys, null-safe ones aside. */
public final class NullPattern {
    final BitSet nullKeys;

    /** Ascending native int row ids. */
    final MemorySegment rows;

    /** How many of the first rows are known to be settled. Threads race for it, and at worst look at a row again. */
    private int settledRows;

    private NullPattern(BitSet nullKeys, MemorySegment rows) {
        this.nullKeys = nullKeys;
        this.rows = rows;
    }

    /** Splits the rows by one key after another, so that only patterns that occur are ever made. */
    static List<NullPattern> of(JoinSpec spec, JoinSide side, Operation operation) {
        int count = spec.rows(side);
        MemorySegment all = operation.spill.allocate((long) count * Integer.BYTES);
        operation.workers.forEachBatch(
                0, count, (first, size) -> Scan.of(Integer.BYTES).pick(size).sequence(first, size, all, first));
        List<NullPattern> patterns = count == 0 ? List.of() : List.of(new NullPattern(new BitSet(), all));
        List<KeyCondition> keys = spec.keys();
        try (Operation step = operation.nested()) {
            MemorySegment spare = step.spill.allocate(all.byteSize());
            for (Bitmap restriction : spec.restrictions(side)) {
                patterns = split(patterns, restriction, -1, spare, step);
            }
            for (int index = 0; index < keys.size(); index++) {
                KeyCondition key = keys.get(index);
                Bitmap validity = key.columns().on(side).validity();
                if (validity != null && !key.matchesNulls()) {
                    // Where the other side has no null, that of a null-safe key differs from everything.
                    patterns = split(patterns, validity, key.nullSafe() ? -1 : index, spare, step);
                }
            }
        }
        return patterns;
    }

    /** The rows whose bit is clear get patterns of their own with a null in {@code key}; or if that is -1, are dropped. */
    private static List<NullPattern> split(
            List<NullPattern> patterns, Bitmap bits, int key, MemorySegment spare, Operation operation) {
        List<NullPattern> finer = new ArrayList<>();
        patterns.forEach(pattern -> pattern.split(key, bits, spare, operation, finer));
        return finer;
    }

    private void split(int key, Bitmap validity, MemorySegment spare, Operation operation, List<NullPattern> out) {
        long[] counts = new long[2];
        operation.workers.forEachBatch(0, size(), (first, size) -> {
            for (int i = 0; i < size; i++) {
                int row = row(first + i);
                boolean present = validity.get(row);
                (present ? rows : spare).setAtIndex(Segments.INT, counts[present ? 0 : 1]++, row);
            }
        });
        if (counts[0] > 0) {
            out.add(new NullPattern(nullKeys, rows.asSlice(0, counts[0] * Integer.BYTES)));
        }
        if (counts[1] > 0 && key >= 0) {
            BitSet more = (BitSet) nullKeys.clone();
            more.set(key);
            MemorySegment nulls = spare.asSlice(0, counts[1] * Integer.BYTES);
            out.add(new NullPattern(more, operation.workers.copy(nulls, rows.asSlice(counts[0] * Integer.BYTES))));
        }
    }

    int size() {
        return (int) (rows.byteSize() / Integer.BYTES);
    }

    int row(long index) {
        return Segments.asNative(rows).getAtIndex(Segments.INT, index);
    }

    boolean hasOpenRow(MatchFlags flags) {
        int settled = settledRows;
        while (settled < size() && flags.isSettled(row(settled))) {
            settled++;
        }
        settledRows = settled;
        return settled < size();
    }
}
