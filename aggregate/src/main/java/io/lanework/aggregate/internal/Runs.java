package io.lanework.aggregate.internal;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.key.Tuples;
import io.lanework.radix.Scatter;
import io.lanework.radix.internal.Partitioning;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows and the groups that one worker has set aside, in runs that are each ordered by partition. */
final class Runs implements AutoCloseable {
    /** Partition {@code p} has the rows from {@code offsets[p]} up to {@code offsets[p + 1]}. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Run(InputRows rows, int[] offsets) {}

    private final int keyCount;
    private final int bits;
    private final long seed;
    private final RunMemory memory;
    private final List<Run> runs = new ArrayList<>();

    /** @param seed the same for all workers, and another for each time that a partition is split again */
    Runs(int keyCount, int bits, long seed, Operation operation) {
        this.keyCount = keyCount;
        this.bits = bits;
        this.seed = seed;
        memory = new RunMemory(operation);
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    long bytes() {
        return memory.bytes();
    }

    /** Copies rows that are not restricted, in the order of their partitions. */
    void add(InputRows rows, Operation step) {
        MemorySegment hashes = step.memory.allocate((long) rows.size() * Long.BYTES);
        KeyHasher hasher = new KeyHasher(
                HashSpec.DEFAULT, new KeyColumns("keys", rows.columns().subList(0, keyCount)), step);
        step.workers.forEachBatch(
                0, rows.size(), (first, count) -> hasher.hash((int) first, count, seed, hashes, first));
        Tuples ordered = Tuples.allocate(rows.size(), Long.BYTES, Integer.BYTES, step);
        int[] offsets = Partitioning.byBits(Long.SIZE - bits, bits, 1, Scatter.PLAIN)
                .run(TupleSource.numbered(hashes, Long.BYTES), ordered, step);
        List<ColumnData> columns = new ArrayList<>();
        for (ColumnData column : rows.columns()) {
            columns.add((ColumnData) Selections.take(column, ordered.payloads(), memory, step.asWorkspace()));
        }
        runs.add(new Run(new InputRows(columns, rows.size(), List.of(), rows.areStates()), offsets));
    }

    /** Copies groups that all belong to one partition. */
    void addTo(int partition, InputRows states, Operation step) {
        int[] offsets = new int[(1 << bits) + 1];
        Arrays.fill(offsets, partition + 1, offsets.length, states.size());
        runs.add(new Run(new InputRows(memory.copy(states.columns(), step), states.size(), List.of(), true), offsets));
    }

    void feed(int partition, Aggregator aggregator) {
        for (Run run : runs) {
            if (run.offsets[partition] < run.offsets[partition + 1]) {
                aggregator.add(run.rows, run.offsets[partition], run.offsets[partition + 1]);
            }
        }
    }

    @Override
    public void close() {
        runs.clear();
        memory.close();
    }
}
