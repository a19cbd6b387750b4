package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.Scan;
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
        MinMax bulk =
                build.rows() < Segments.BATCH ? MinMax.ofWidth(Long.BYTES) : bulkOfSample(build, maxSlots, operation);
        AtomicInteger outliers = new AtomicInteger();
        MinMax all = MinMax.of(build.rows(), workers, maxSlots, operation, () -> {
            TupleSource.Reader reader = build.open(operation);
            return (range, firstRow, count) -> {
                MinMax accepted = outliers.get() > MAX_OUTLIERS ? MinMax.ofWidth(Long.BYTES) : bulk;
                outliers.addAndGet(widen(range, reader.keys(firstRow, count), build.keyWidth(), accepted));
            };
        });
        if (outliers.get() > MAX_OUTLIERS) {
            outliers.set(0);
            all = MinMax.of(build, workers, maxSlots, operation);
        }
        if (all.isEmpty()) {
            return ArrayFormat.of(build.keyWidth(), 0, 1);
        }
        return all.spansLessThan(maxSlots)
                ? ArrayFormat.of(build.keyWidth(), all.min, all.max - all.min + 1)
                        .withOutliers(outliers.get())
                : null;
    }

    /** The range of a sample, widened evenly to as many slots as there may be. It has all keys if the sample is sparse. */
    private static MinMax bulkOfSample(TupleSource build, long maxSlots, Operation operation) {
        long[] keys = KeySample.of(build, KEYS_SAMPLED, 1, operation).keys();
        MinMax bulk = MinMax.ofWidth(Long.BYTES);
        if (keys.length > 2 * TRIMMED
                && Long.compareUnsigned(keys[keys.length - 1 - TRIMMED] - keys[TRIMMED], maxSlots) < 0) {
            long margin = (maxSlots - 1 - (keys[keys.length - 1 - TRIMMED] - keys[TRIMMED])) / 2;
            bulk.min = Math.max(keys[TRIMMED], Long.MIN_VALUE + margin) - margin;
            bulk.max = Math.min(keys[keys.length - 1 - TRIMMED], Long.MAX_VALUE - margin) + margin;
        }
        return bulk;
    }

    /** Widens a range by the keys of a batch that lie in {@code accepted}, and returns the number of the others. */
    private static int widen(MinMax range, TupleBatch batch, int width, MinMax accepted) {
        long min = range.min;
        long max = range.max;
        Scan.of(width).pick(batch.size).widen(range, batch.keys, batch.firstKey, batch.size);
        if (range.min >= accepted.min && range.max <= accepted.max) {
            return 0;
        }
        int outliers = 0;
        for (int i = 0; i < batch.size; i++) {
            long key = Segments.read(batch.keys, width, (batch.firstKey + i) * width);
            if (key < accepted.min || key > accepted.max) {
                outliers++;
            } else {
                min = Math.min(min, key);
                max = Math.max(max, key);
            }
        }
        range.min = min;
        range.max = max;
        return outliers;
    }
}
