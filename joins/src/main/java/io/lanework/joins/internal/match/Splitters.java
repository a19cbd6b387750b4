package io.lanework.joins.internal.match;

import io.lanework.joins.internal.keys.KeySample;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.radix.internal.RangeFunction;
import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Chooses the keys at which the ranges of a sort-merge join start. Keys far from the sample get a range of their own at each end,
 * since one of them would widen the words that a whole range is sorted as.
 */
final class Splitters {
    private static final int SAMPLES_PER_RANGE = 16;

    /** Keys count as evenly spread if no range of the usual width holds so many times its share of the sample. */
    private static final int CROWDED = 3;

    private Splitters() {}

    /** Returns the splitters of about so many ranges, which hold even shares of the rows of both sides. */
    static long[] choose(JoinInputs inputs, int ranges, Operation operation) {
        long[] sample = sample(inputs, (ranges - 1L) * SAMPLES_PER_RANGE, operation);
        if (sample.length == 0) {
            return sample;
        }
        long least = sample[0];
        long greatest = sample[sample.length - 1];
        long stride = Long.highestOneBit(Long.divideUnsigned(greatest - least, ranges) / 5 * 7 + 1);
        MinMax all = MinMax.ofWidth(inputs.width());
        boolean hasMargins = stride > 0 && least >= all.min + stride && greatest <= all.max - stride;
        if (hasMargins && isEven(sample, stride)) {
            long[] splitters = new long[(int) Long.divideUnsigned(greatest - least, stride) + 2];
            Arrays.setAll(splitters, i -> least + i * stride);
            return splitters;
        }
        long[] splitters = new long[ranges + 1];
        Arrays.setAll(splitters, i -> sample[(int) ((long) i * (sample.length - 1) / ranges)]);
        if (!hasMargins) {
            return RangeFunction.nearby(Arrays.copyOfRange(splitters, 1, ranges));
        }
        splitters[0] -= stride;
        splitters[ranges] += stride;
        return RangeFunction.nearby(splitters);
    }

    /** Samples each side in proportion to its size. */
    private static long[] sample(JoinInputs inputs, long count, Operation operation) {
        return Stream.of(inputs.build(), inputs.probe())
                .map(side -> KeySample.of(side, (int) (count * side.rows() / inputs.rows()), 0, operation))
                .flatMapToLong(sample -> Arrays.stream(sample.keys()))
                .sorted()
                .toArray();
    }

    /** Ranges whose width is a power of two are the quickest to find, and waste no bit of a word. */
    private static boolean isEven(long[] sample, long stride) {
        int most = CROWDED * SAMPLES_PER_RANGE;
        for (int i = most; i < sample.length; i++) {
            if (Long.compareUnsigned(sample[i] - sample[i - most], stride) < 0) {
                return false;
            }
        }
        return sample.length > most;
    }
}
