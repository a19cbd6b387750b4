package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.internal.match.HashIndex;
import io.lanework.joins.internal.match.HashIndex.Duplicates;
import io.lanework.joins.internal.match.JoinInputs;
import io.lanework.joins.internal.match.MatchRounds;
import io.lanework.joins.internal.match.NoPartitionJoin;
import io.lanework.joins.internal.match.RadixHashJoin;
import io.lanework.joins.internal.match.RadixPlan;
import io.lanework.joins.internal.match.SortMergeJoin;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.Scatter;

/** A join algorithm with the settings that the planner chose for it. */
sealed interface Strategy {
    JoinAlgorithm algorithm();

    /** The memory that it needs if the sample is right. With less, it is not tried. */
    long minBytes(JoinInputs inputs, Operation operation);

    /** The memory that it needs for the worst duplicates and skew, less each worker's buffers. */
    long maxBytes(JoinInputs inputs, Operation operation);

    /** Hands in all matches, and returns the build rows that it took in. */
    int run(JoinInputs inputs, MatchRounds rounds);

    /** One table, for about {@code distinct} keys. */
    record NoPartition(TableFormat table, long distinct) implements Strategy {
        @Override
        public JoinAlgorithm algorithm() {
            return JoinAlgorithm.NO_PARTITION_HASH;
        }

        @Override
        public long minBytes(JoinInputs inputs, Operation operation) {
            return table.bytesFor(distinct);
        }

        @Override
        public long maxBytes(JoinInputs inputs, Operation operation) {
            return indexBytes(table, inputs.build().rows(), inputs);
        }

        @Override
        public int run(JoinInputs inputs, MatchRounds rounds) {
            return NoPartitionJoin.run(
                    inputs, table, distinct, inputs.ordered() ? Duplicates.GROUPED : Duplicates.APART_IF_FEW, rounds);
        }
    }

    /** A table for each partition of a radix plan. */
    record Radix(RadixHashJoin join, RadixPlan radixPlan) implements Strategy {
        @Override
        public JoinAlgorithm algorithm() {
            return JoinAlgorithm.RADIX_HASH;
        }

        @Override
        public long minBytes(JoinInputs inputs, Operation operation) {
            return radixPlan.bytes(inputs, operation) * 5 / 4;
        }

        @Override
        public long maxBytes(JoinInputs inputs, Operation operation) {
            long buffers = (256L * operation.workers.threads()) << Math.ceilDiv(radixPlan.bits(), radixPlan.passes());
            long cut = radixPlan.spills()
                    ? 2 * inputs.rows() * inputs.tupleBytes()
                    : radixPlan.bytes(inputs, operation) * 9 / 8;
            return buffers + cut + joinBytes(join, 1 << radixPlan.bits(), inputs, operation);
        }

        @Override
        public int run(JoinInputs inputs, MatchRounds rounds) {
            return join.run(inputs, radixPlan, rounds);
        }
    }

    /** A table for each partition that the caller declared. */
    @SuppressWarnings("ArrayRecordComponent")
    record Prepartitioned(RadixHashJoin join, int[] buildOffsets, int[] probeOffsets) implements Strategy {
        @Override
        public JoinAlgorithm algorithm() {
            return JoinAlgorithm.RADIX_HASH;
        }

        @Override
        public long minBytes(JoinInputs inputs, Operation operation) {
            return 0;
        }

        @Override
        public long maxBytes(JoinInputs inputs, Operation operation) {
            return joinBytes(join, buildOffsets.length - 1, inputs, operation);
        }

        @Override
        public int run(JoinInputs inputs, MatchRounds rounds) {
            join.run(inputs, buildOffsets, probeOffsets, rounds);
            return inputs.build().rows();
        }
    }

    /** One of the sort-merge joins. */
    record Merge(JoinAlgorithm algorithm, Scatter scatter) implements Strategy {
        /** A sorted key, its row id and a spare key; and for a build row, a start and a shortcut. */
        private static final int PROBE_SORT_BYTES = 20;

        private static final int BUILD_SORT_BYTES = 28;

        @Override
        public long minBytes(JoinInputs inputs, Operation operation) {
            long moved = (inputs.buildAscends() ? 0L : inputs.build().rows())
                    + (inputs.probeAscends() ? 0 : inputs.probe().rows());
            return moved * inputs.tupleBytes();
        }

        /** A hot key may put all rows in one range, whose build side every worker then sorts. */
        @Override
        public long maxBytes(JoinInputs inputs, Operation operation) {
            return inputs.rows() * inputs.tupleBytes()
                    + (long) PROBE_SORT_BYTES * inputs.probe().rows()
                    + (long) BUILD_SORT_BYTES * inputs.build().rows() * operation.workers.countFor(inputs.rows());
        }

        @Override
        public int run(JoinInputs inputs, MatchRounds rounds) {
            return SortMergeJoin.run(inputs, algorithm, scatter, rounds);
        }
    }

    /** A table whose keys find no place grows by half, which the schemes that never fail need no room for. */
    private static long indexBytes(TableFormat table, long rows, JoinInputs inputs) {
        return HashIndex.bytesFor(table, rows, inputs.oneRowPerKey()) + (table.canFail() ? table.bytesFor(rows) : 0);
    }

    /** One partition may hold nearly all rows and be split again; or each worker may have the largest that is not. */
    private static long joinBytes(RadixHashJoin join, int partitions, JoinInputs inputs, Operation operation) {
        long rows = inputs.build().rows();
        long usual = Math.min(rows, RadixHashJoin.OVERSIZED * Math.ceilDiv(rows, partitions));
        return inputs.rows() * inputs.tupleBytes()
                + Math.max(
                        indexBytes(join.table(), rows, inputs),
                        operation.workers.countFor(inputs.rows()) * indexBytes(join.table(), usual, inputs));
    }
}
