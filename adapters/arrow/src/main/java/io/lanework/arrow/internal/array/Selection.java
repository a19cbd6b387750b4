package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.asNative;

import io.lanework.kernels.internal.column.NativeWindow;
import io.lanework.kernels.internal.exec.Operation;
import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;

/** The rows to take from an array, as native ints in the order wanted. -1 asks for a null. */
public record Selection(MemorySegment ids, int count) {
    public static Selection of(MemorySegment ids, Operation operation) {
        return new Selection(NativeWindow.nativeInput(ids, operation), checkedRows(ids.byteSize() / Integer.BYTES));
    }

    /** Has arbitrary contents, in scratch memory. */
    static Selection allocate(long count, Operation operation) {
        int rows = checkedRows(count);
        return new Selection(rows == 0 ? MemorySegment.NULL : operation.spill().allocate(count * Integer.BYTES), rows);
    }

    public static int checkedRows(long rows) {
        return BatchOverflow.check(rows, "rows or list elements");
    }

    int get(long index) {
        return asNative(ids).getAtIndex(INT, index);
    }

    void set(long index, int row) {
        asNative(ids).setAtIndex(INT, index, row);
    }

    Selection first(int rows) {
        return new Selection(ids.asSlice(0, (long) rows * Integer.BYTES), rows);
    }

    /** Replaces each row but -1 by the one that it stands for. */
    Selection map(IntUnaryOperator target, Operation operation) {
        Selection mapped = allocate(count, operation);
        operation.workers.shareBatches(count, operation.workers.countFor(count), (first, size) -> {
            for (long i = first; i < first + size; i++) {
                int row = get(i);
                mapped.set(i, row < 0 ? -1 : target.applyAsInt(row));
            }
        });
        return mapped;
    }
}
