package io.lanework.joins.internal.stream;

import io.lanework.joins.JoinSide;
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

/**
 * The rows of a side that are null in just the same keys, null-safe ones aside.
 *
 * @param rows ascending native int row ids
 */
record NullPattern(BitSet nullKeys, MemorySegment rows) {
    /** Splits the rows by one key after another, so that only patterns that occur are ever made. */
    static List<NullPattern> of(JoinSpec spec, JoinSide side, Operation operation) {
        int count = spec.rows(side);
        MemorySegment all = operation.allocate((long) count * Integer.BYTES);
        MemorySegment spare = operation.allocate(all.byteSize());
        operation.forEachBatch(
                0, count, (first, size) -> Scan.of(Integer.BYTES).pick(size).sequence(first, size, all, first));
        List<NullPattern> patterns = count == 0 ? List.of() : List.of(new NullPattern(new BitSet(), all));
        List<KeyCondition> keys = spec.keys();
        for (int key = 0; key < keys.size(); key++) {
            Bitmap validity = keys.get(key).columns().on(side).validity();
            if (validity != null && !keys.get(key).nullSafe()) {
                List<NullPattern> finer = new ArrayList<>();
                for (NullPattern pattern : patterns) {
                    pattern.split(key, validity, spare, operation, finer);
                }
                patterns = finer;
            }
        }
        operation.release(spare);
        return patterns;
    }

    private void split(int key, Bitmap validity, MemorySegment spare, Operation operation, List<NullPattern> out) {
        long[] counts = new long[2];
        operation.forEachBatch(0, rows.byteSize() / Integer.BYTES, (first, size) -> {
            for (int i = 0; i < size; i++) {
                int row = rows.getAtIndex(Segments.INT, first + i);
                boolean present = validity.get(row);
                (present ? rows : spare).setAtIndex(Segments.INT, counts[present ? 0 : 1]++, row);
            }
        });
        if (counts[0] > 0) {
            out.add(new NullPattern(nullKeys, rows.asSlice(0, counts[0] * Integer.BYTES)));
        }
        if (counts[1] > 0) {
            BitSet more = (BitSet) nullKeys.clone();
            more.set(key);
            out.add(new NullPattern(
                    more,
                    operation.copy(
                            spare.asSlice(0, counts[1] * Integer.BYTES), rows.asSlice(counts[0] * Integer.BYTES))));
        }
    }
}
