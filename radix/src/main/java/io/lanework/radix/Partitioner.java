package io.lanework.radix;

import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.NarrowValues;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.internal.HistogramPass;
import io.lanework.radix.internal.PartitionFunction;
import io.lanework.radix.internal.Partitioning;
import io.lanework.radix.internal.RangeFunction;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;

/**
 * A rule that sends each row to a partition, and the means to count and move rows by it.
 *
 * {@snippet :
 * int[] offsets = Partitioner.byBits(0, 10).using(workspace).partitionWithRows(keys, outKeys, outRows);
 * // Partition p lies from offsets[p] up to offsets[p + 1].
 * }
 *
 * <p>Partitioning is stable: the rows of a partition keep their order. So the output is the same whatever the passes,
 * the {@link Scatter} and the threads. Keys and payloads are columns without nulls, of any fixed width up to 8 bytes; booleans are written as a bitmap from bit 0 on. To move any
 * other column, partition with row ids and pass those to {@link io.lanework.kernels.Selections#take}.
 *
 * <p>A partitioner is immutable, and threads may share it. Scratch memory is one copy of the output for a second pass,
 * another for output on the heap, 8 bytes a row for a column of booleans, bytes or shorts, and the buffers of {@link Scatter#WRITE_COMBINING}. Each worker also keeps up to three
 * ints a partition on the heap.
 */
public final class Partitioner {
    private static final int MAX_BITS = 24;

    /** Beyond this many bits, two passes through memory are faster than one. */
    private static final int BITS_PER_PASS = 13;

    private static final int AUTO_PASSES = 0;

    private final PartitionFunction rule;
    private final int passes;
    private final Scatter scatter;
    private final Workspace workspace;

    private Partitioner(PartitionFunction rule, int passes, Scatter scatter, Workspace workspace) {
        this.rule = rule;
        this.passes = passes;
        this.scatter = scatter;
        this.workspace = workspace;
    }

    private Partitioner(PartitionFunction rule) {
        this(rule, AUTO_PASSES, Scatter.AUTO, Workspace.temporary());
    }

    /**
     * Returns a partitioner by which a key's partition is {@code (key >>> shift) & ((1 << bits) - 1)}. Floats count as
     * their raw bits. Keys that lack any of these bits are refused.
     *
     * @param bits from 0 to 24
     */
    public static Partitioner byBits(int shift, int bits) {
        Arguments.inRange("bits", bits, 0, MAX_BITS);
        Arguments.inRange("shift", shift, 0, Long.SIZE - bits);
        return new Partitioner(new PartitionFunction.RadixBits(shift, bits));
    }

    /**
     * Returns a partitioner that reads each row's partition from {@code ids}, which it does not copy. An id outside the
     * partitions is refused before anything is written.
     *
     * @param ids an int for each row
     * @param partitions from 1 to 2<sup>24</sup>
     */
    public static Partitioner byIds(MemorySegment ids, int partitions) {
        Arguments.rows("ids", ids, Integer.BYTES);
        Arguments.inRange("partitions", partitions, 1, 1 << MAX_BITS);
        return new Partitioner(new PartitionFunction.Given(ids, partitions));
    }

    /**
     * Returns a partitioner of integer keys by which a key's partition is the number of splitters that are at most
     * the key. So partition {@code p} starts at {@code splitters[p - 1]} and ends before {@code splitters[p]}.
     *
     * @param splitters up to 32,767 values in ascending order, which may repeat; they are copied
     */
    public static Partitioner bySplitters(long... splitters) {
        Objects.requireNonNull(splitters, "splitters");
        Arguments.inRange("the number of splitters", splitters.length, 0, RangeFunction.MAX_SPLITTERS);
        for (int i = 1; i < splitters.length; i++) {
            if (splitters[i] < splitters[i - 1]) {
                throw new IllegalArgumentException("splitters[" + i + "] is " + splitters[i]
                        + ", which is less than the " + splitters[i - 1] + " before it; sort the splitters");
            }
        }
        return new Partitioner(new RangeFunction(splitters));
    }

