package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.MinMax;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Finds out whether build keys lie close enough together for an array, a few outliers aside. */
final class DenseKeys {
    /** Each partition's table has room for them all. */
    private static final int MAX_OUTLIERS = 256;

    private static final int KEYS_SAMPLED = 64;

    /** The sampled keys at each end that may be outliers themselves. */
    private static final int TRIMMED = 2;

    private DenseKeys() {}

    /** Reads the keys until they span more than {@code maxSlots}, which for sparse ones is at once. */
    static @Nullable ArrayFormat array(TupleSource build, long maxSlots, Operation operation) {
        int workers = operation.workers.countFor(build.rows() / 16);
        MinMax all = MinMax.of(build, workers, maxSlots, operation);
        if (all.spansLessThan(maxSlots)) {
            return arrayOver(all, build);
        }
        if (build.rows() < Segments.BATCH) {
            return null;
        }
        long[] keys = KeySample.of(build, KEYS_SAMPLED, 1, operation).keys();
        int last = keys.length - 1 - TRIMMED;
        if (last < TRIMMED || Long.compareUnsigned(keys[last] - keys[TRIMMED], maxSlots) >= 0) {
            return null;
        }
        // The range of the sample, widened evenly to as many slots as there may be.
        long margin = (maxSlots - 1 - (keys[last] - keys[TRIMMED])) / 2;
        long least = Math.max(keys[TRIMMED], Long.MIN_VALUE + margin) - margin;
        long greatest = Math.min(keys[last], Long.MAX_VALUE - margin) + margin;
        AtomicInteger outliers = new AtomicInteger();
        MinMax bulk = MinMax.of(build.rows(), workers, maxSlots, operation, () -> {
            TupleSource.Reader reader = build.open(operation);
            return (range, firstRow, count) -> {
                if (outliers.get() <= MAX_OUTLIERS) {
                    outliers.addAndGet(widen(range, reader.keys(firstRow, count), build.keyWidth(), least, greatest));
                }
            };
        });
        return outliers.get() > MAX_OUTLIERS ? null : arrayOver(bulk, build).withOutliers(outliers.get());
    }

    private static ArrayFormat arrayOver(MinMax keys, TupleSource build) {
        return keys.isEmpty()
                ? ArrayFormat.of(build.keyWidth(), 0, 1)
                : ArrayFormat.of(build.keyWidth(), keys.min, keys.max - keys.min + 1);
    }

    /** Widens a range by the keys of a batch that lie within some bounds, and returns the number of the others. */
    private static int widen(MinMax range, TupleBatch batch, int width, long least, long greatest) {
        int outliers = 0;
        for (int i = 0; i < batch.size; i++) {
            long key = Segments.read(batch.keys, width, (batch.firstKey + i) * width);
            if (key < least || key > greatest) {
                outliers++;
            } else {
                range.min = Math.min(range.min, key);
                range.max = Math.max(range.max, key);
            }
        }
        return outliers;
    }
}
