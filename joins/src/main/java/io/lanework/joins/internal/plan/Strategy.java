package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.DenseArray;
import io.lanework.hash.internal.LinearTable;
import io.lanework.hash.internal.Table;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.internal.flow.Tally;
import io.lanework.joins.internal.match.Inputs;
import io.lanework.joins.internal.match.MWay;
import io.lanework.joins.internal.match.Match;
import io.lanework.joins.internal.match.NoPartitionHash;
import io.lanework.joins.internal.match.RadixHash;
import io.lanework.joins.internal.spec.Spec;
import io.lanework.joins.internal.spec.Tuning;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.scan.Range;
import io.lanework.kernels.internal.scan.Scan;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;

/**
 * The algorithm of a join, and its settings.
 *
 * @param table the hash joins'
 * @param bits the radix join's, as are {@code passes}; otherwise 0
 */
record Strategy(JoinAlgorithm algorithm, Table.Scheme table, int bits, int passes, Scatter scatter, String reason) {
    /** One pass of the radix join keeps counters and buffers for no more partitions than this many bits give. */
    private static final int MOST_BITS_A_PASS = 16;

    /**
     * Chooses what the caller left open, and refuses a tuning that cannot work.
     *
     * @param inKeyOrder whether words sort as the keys do, and a merge join's own order would be the one wanted
     * @param inProbeOrder whether the no-partition join's own order would be the one wanted
     */
    static Strategy choose(Spec spec, Inputs inputs, boolean inKeyOrder, boolean inProbeOrder, Operation operation) {
        Tuning tuning = spec.tuning();
        boolean tunedForRadix = tuning.radixBits != null || tuning.passes != null;
        Table.Scheme linear = new LinearTable.Probing(inputs.width());
        Table.Scheme table =
                spec.algorithm() == JoinAlgorithm.AUTO || spec.algorithm() == JoinAlgorithm.NO_PARTITION_HASH
                        ? smallerOfArrayAnd(linear, inputs.build(), operation)
                        : linear;
        JoinAlgorithm algorithm = spec.algorithm();
        String reason = "as asked";
        if (algorithm == JoinAlgorithm.AUTO) {
            if (tunedForRadix || tuning.scatter != Scatter.AUTO) {
                algorithm = JoinAlgorithm.RADIX_HASH;
                reason = "the tuning is for it";
            } else if (inKeyOrder) {
                algorithm = JoinAlgorithm.M_WAY;
                reason = "it yields key order by itself";
            } else if (inProbeOrder) {
                algorithm = JoinAlgorithm.NO_PARTITION_HASH;
                reason = "it yields left-row order by itself";
            } else if (inputs.buildAscends() && inputs.probeAscends()) {
                algorithm = JoinAlgorithm.M_WAY;
                reason = "both sides are declared sorted";
            } else if (table.bytesFor(inputs.build().rows())
                    <= 2 * operation.caches().level3()) {
                algorithm = JoinAlgorithm.NO_PARTITION_HASH;
                reason = "the table is small beside the caches";
            } else {
                algorithm = JoinAlgorithm.RADIX_HASH;
                reason = "one table would be far larger than the caches";
            }
        }
        if (algorithm == JoinAlgorithm.RADIX_HASH) {
            return radix(tuning, linear, inputs.build().rows(), reason, operation);
        }
        if (tunedForRadix) {
            throw new IllegalArgumentException("the tuning sets radixBits or passes, but " + algorithm
                    + " has neither; leave them out, or use RADIX_HASH");
        }
        if (algorithm == JoinAlgorithm.NO_PARTITION_HASH && tuning.scatter != Scatter.AUTO) {
            throw new IllegalArgumentException("the tuning sets scatter to " + tuning.scatter
                    + ", but NO_PARTITION_HASH moves no rows; leave it out, or use another algorithm");
        }
        return new Strategy(algorithm, table, 0, 0, tuning.scatter, reason);
    }

    /** Reads the build words until their range rules an array out, which for sparse ones is at once. */
    private static Table.Scheme smallerOfArrayAnd(Table.Scheme other, Source build, Operation operation) {
        long mostSlots = other.bytesFor(build.rows()) / Integer.BYTES;
        Source.Reader reader = build.open(operation);
        Range range = new Range();
        for (long row = 0; row < build.rows(); row += Segments.BATCH) {
            operation.checkCancelled();
            Batch batch = reader.keys((int) row, Segments.batch(row, build.rows()));
            Scan.of(build.keyWidth()).pick(batch.size).widen(range, batch.keys, batch.firstKey, batch.size);
            if (!range.isEmpty() && Long.compareUnsigned(range.max - range.min, mostSlots) >= 0) {
                return other;
            }
        }
        return range.isEmpty() ? other : new DenseArray(build.keyWidth(), range.min, range.max - range.min + 1);
    }

    /** A partition's table should fill half of L2, and a pass should have no more buffers than L2 holds. */
    private static Strategy radix(
            Tuning tuning, Table.Scheme table, int buildRows, String reason, Operation operation) {
        long level2 = operation.caches().level2();
        int forWorkers = ceilLog2(4L * operation.threads());
        int bits = Math.clamp(
                Math.max(ceilLog2(Math.ceilDiv(table.bytesFor(buildRows), level2 / 2)), forWorkers),
                1,
                Tuning.MOST_BITS);
        if (tuning.radixBits != null) {
            bits = tuning.radixBits;
        } else if (tuning.passes != null) {
            bits = Math.clamp(bits, tuning.passes, tuning.passes * MOST_BITS_A_PASS);
        }
        int bitsAPass = Math.clamp(ceilLog2(level2 / 256), 3, MOST_BITS_A_PASS);
        int passes = tuning.passes != null ? tuning.passes : Math.ceilDiv(bits, bitsAPass);
        if (passes > bits || bits > passes * MOST_BITS_A_PASS) {
            throw new IllegalArgumentException("the tuning shares " + bits + " radixBits among " + passes
                    + " passes, but a pass must have from 1 to " + MOST_BITS_A_PASS);
        }
        return new Strategy(JoinAlgorithm.RADIX_HASH, table, bits, passes, tuning.scatter, reason);
    }

    private static int ceilLog2(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }

    /** Does all that comes before the first look-up. */
    Match start(Inputs inputs, Operation operation, Tally tally) {
        return switch (algorithm) {
            case NO_PARTITION_HASH -> new NoPartitionHash(inputs, table, operation, tally);
            case RADIX_HASH -> new RadixHash(inputs, bits, passes, scatter, operation, tally);
            case M_WAY -> new MWay(inputs, scatter, operation, tally);
            case AUTO -> throw new AssertionError("a strategy has been chosen");
        };
    }
}