    /**
     * Returns a partitioner that moves rows this many times, each time to fewer places. The default is one pass, or two
     * for a range of more than 13 bits if the output is far larger than L2 or write-combining is asked for. Ids and splitters always take one.
     *
     * @param passes from 1 to 4
     */
    public Partitioner passes(int passes) {
        return new Partitioner(rule, (int) Arguments.inRange("passes", passes, 1, 4), scatter, workspace);
    }

    /** {@return a partitioner that moves rows in the given way} The default is {@link Scatter#AUTO}. */
    public Partitioner scatter(Scatter scatter) {
        return new Partitioner(rule, passes, Objects.requireNonNull(scatter, "scatter"), workspace);
    }

    /** {@return a partitioner that takes its scratch memory and threads from {@code workspace}} */
    public Partitioner using(Workspace workspace) {
        return new Partitioner(rule, passes, scatter, Objects.requireNonNull(workspace, "workspace"));
    }

    /** {@return the number of partitions} */
    public int partitions() {
        return rule.partitions();
    }

    /** {@return the number of rows in each partition} */
    public int[] histogram(Column keys) {
        try (Operation operation = Operation.begin(workspace)) {
            ColumnData open = Transfer.open("keys", keys, operation);
            rule.checkKeys(open, operation);
            if (open.isNarrow()) {
                operation.memory.reserve((long) open.size() * Integer.BYTES);
            }
            Tuples tuples = Tuples.ofKeys(NarrowValues.widened(open, operation), open.laneWidth());
            return HistogramPass.histogram(TupleSource.of(tuples), rule, operation);
        }
    }

    /**
     * Writes the keys, partition after partition.
     *
     * @return where each partition starts, followed by the number of rows
     */
    public int[] partition(Column keys, MemorySegment outKeys) {
        try (Operation operation = Operation.begin(workspace)) {
            return run(Transfer.ofKeys(keys, outKeys, operation), operation);
        }
    }

    /** As {@link #partition(Column, MemorySegment)}, and moves each row's payload along with its key. */
    public int[] partition(Column keys, Column payloads, MemorySegment outKeys, MemorySegment outPayloads) {
        try (Operation operation = Operation.begin(workspace)) {
            return run(Transfer.withPayloads(keys, payloads, outKeys, outPayloads, operation), operation);
        }
    }

    /** As {@link #partition(Column, MemorySegment)}, and writes the int row id that each key came from. */
    public int[] partitionWithRows(Column keys, MemorySegment outKeys, MemorySegment outRows) {
        try (Operation operation = Operation.begin(workspace)) {
            return run(Transfer.withRows(keys, outKeys, outRows, operation), operation);
        }
    }

    private int[] run(Transfer transfer, Operation operation) {
        rule.checkKeys(transfer.keys(), operation);
        if (rule instanceof PartitionFunction.Given given) {
            transfer.checkApart("ids", given.ids());
        }
        return transfer.run(
                passes == 1 || !(rule instanceof PartitionFunction.RadixBits) ? 0 : 2,
                operation,
                (source, out) -> plan(out, operation).run(source, out, operation));
    }

    private Partitioning plan(Tuples out, Operation operation) {
        if (!(rule instanceof PartitionFunction.RadixBits bits)) {
            return new Partitioning(List.of(rule), scatter);
        }
        long bytes = out.keys().byteSize() + out.payloads().byteSize();
        boolean inCache = bytes <= 16 * operation.caches().level2() && scatter != Scatter.WRITE_COMBINING;
        int usual = !inCache && bits.count() > BITS_PER_PASS ? 2 : 1;
        return Partitioning.inPasses(bits, passes == AUTO_PASSES ? usual : passes, scatter);
    }

    @Override
    public String toString() {
        return "Partitioner[by " + rule + ", passes=" + (passes == AUTO_PASSES ? "AUTO" : passes) + ", scatter="
                + scatter + "]";
    }
}
