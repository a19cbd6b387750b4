package io.lanework.joins.internal.output;

import io.lanework.joins.internal.match.RowMover;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.select.RowLayout;
import io.lanework.radix.internal.PartitionFunction;
import java.io.Reader;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Moves the early columns of a side into a {@link RowLayout} while its keys are partitioned. Each worker appends the rows of a
 * partition to blocks of its own, and a row's place then travels with its key.
 */
public final class PartitionedRows implements RowMover {
    /** The unfilled ends of the blocks take at most one place in so many. */
    private static final int SLACK = 8;

    private static final int MAX_BLOCK_ROWS = 4096;

    final RowLayout layout;
    private final int threads;
    private final AtomicInteger takenPlaces = new AtomicInteger();

    PartitionedRows(SidePlan plan, Operation operation) {
        layout = new RowLayout(plan.early(), needsRowIds(plan), rowBytes(plan), places(plan), operation);
        threads = operation.workers.threads();
    }

    /** No place reaches this. */
    public static long places(SidePlan plan) {
        long rows = plan.columns().getFirst().size();
        return rows + rows / SLACK;
    }

    public static long bytesFor(SidePlan plan) {
        return places(plan) * rowBytes(plan);
    }

    private static int rowBytes(SidePlan plan) {
        return plan.early().stream().mapToInt(ColumnData::laneWidth).sum() + (needsRowIds(plan) ? Integer.BYTES : 0);
    }

    /** Nulls and late columns are looked up by row id. */
    private static boolean needsRowIds(SidePlan plan) {
        return plan.early().size() < plan.columns().size()
                || plan.columns().stream().anyMatch(column -> column.validity() != null);
    }

    @Override
    public TupleSource attachTo(TupleSource side, PartitionFunction rule) {
        int blockRows =
                Math.clamp(Integer.highestOneBit(side.rows() / rule.partitions() / threads / SLACK), 1, MAX_BLOCK_ROWS);
        return new TupleSource.Wrapper() {
            @Override
            public TupleSource input() {
                return side;
            }

            @Override
            public Reader open(Operation operation) {
                return new MovingReader(side, rule, blockRows, operation);
            }
        };
    }

    private final class MovingReader implements TupleSource.Reader {
        private final TupleSource.Reader reader;
        private final int keyWidth;
        private final PartitionFunction rule;
        private final int blockRows;
        private final TupleBatch moved = new TupleBatch();
        private final int[] ids = new int[Segments.BATCH];
        private final int[] places = new int[Segments.BATCH];

        /** For each partition, the place of its next row. At the edge of a block, that needs a new one. */
        private final int[] tails;

        MovingReader(TupleSource side, PartitionFunction rule, int blockRows, Operation operation) {
            this.rule = rule;
            this.blockRows = blockRows;
            reader = side.open(operation);
            keyWidth = side.keyWidth();
            tails = new int[rule.partitions()];
            moved.payloads = operation.memory.allocate((long) Segments.BATCH * Integer.BYTES);
        }

        @Override
        public TupleBatch read(int fromRow, int count, boolean withPayloads) {
            TupleBatch batch = reader.read(fromRow, count, withPayloads);
            if (!withPayloads) {
                return batch;
            }
            Segments.copy(batch.payloads, Segments.INT, batch.firstPayload * Integer.BYTES, ids, 0, batch.size);
            rule.extract(batch, keyWidth, places);
            claimPlaces(batch.size);
            layout.write(ids, places, batch.size);
            Segments.copy(places, 0, moved.payloads, Segments.INT, 0, batch.size);
            return moved.withKeysOf(batch);
        }

        /** Replaces each row's partition by its place. */
        private void claimPlaces(int count) {
            for (int i = 0; i < count; i++) {
                int place = tails[places[i]];
                if ((place & (blockRows - 1)) == 0) {
                    place = takenPlaces.getAndAdd(blockRows);
                }
                tails[places[i]] = place + 1;
                places[i] = place;
            }
        }
    }
}
