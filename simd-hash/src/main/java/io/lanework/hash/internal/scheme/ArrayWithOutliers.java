package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.scan.MinMax;
import io.lanework.kernels.internal.scan.RangeKernel;
import java.lang.foreign.MemorySegment;

/** A handle on an {@link ArrayFormat} that has a few keys far from all others, such as a sentinel. */
final class ArrayWithOutliers implements TableHandle {
    private final ArrayFormat format;
    private final TableHandle array;
    private final LinearTable linear;
    private final MinMax range = new MinMax();
    private final KeySubset picked;
    private final int[] wanted = new int[Segments.BATCH];
    private TableMemory table = TableMemory.NONE;

    ArrayWithOutliers(ArrayFormat format, TableHandle array, Operation operation) {
        this.format = format;
        this.array = array;
        linear = new LinearTable(format.keyWidth(), operation);
        picked = new KeySubset(format.keyWidth(), operation);
    }

    @Override
    public void use(TableMemory layout) {
        if (!layout.equals(table)) {
            table = layout;
            array.use(layout);
            linear.use(layout.memory.asSlice(format.outliersStart()), layout.seed, layout.isShared());
        }
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        return hasOutlier(keys, first, count)
                ? pick(keys, first, count, false).insertInto(array, keys, first, values)
                        + pick(keys, first, count, true).insertInto(linear, keys, first, values)
                : array.insert(keys, first, count, values);
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        boolean allFound = array.find(keys, first, count, values);
        if (allFound || !hasOutlier(keys, first, count)) {
            return allFound;
        }
        pick(keys, first, count, true).findIn(linear, keys, first, values);
        return Bits.areNonNegative(values, count);
    }

    private boolean hasOutlier(MemorySegment keys, long first, int count) {
        range.min = range.max = format.least();
        RangeKernel.of(format.keyWidth()).pick(count).widen(range, keys, first, count);
        return isOutlier(range.min) || isOutlier(range.max);
    }

    private boolean isOutlier(long key) {
        return Long.compareUnsigned(key - format.least(), format.span()) >= 0;
    }

    /** Selects the outliers, or else the others. */
    private KeySubset pick(MemorySegment keys, long first, int count, boolean outliers) {
        int width = format.keyWidth();
        for (int i = 0; i < count; i++) {
            wanted[i] = isOutlier(Segments.read(keys, width, (first + i) * width)) == outliers ? -1 : 0;
        }
        picked.selectAtMost(wanted, count, -1);
        return picked;
    }
}
