package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The state of one aggregate function for all groups of one table: a slot of up to three longs for each. */
public abstract class Accumulator {
    private final int slotBytes;
    private final long identity;
    final Operation owner;
    private final GrowableBuffer memory;

    /** A byte for each group, which is not 0 if it has a value. Until the first null comes all have one, and this is not kept. */
    private final GrowableBuffer hasValue;

    private boolean tracksValues;
    int groups;

    //  The slots are a power of two, so the mask keeps any id among them.
    MemorySegment slots = MemorySegment.NULL;

    int mask = -1;

    /** @param identity each long of a new slot */
    Accumulator(int slotBytes, long identity, Operation owner) {
        this.slotBytes = slotBytes;
        this.identity = identity;
        this.owner = owner;
        memory = new GrowableBuffer(owner);
        hasValue = new GrowableBuffer(owner);
    }

    /** Takes in the values of some rows, none of which is null. */
    abstract void add(ColumnData column, GroupedRows rows);

    /** As {@link #add}, for the columns that {@link #state} wrote. */
    void merge(List<ColumnData> states, GroupedRows rows) {
        add(states.getFirst(), rows);
    }

    /** The values of {@link #state}, without their nulls. */
    abstract List<ColumnData> values(int count, Operation step);

    /** The number of columns in its {@link #state}. */
    public int stateColumns() {
        return 1;
    }

    /** The memory that it holds beside its slots. */
    public long extraBytes() {
        return 0;
    }

    public void clear() {
        groups = 0;
        tracksValues = false;
    }

    /**
     * Takes in a batch, which may bring new groups.
     *
     * @param columns the one that is aggregated, or those of a state
     * @param present those of the batch's rows that are not null
     */
    public final void update(
            List<ColumnData> columns, boolean areStates, GroupedRows present, boolean hadNulls, int groupCount) {
        growTo(groupCount, hadNulls);
        if (present.batch.count == 0) {
            return;
        }
        if (areStates) {
            merge(columns, present);
        } else {
            add(columns.getFirst(), present);
        }
        MemorySegment flags = Segments.asNative(hasValue.memory());
        for (int i = 0; tracksValues && i < present.batch.count; i++) {
            flags.set(Segments.BYTE, present.groups[i] & mask, (byte) 1);
        }
    }

    /** Gives new groups their slots, and perhaps notes that they have no value yet. */
    public final void growTo(int count, boolean mayLackValues) {
        if (count > mask) {
            long capacity = Long.highestOneBit(2L * Math.max(count, Long.SIZE));
            slots = memory.reserve((long) groups * slotBytes, capacity * slotBytes);

            mask = (int) capacity - 1;
            slots.asSlice((long) mask * slotBytes, slotBytes)
                    .fill((byte) 0); // rows without a group must not find a sum there that overflows
        }
        MemorySegment words = Segments.asNative(slots);
        for (long at = (long) groups * slotBytes, end = (long) count * slotBytes; at != end; at += Long.BYTES) {
            words.set(Segments.LONG, at, identity);
        }
        if (mayLackValues && !tracksValues && canBeNull()) {
            tracksValues = true;
            hasValue.reserve(0, mask + 1L).fill((byte) 1);
        }
        if (tracksValues && count > groups) {
            hasValue.reserve(groups, mask + 1L).asSlice(groups, count - groups).fill((byte) 0);
        }
        groups = count;
    }

    boolean canBeNull() {
        return true;
    }

    /** A row for each group, null where it has no value. It lasts until the step ends or the accumulator changes. */
    public final List<ColumnData> state(Operation step) {
        List<ColumnData> columns = new ArrayList<>(values(groups, step));
        columns.set(0, withNulls(columns.getFirst(), step));
        return columns;
    }

    /** Makes null the rows of the groups that have no value. */
    public final ColumnData withNulls(ColumnData values, Operation step) {
        if (!tracksValues) {
            return values;
        }
        MemorySegment flags = Segments.asNative(hasValue.memory());
        MemorySegment bitmap = step.memory.allocate(Math.ceilDiv(groups, Byte.SIZE));
        for (long at = 0; at < bitmap.byteSize(); at++) {
            bitmap.set(Segments.BYTE, at, (byte) Bits.lowBitOfEachByte(flags.get(Segments.LONG, at * Long.BYTES)));
        }
        return values.withValidity(bitmap, 0);
    }
}
