package io.lanework.arrow.internal.array;

import static io.lanework.kernels.internal.jit.Segments.INT;
import static io.lanework.kernels.internal.jit.Segments.asNative;

import java.lang.foreign.MemorySegment;

/**
 * The 16 bytes that stand for one row of a string view or binary view.
 *
 * <pre>
 * bytes    0-3      4-7      8-11     12-15
 * short    length   the value, then zeros
 * long     length   prefix   buffer   offset
 * </pre>
 */
public final class ByteView {
    static final int BYTES = 16;
    static final int MAX_INLINE = 12;
    static final int VALUE_AT = 4;
    static final int BUFFER_AT = 8;
    static final int OFFSET_AT = 12;

    private ByteView() {}

    public static int length(MemorySegment views, long row) {
        int length = asNative(views).get(INT, row * BYTES);
        if (length < 0) {
            throw new IllegalArgumentException("the view in row " + row + " has the length " + length);
        }
        return length;
    }

    /** Copies the value of a row to {@code target}, and returns its length. */
    public static int copy(ArrayData array, int row, MemorySegment target, long targetOffset) {
        MemorySegment views = asNative(array.buffer(0));
        long view = (long) row * BYTES;
        int length = length(views, row);
        if (length <= MAX_INLINE) {
            MemorySegment.copy(views, view + VALUE_AT, target, targetOffset, length);
        } else {
            MemorySegment data = array.viewData().get(views.get(INT, view + BUFFER_AT));
            MemorySegment.copy(data, views.get(INT, view + OFFSET_AT), target, targetOffset, length);
        }
        return length;
    }
}
