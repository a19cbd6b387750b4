package io.lanework.joins.internal.table;

import io.lanework.hash.Hashes;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.BatchData;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.radix.internal.rows.PartitionedStore;
import io.lanework.radix.internal.rows.RowStore;
import java.util.ArrayList;
import java.util.List;

/** The rows of one side of a {@link SpilledTable}, or of one of its partitions, in files and by the hash of their keys. */
final class SpilledSide implements AutoCloseable {
    /** Stands for all partitions together. */
    static final int ALL = -1;

    private static final long MAX_RUN_BYTES = 1 << 25;

    /** A buffer may have twice the room that it needs, and its run is copied and hashed beside it. */
    private static final int RUNS_IN_LIMIT = 32;

    /** A piece of a partition is read as a batch of its own, and should fill a page or two. */
    private static final int BYTES_PER_PIECE = 1 << 13;

    /** So that strings of a usual length do not make a run much larger. */
    private static final int BYTES_PER_COLUMN = 16;

    final JoinSide side;
    private final JoinSpec shape;
    private final PartitionedStore store;
    private final List<SpilledSide> splits = new ArrayList<>();
    private long rows;

    private boolean isBroken;

    SpilledSide(JoinSpec shape, JoinSide side, Operation operation) {
        this(shape, side, schemeOf(shape, side, operation), operation);
    }

    private SpilledSide(JoinSpec shape, JoinSide side, PartitionedStore.Scheme scheme, Operation operation) {
        this.shape = shape;
        this.side = side;
        store = PartitionedStore.inFiles(scheme, operation);
    }

    private static PartitionedStore.Scheme schemeOf(JoinSpec shape, JoinSide side, Operation operation) {
        long runBytes = Math.min(MAX_RUN_BYTES, operation.memory.limit() / RUNS_IN_LIMIT);
        return new PartitionedStore.Scheme(
                (rows, seed, hashes, step) -> {
                    if (shape.keys().isEmpty()) {
                        hashes.fill((byte) 0);
                    } else {
                        Hashes.defaultHash().withSeed(seed).hash(keysOf(rows, shape, step), hashes, step.asWorkspace());
                    }
                },
                Math.clamp(Bitmap.bitsFor(runBytes / BYTES_PER_PIECE) - 1, 3, 7),
                0,
                Math.clamp(
                        runBytes / BYTES_PER_COLUMN / shape.batchTypes(side).size(), Segments.BATCH, Integer.MAX_VALUE),
                runBytes);
    }

    /** An integer beside a long is widened, since it hashes otherwise. */
    private static List<Column> keysOf(BatchData rows, JoinSpec shape, Operation step) {
        List<Column> keys = new ArrayList<>();
        for (KeyCondition key : shape.keys()) {
            ColumnData column = rows.data().get(shape.placeOf(key));
            keys.add(key.columns().type() == ColumnType.LONG ? column.asLongs(step) : column);
        }
        return keys;
    }

    /** Returns the number of rows before the batch. One that is refused for its columns changes nothing. */
    int add(BatchData batch) {
        Arguments.inRange(
                "the number of " + JoinSpec.name(side) + " rows of a spilled table",
                rows + batch.size(),
                0,
                Integer.MAX_VALUE);
        for (ColumnData column : batch.data()) {
            for (int row = 0; column.isFlat() && column.type() == ColumnType.BINARY && row < batch.size(); row++) {
                column.length(row);
            }
        }
        write(() -> store.append(batch));

        rows += batch.size();
        return (int) (rows - batch.size());
    }

    /** Takes over the rows of a store, and closes that. */
    void addAll(RowStore earlier) {
        try (earlier) {
            earlier.runs().forEach(this::add);
        }
    }

    /** A failure may leave the files with some of the rows, so nothing can follow it. */
    private void write(Runnable steps) {
        if (isBroken) {
            throw new IllegalStateException(
                    "an earlier call failed while the table was spilling; close it and start over");
        }
        isBroken = true;
        steps.run();
        isBroken = false;
    }

    /** Ends the adding. The pieces of rows then last until this is closed. */
    SpilledSide seal() {
        write(store::seal);
        return this;
    }

    int partitions() {
        return store.scheme.partitions();
    }

    long rows() {
        return rows;
    }

    /** The rows of one partition, or of {@link #ALL}. */
    List<BatchData> pieces(int partition) {
        if (partition == ALL) {
            return store.runs();
        }
        List<BatchData> pieces = new ArrayList<>();
        store.scan(partition, pieces::add);
        return pieces;
    }

    /** Partitions the rows of one partition again. */
    SpilledSide split(int partition, Operation owner) {
        SpilledSide parts = new SpilledSide(shape, side, store.scheme.deeper(), owner);
        splits.add(parts);
        store.scan(partition, parts::add);
        return parts.seal();
    }

    @Override
    public void close() {
        splits.forEach(SpilledSide::close);
        store.close();
    }
}
