package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.PartitionScheme;
import io.lanework.joins.internal.spec.TuningValues;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.ExternalPartitioning;
import io.lanework.radix.internal.PartitionFunction;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Partitions;
import io.lanework.radix.internal.Placement;
import java.util.Arrays;

/**
 * How the radix join partitions a side: by how many bits, in how many passes, and where to.
 *
 * @param spills whether they go to files, where the placement is always by chunks
 */
public record RadixPlan(Placement placement, int bits, int passes, Scatter scatter, boolean spills) {
    /** One pass keeps counters and buffers for no more partitions than this many bits give. */
    public static final int MAX_BITS_PER_PASS = 16;

    /** Writing to more partitions at once is slower, however large L2 is. */
    private static final int QUICK_PARTITIONS = 1024;

    /**
     * The bits after which a partition's table fills half of L2, and each worker has several. But partitioning slows down
     * sooner than probing does, so tables first grow to four times L2 before the partitions outnumber an
     * eighth of its lines, or {@link #QUICK_PARTITIONS}.
     */
    public static int bitsFor(long tableBytes, Operation operation) {
        long level2 = operation.caches().level2();
        long forCache = Math.clamp(
                Math.min(level2 / 512, QUICK_PARTITIONS),
                Math.ceilDiv(tableBytes, 4 * level2),
                Math.ceilDiv(tableBytes, level2 / 2));
        long partitions = Math.max(forCache, 4L * operation.workers.threads());
        return Math.clamp(Bitmap.bitsFor(partitions - 1), 1, TuningValues.MAX_BITS);
    }

    /** The passes in which each has no more buffers than L2 holds. */
    public static int passesFor(int bits, Operation operation) {
        long buffers = operation.caches().level2() / 256;
        return Math.ceilDiv(bits, Math.clamp(Bitmap.bitsFor(buffers - 1), 3, MAX_BITS_PER_PASS));
    }

    /** The memory that both sides take while they are cut, less each worker's buffers. */
    public long bytes(JoinInputs inputs, Operation operation) {
        if (spills) {
            return 0;
        }
        int firstPartitions = 1 << Math.ceilDiv(bits, passes);
        long build = placement.room(inputs.build().rows(), firstPartitions, operation.workers.threads());
        long probe = placement.room(inputs.probe().rows(), firstPartitions, operation.workers.threads());
        return (build + probe + (passes > 1 ? Math.max(build, probe) : 0)) * inputs.tupleBytes();
    }

    /** As {@link #bytes}, at the worst and with the buffers. */
    long maxBytes(JoinInputs inputs, Operation operation) {
        long buffers = (256L * operation.workers.threads()) << Math.ceilDiv(bits, passes);
        return buffers + (spills ? 2 * inputs.rows() * inputs.tupleBytes() : bytes(inputs, operation) * 9 / 8);
    }

    /**
     * Cuts by the top bits of the scrambled keys; or for an array, of their indexes. Those partitions are ranges of keys, so a
     * side that ascends already lies in them.
     *
     * @param mayAscend whether to check for that
     */
    Partitions partition(
            TupleSource side, boolean mayAscend, RowMover mover, TableFormat table, int depth, Operation operation) {
        if (mayAscend && table instanceof ArrayFormat array && canList(array)) {
            long[] starts = new long[(1 << bits) - 1];
            Arrays.setAll(starts, partition -> array.least() + ((partition + 1L) << array.indexBits()));
            Partitions inPlace = PresortedRanges.partition(side, starts, operation);
            if (inPlace != null) {
                return inPlace;
            }
        }
        PartitionFunction.RadixBits rule = table instanceof ArrayFormat array
                ? new PartitionFunction.RadixBits(array.least(), array.indexBits(), bits)
                : new PartitionFunction.RadixBits(side.keyWidth() * Byte.SIZE - bits, bits);
        TupleSource hashed = table.isHashed() ? new HashedKeys(side, depth) : side;
        Partitioning partitioning = Partitioning.inPasses(rule, passes, scatter);
        return spills
                ? ExternalPartitioning.run(hashed, partitioning, operation)
                : partitioning.run(mover.attachTo(hashed, partitioning.passes().getFirst()), placement, operation);
    }

    /** Whether the keys at which an array's partitions start are few, do not overflow, and would place outliers as the bits do. */
    private boolean canList(ArrayFormat array) {
        return !spills
                && array.outliers() == 0
                && bits <= MAX_BITS_PER_PASS
                && array.least() <= Long.MAX_VALUE - (1L << (bits + array.indexBits()));
    }

    @Override
    public String toString() {
        PartitionScheme scheme = switch (placement) {
            case CONTIGUOUS -> PartitionScheme.RADIX;
            case CHUNKED -> PartitionScheme.CHUNKED;
            case PRIVATE_BLOCKS -> PartitionScheme.PRIVATE_ONE_SCAN;
            case SHARED_BLOCKS -> PartitionScheme.SHARED_ONE_SCAN;
        };
        return (spills ? "spilled to files" : scheme) + "; passes: " + passes + "; scatter: " + scatter;
    }
}
