package io.lanework.joins.internal.output;

import io.lanework.joins.Materialization;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.BatchTake;
import io.lanework.kernels.internal.select.ColumnBuffer;
import io.lanework.kernels.internal.select.Gather;
import io.lanework.kernels.internal.select.RowLayout;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the output columns of one side for one worker, a batch at a time. */
final class SideMaterializer {
    private static final int DENSE_STEP = 8;

    private final SidePlan plan;
    private final List<ColumnData> selected;
    private final @Nullable RowLayout rows;
    private final Operation operation;

    /** Each is made when it is first needed, which for a column that stays in place may be never. */
    private final @Nullable ColumnBuffer[] buffers;

    private final @Nullable BatchTake[] takes;
    private final @Nullable Gather rowIdsByPlace;
    private final MemorySegment places;
    private final MemorySegment ids;
    private final long[] found = new long[Segments.BATCH / Long.SIZE];
    private final int[] scratch;

    private int[] payloads = {};
    private int count;
    private boolean consecutive;

    /** Whether the rows ascend with such small gaps that nearly each cache line between them is read. */
    private boolean areDense;

    private boolean idsLoaded;

    /** * @param selected the columns of which the plan has what is moved
     * @param scratch as long as the longest batch
     */
    SideMaterializer(SideOutput side, List<ColumnData> selected, int[] scratch, Operation operation) {
        this.selected = selected;
        this.scratch = scratch;
        this.operation = operation;
        plan = side.plan();
        rows = side.rows();
        buffers = new ColumnBuffer[plan.columns().size()];
        takes = new BatchTake[buffers.length];
        rowIdsByPlace = rows == null ? null : rows.rowIds();
        places = operation.memory.allocate(buffers.length == 0 ? 0 : (long) scratch.length * Integer.BYTES);
        ids = rowIdsByPlace == null ? places : operation.memory.allocate(places.byteSize());
    }

    /** Turns to at least one row: to their ids, or the payloads that were carried instead. */
    void start(int[] batch, int size, boolean followProbeOrder) {
        payloads = batch;
        count = size;
        idsLoaded = false;
        areDense = followProbeOrder && batch[size - 1] - batch[0] < DENSE_STEP * size;

        consecutive = plan.ways().contains(Materialization.IN_PLACE)
                && (followProbeOrder
                        ? batch[size - 1] - batch[0] == size - 1
                        : KeyBatch.areConsecutive(batch, size, scratch));
    }

    /** Makes an output column, which has a place among this side's. It lasts until it is made again, and may be cut short as by {@link BatchTake#take}. */
    ColumnData column(int place, long maxStringBytes) {
        return selected.get(place).withCodes(moved(place, maxStringBytes));
    }

    private ColumnData moved(int place, long maxStringBytes) {
        ColumnData column = plan.columns().get(place);
        if (consecutive && plan.ways().get(place) == Materialization.IN_PLACE) {
            return column.slice(payloads[0], count);
        }
        ColumnBuffer buffer =
                buffers[place] != null ? buffers[place] : new ColumnBuffer(column, scratch.length, operation);
        buffers[place] = buffer;
        CarriedColumns carried = plan.carried();
        if (carried != null) {
            return buffer.view(count, carried.unpack(place, payloads, count, plan.mayBeMissing(), scratch, buffer));
        }
        BatchTake take = takes[place] != null
                ? takes[place]
                : new BatchTake(column, rows == null ? null : rows.gather(column), buffer, scratch.length, operation);
        takes[place] = take;
        loadIds();
        if (areDense && plan.ways().get(place) == Materialization.IN_PLACE) {
            prefetch(column);
        }
        return take.take(ids, places, count, plan.mayBeMissing() ? found : null, maxStringBytes);
    }

    private void prefetch(ColumnData column) {
        if (column.isFlat() && !column.isNarrow() && column.values().isNative()) {
            long width = column.width();
            Prefetch.range(column.values(), width * payloads[0], width * (payloads[count - 1] - payloads[0]));
        }
    }

    /** Writes the row ids as native ints, with -1 where a row is missing. */
    void copyRowIds(MemorySegment out, long at) {
        loadIds();
        for (int i = 0; i < count; i++) {
            out.setAtIndex(Segments.INT, at + i, ids.getAtIndex(Segments.INT, i) | Bits.maskIfNegative(payloads[i]));
        }
    }

    private void loadIds() {
        if (!idsLoaded) {
            idsLoaded = true;
            Segments.copy(payloads, 0, places, Segments.INT, 0, count);
            if (plan.mayBeMissing()) {
                Take.zeroMissing(places, count, found);
            }
            if (rowIdsByPlace != null) {
                rowIdsByPlace.gather(places, 0, count, ids, 0);
            }
        }
    }
}
