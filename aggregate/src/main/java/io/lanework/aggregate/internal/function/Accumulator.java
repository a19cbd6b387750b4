package io.lanework.aggregate.internal.function;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The state of one aggregate function for all groups of one table: some longs for each, which start as zeros.
 *
 * <p>A subclass takes in rows by {@link #add}. To reach another worker's table or a file, its {@link #state} travels as
 * columns, which the other table takes in by {@link #merge}. It sees only rows that pass the aggregate's filter and in
 * which no input is null, and this class makes a group null that has had none.
 */
public abstract class Accumulator {
    final Slots slots;

    /** The place of its first long among the {@link #slots}. */
    final int firstWord;

    private final int words;

    /** A byte for each group, which is 1 if it has a value. Until a row is left out all have one, and this is not kept. */
    private final GrowableBuffer hasValue;

    private boolean tracksValues;
    private int groupsWithoutValue;

    /** The number of groups so far. */
    int groups;

    Accumulator(int words, Slots slots) {
        this.slots = slots;
        this.words = words;
        firstWord = slots.reserve(words);
        hasValue = new GrowableBuffer(slots.owner);
    }

    /** Takes in some rows, at least one, of the aggregate's columns. */
    abstract void add(List<ColumnData> inputs, GroupedRows rows);

    /** Takes in some rows of the columns that {@link #state} wrote. Several may belong to one group. */
    abstract void merge(List<ColumnData> states, GroupedRows rows);

    /** A row for each group, without nulls: by default a {@code LONG} column for each long. */
    List<ColumnData> state(Operation step) {
        return IntStream.range(0, words)
                .mapToObj(word -> slots.column(firstWord + word, step))
                .toList();
    }

    /** The number of columns in its {@link #state}. */
    public int stateColumns() {
        return words;
    }

    /** The memory that it holds beside its longs, such as strings or lists of values. A table with much is flushed. */
    public long extraBytes() {
        return 0;
    }

    /** Whether it takes rows of any value with {@link GroupedRows#NO_GROUP}, which saves leaving those out. */
    boolean takesGaps() {
        return false;
    }

    /** Whether a group that has had no row is null. */
    boolean canBeNull() {
        return true;
    }

    /** Whether rows are left out in which an input is null. */
    public boolean skipsNulls() {
        return true;
    }

    /** Forgets all groups. The table clears the {@link #slots}. */
    public void clear() {
        groups = 0;
        groupsWithoutValue = 0;
        tracksValues = false;
    }

    /** Frees any memory that does not belong to the table's own operation. */
    public void close() {}

    final long get(int group, int word) {
        return slots.get(group, firstWord + word);
    }

    final void set(int group, int word, long value) {
        slots.set(group, firstWord + word, value);
    }

    final double getDouble(int group, int word) {
        return Double.longBitsToDouble(get(group, word));
    }

    final void setDouble(int group, int word, double value) {
        set(group, word, Double.doubleToRawLongBits(value));
    }

    /** A {@code DOUBLE} column with a value for each group. */
    final ColumnData doubles(IntToDoubleFunction value, Operation step) {
        MemorySegment out = Segments.asNative(step.memory.allocate((long) groups * Double.BYTES));
        for (int group = 0; group < groups; group++) {
            NativeMemory.setLong(out, 8L * group, Double.doubleToRawLongBits(value.applyAsDouble(group)));
        }
        return ColumnData.of(ColumnType.DOUBLE, groups, out);
    }

    /**
     * Takes in a batch, which may bring new groups.
     *
     * @param columns the aggregate's, or those of a state
     * @param conditions a row counts if it is set in all
     */
    public final void update(
            List<ColumnData> columns, boolean areStates, List<Bitmap> conditions, GroupedRows all, int groupCount) {
        GroupedRows rows = all.where(conditions, takesGaps() && !areStates);
        growTo(groupCount, rows.liveCount < all.liveCount);
        if (rows.liveCount == 0) {
            return;
        }
        if (areStates) {
            merge(columns, rows);
        } else {
            add(columns, rows);
        }
        if (tracksValues) {
            noteValues(rows);
        }
    }

    /** Makes room for new groups, and perhaps notes that they have no value yet. */
    public void growTo(int count, boolean mayLackValues) {
        // The flag before the first group's stands for NO_GROUP, and the last ones are read as a whole long.
        long bytes = 1L + count + Long.BYTES;
        if (mayLackValues && !tracksValues && canBeNull()) {
            hasValue.reserve(0, bytes).fill((byte) 1);
            tracksValues = true;
        }
        if (tracksValues && count > groups) {
            hasValue.reserve(1L + groups, bytes)
                    .asSlice(1L + groups, count - groups)
                    .fill((byte) 0);
            groupsWithoutValue += count - groups;
        }
        groups = count;
    }

    private void noteValues(GroupedRows rows) {
        MemorySegment flags = Segments.asNative(hasValue.memory());
        int lacking = groupsWithoutValue;
        for (int i = 0, count = lacking > 0 ? rows.batch.count : 0; i < count; i++) {
            lacking -= 1 - NativeMemory.getByte(flags, 1L + rows.groups[i]);
            flags.set(Segments.BYTE, 1L + rows.groups[i], (byte) 1);
        }
        groupsWithoutValue = lacking;
    }

    /** The {@link #state}, whose first column is null for a group without a value. It lasts as long as the step. */
    public final List<ColumnData> stateWithNulls(Operation step) {
        List<ColumnData> columns = new ArrayList<>(state(step));
        columns.set(0, withNulls(columns.getFirst(), step));
        return columns;
    }

    /** Makes null the rows of the groups that have no value, unless the column has a bitmap of its own. */
    final ColumnData withNulls(ColumnData values, Operation step) {
        if (groupsWithoutValue == 0 || values.validity() != null) {
            return values;
        }
        MemorySegment flags = Segments.asNative(hasValue.memory());
        MemorySegment bitmap = step.memory.allocate(Math.ceilDiv(groups, Byte.SIZE));
        for (long at = 0; at < bitmap.byteSize(); at++) {
            bitmap.set(Segments.BYTE, at, (byte)
                    Bits.lowBitOfEachByte(NativeMemory.getLong(flags, 1 + at * Long.BYTES)));
        }
        return values.withValidity(bitmap, 0);
    }
}
