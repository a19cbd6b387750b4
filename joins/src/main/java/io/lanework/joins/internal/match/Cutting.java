package io.lanework.joins.internal.match;

import io.lanework.hash.internal.scheme.DenseArray;
import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.internal.spec.Tuning;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Digits;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.Parts;
import io.lanework.radix.internal.Placement;
import io.lanework.radix.internal.Source;
import io.lanework.radix.internal.Spilling;
import java.util.Arrays;

/**
 * How the radix join cuts a side into partitions.
 *
 * @param spills whether they go to files, where the placement is always by chunks
 */
public record Cutting(Placement placement, int bits, int passes, Scatter scatter, boolean spills) {
    /** One pass keeps counters and buffers for no more partitions than this many bits give. */
    public static final int MOST_BITS_A_PASS = 16;

    /**
     * The bits after which a partition's table fills half of L2, and each worker has several. But partitioning slows down
     * sooner than probing does, so tables first grow to four times L2 before the partitions outnumber an eighth of its lines.
     */
    public static int bitsFor(long tableBytes, Operation operation) {
        long level2 = operation.caches().level2();
        long forCache =
                Math.clamp(level2 / 512, Math.ceilDiv(tableBytes, 4 * level2), Math.ceilDiv(tableBytes, level2 / 2));
        long partitions = Math.max(forCache, 4L * operation.threads());
        return Math.clamp(ceilLog2(partitions), 1, Tuning.MOST_BITS);
    }

    /** The passes in which each has no more buffers than L2 holds. */
    public static int passesFor(int bits, Operation operation) {
        return Math.ceilDiv(bits, Math.clamp(ceilLog2(operation.caches().level2() / 256), 3, MOST_BITS_A_PASS));
    }

    private static int ceilLog2(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }

    /** The memory that both sides take while they are cut, less each worker's buffers. */
    public long bytes(Inputs inputs, Operation operation) {
        if (spills) {
            return 0;
        }
        int firstPartitions = 1 << Math.ceilDiv(bits, passes);
        long build = placement.room(inputs.build().rows(), firstPartitions, operation.threads());
        long probe = placement.room(inputs.probe().rows(), firstPartitions, operation.threads());
        return (build + probe + (passes > 1 ? Math.max(build, probe) : 0)) * inputs.tupleBytes();
    }

    /**
     * Cuts by the top bits of the scrambled words; or for an array, of their indexes. Those partitions are ranges of words, so a
     * side that ascends already lies in them.
     *
     * @param mayAscend whether to check for that
     */
    Parts cut(Source side, boolean mayAscend, Scheme table, int depth, Operation operation) {
        if (mayAscend && table instanceof DenseArray array && canList(array)) {
            long[] starts = new long[(1 << bits) - 1];
            Arrays.setAll(starts, partition -> array.least() + ((partition + 1L) << array.indexBits()));
            Parts inPlace = Presorted.cut(side, starts, operation);
            if (inPlace != null) {
                return inPlace;
            }
        }
        Digits rule = table instanceof DenseArray array
                ? new Digits.Bits(array.least(), array.indexBits(), bits)
                : new Digits.Bits(side.keyWidth() * Byte.SIZE - bits, bits);
        Source words = table.isHashed() ? new Scrambled(side, depth) : side;
        Partitioning partitioning = Partitioning.inPasses(rule, passes, scatter);
        return spills ? Spilling.run(words, partitioning, operation) : partitioning.run(words, placement, operation);
    }

    /** Whether the words at which an array's partitions start are few, and do not overflow. */
    private boolean canList(DenseArray array) {
        return !spills
                && bits <= MOST_BITS_A_PASS
                && array.least() <= Long.MAX_VALUE - (1L << (bits + array.indexBits()));
    }
}
