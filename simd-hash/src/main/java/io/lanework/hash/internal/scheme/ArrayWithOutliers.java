package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;

/** A handle on an {@link ArrayFormat} that has a few keys far from all others, such as a sentinel. */
final class ArrayWithOutliers implements TableHandle {
    private final ArrayFormat format;
    private final TableHandle array;
    private final LinearTable linear;
    private final MinMax range = new MinMax();

    // Some of the keys of a batch.
    private final MemorySegment pickedKeys;
    private final int[] pickedValues = new int[Segments.BATCH];
    private final int[] places = new int[Segments.BATCH];

    private TableMemory table = TableMemory.NONE;

    ArrayWithOutliers(ArrayFormat format, TableHandle array, Operation operation) {
        this.format = format;
        this.array = array;
        linear = new LinearTable(format.keyWidth(), operation);
        pickedKeys = operation.memory.allocate((long) Segments.BATCH * format.keyWidth());
    }

    @Override
    public void use(TableMemory layout) {
        if (!layout.equals(table)) {
            table = layout;
            array.use(layout);
            linear.use(layout.memory.asSlice(format.outliersStart()), layout.seed);
        }
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        return insert(keys, first, count, values, false);
    }

    @Override
    public int insertShared(MemorySegment keys, long first, int count, int[] values) {
        return insert(keys, first, count, values, true);
    }

    private int insert(MemorySegment keys, long first, int count, int[] values, boolean shared) {
        if (!hasOutlier(keys, first, count)) {
            return shared ? array.insertShared(keys, first, count, values) : array.insert(keys, first, count, values);
        }
        return insertPicked(array, pick(keys, first, count, values, false), values, shared)
                + insertPicked(linear, pick(keys, first, count, values, true), values, shared);
    }

    private int insertPicked(TableHandle part, int size, int[] values, boolean shared) {
        int added = shared
                ? part.insertShared(pickedKeys, 0, size, pickedValues)
                : part.insert(pickedKeys, 0, size, pickedValues);
        returnValues(size, values);
        return added;
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        boolean allFound = array.find(keys, first, count, values);
        if (allFound || !hasOutlier(keys, first, count)) {
            return allFound;
        }
        int size = pick(keys, first, count, values, true);
        linear.find(pickedKeys, 0, size, pickedValues);
        returnValues(size, values);
        return StripedTable.allFound(values, count);
    }

    private boolean hasOutlier(MemorySegment keys, long first, int count) {
        range.min = range.max = format.least();
        Scan.of(format.keyWidth()).pick(count).widen(range, keys, first, count);
        return isOutlier(range.min) || isOutlier(range.max);
    }

    private boolean isOutlier(long key) {
        return Long.compareUnsigned(key - format.least(), format.span()) >= 0;
    }

    /** Copies the outliers together, or else the others, and returns their number. */
    private int pick(MemorySegment keys, long first, int count, int[] values, boolean outliers) {
        int width = format.keyWidth();
        int size = 0;
        for (int i = 0; i < count; i++) {
            places[size] = i;
            size += isOutlier(Segments.read(keys, width, (first + i) * width)) == outliers ? 1 : 0;
        }
        for (int i = 0; i < size; i++) {
            Segments.set(
                    Segments.asNative(pickedKeys), width, i, Segments.read(keys, width, (first + places[i]) * width));
            pickedValues[i] = values[places[i]];
        }
        return size;
    }

    private void returnValues(int size, int[] values) {
        for (int i = 0; i < size; i++) {
            values[places[i]] = pickedValues[i];
        }
    }
}
