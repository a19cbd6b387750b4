package io.lanework.kernels.internal.predicate;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One worker's test of a dictionary column whose passing entries are neighbours, as for an equality or in a sorted dictionary. It compares
 * the codes where they lie.
 */
final class CodeRange implements RowTest {
    private final ColumnWindow codes;
    private final int width;
    private final int lastEntry;
    private final int low;
    private final int high;
    private final RowTest.Source careful;
    private final Operation operation;
    private @Nullable RowTest carefulTest;

    /** @param careful the same test for a batch with a code out of range, which is a fault unless its row is null */
    CodeRange(ColumnData column, int low, int high, RowTest.Source careful, Operation operation) {
        codes = new ColumnWindow(column.codesWithNulls(), operation);
        width = column.codesWithNulls().laneWidth();
        lastEntry = column.entries().size() - 1;
        this.low = low;
        this.high = high;
        this.careful = careful;
        this.operation = operation;
    }

    @Override
    public void test(int firstRow, int @Nullable [] picks, int count, long[] bits) {
        long first = codes.read(firstRow, picks, count);
        Comparer<MemorySegment> kernel = Comparer.of(width).pick(count);
        kernel.within(codes.memory(picks), first, count, 0, lastEntry, bits);
        int words = Math.ceilDiv(count, Long.SIZE);
        bits[words - 1] &= -1L >>> -count;
        if (Bitmap.count(bits, words) == count) {
            kernel.within(codes.memory(picks), first, count, low, high, bits);
        } else {
            carefulTest = carefulTest == null ? careful.open(operation) : carefulTest;
            carefulTest.test(firstRow, picks, count, bits);
        }
    }
}
