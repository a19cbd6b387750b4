package io.lanework.radix.internal.rows;

import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows by the top bits of a hash. They gather in a buffer, which becomes a run when it is full; a partition is a piece of each run. One thread at a time adds. */
public final class PartitionedStore implements AutoCloseable {
    /** The hash that rows are partitioned by. */
    public interface RowHash {
        /** Writes a long for each row. Each seed gives other ones. */
        void hash(BatchData rows, long seed, MemorySegment hashes, Operation step);
    }

    /**
     * How rows are cut. Stores with the same hash, bits and depth put a key in the same partition.
     *
     * @param depth how often the rows have been partitioned before
     * @param runRows the buffer is full at so many rows, or at {@code runStringBytes}
     */
    public record Scheme(RowHash hash, int bits, int depth, int runRows, long runStringBytes) {
        public int partitions() {
            return 1 << bits;
        }

        /** The scheme that splits a partition of this one. */
        public Scheme deeper() {
            return new Scheme(hash, bits, depth + 1, runRows, runStringBytes);
        }
    }

    public final Scheme scheme;
    private final Operation operation;
    private final Operation bufferMemory;
    private final RowStore store;
    private final List<int[]> offsetsOfRuns = new ArrayList<>();
    private @Nullable RowBuffer buffer;

    public PartitionedStore(Scheme scheme, Operation operation) {
        this.scheme = scheme;
        this.operation = operation;
        bufferMemory = operation.nested();
        store = new RowStore(operation).offered();
    }

    /** Returns a store that keeps no run in memory, so that what {@link #scan} gives lasts until it is closed. */
    public static PartitionedStore inFiles(Scheme scheme, Operation operation) {
        PartitionedStore files = new PartitionedStore(scheme, operation);
        files.store.spill(operation::checkCancelled);
        return files;
    }

    public void append(BatchData batch) {
        for (int first = 0, count; first < batch.size(); first += count) {
            count = batch.rowsWithin(scheme.runStringBytes, first, Segments.batch(first, batch.size()));
            bufferFor(batch, count).append(batch.slice(first, count));
        }
    }

    private RowBuffer bufferFor(BatchData batch, int count) {
        if (buffer == null) {
            buffer = new RowBuffer(batch.types(), bufferMemory);
        } else if (buffer.size() + count > scheme.runRows || buffer.stringBytes() > scheme.runStringBytes) {
            addRun(buffer.view());
            buffer.clear();
        }
        return buffer;
    }

    /** Adds rows that are many enough to go past the buffer. */
    public void addRun(BatchData rows) {
        if (rows.size() == 0) {
            return;
        }
        try (Operation step = operation.nested()) {
            MemorySegment hashes = step.memory.allocate((long) rows.size() * Long.BYTES);
            scheme.hash.hash(rows, scheme.depth + 1L, hashes, step);
            PartitionOrder order =
                    PartitionOrder.of(rows, hashes, Long.BYTES, Long.SIZE - scheme.bits, scheme.bits, step);
            store.add(allocator -> order.take(0, scheme.partitions(), allocator), step);
            offsetsOfRuns.add(order.offsets());
        }
    }

    /** Adds rows that all belong to one partition. */
    public void addRun(int partition, BatchData rows) {
        int[] offsets = new int[scheme.partitions() + 1];
        Arrays.fill(offsets, partition + 1, offsets.length, rows.size());
        store.add(rows, operation);
        offsetsOfRuns.add(offsets);
    }

    /** Ends the adding, and frees the buffer. */
    public void seal() {
        if (buffer != null) {
            addRun(buffer.view());
            buffer = null;
        }
        bufferMemory.close();
        store.seal();
    }

    /** Hands over the rows of one partition of a sealed store, in pieces. Several threads may scan at once. */
    public void scan(int partition, Consumer<BatchData> consumer) {
        try (var _ = store.pin()) {
            for (int run = 0; run < offsetsOfRuns.size(); run++) {
                int[] offsets = offsetsOfRuns.get(run);
                if (offsets[partition] < offsets[partition + 1]) {
                    consumer.accept(
                            store.run(run).slice(offsets[partition], offsets[partition + 1] - offsets[partition]));
                }
            }
        }
    }

    /** As {@link RowStore#runs}. */
    public List<BatchData> runs() {
        return store.runs();
    }

    /** The size of the runs. */
    public long bytes() {
        return store.bytes();
    }

    @Override
    public void close() {
        bufferMemory.close();
        store.close();
    }
}
