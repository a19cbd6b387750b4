package io.lanework.hash.internal.input;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.column.ColumnWindow;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The integers of a column as {@link java.math.BigInteger#toByteArray} gives them: big-endian, in the fewest bytes. Or else all in the same number of bytes. */
public final class DecimalRows extends ByteRows {
    private static final int LONGEST = 16;

    private final ColumnWindow values;

    /** The bytes of every row, or 0 for the fewest. */
    private final int fixedLength;

    private final int width;

    public DecimalRows(ColumnData column, int fixedLength, Operation operation) {
        super(column.size());
        this.fixedLength = fixedLength;
        width = column.laneWidth();
        values = new ColumnWindow(column, operation);
        data = operation.memory.allocate((long) offsets.length * LONGEST);
    }

    /** Writes the last row first, so that each row overwrites the leading bytes that the one after it does not need. */
    @Override
    public void load(int fromRow, int count) {
        MemorySegment in = Segments.asNative(values.memory());
        MemorySegment out = Segments.asNative(data);
        long first = values.read(fromRow, count);
        long end = (long) count * LONGEST;
        offsets[count] = end;
        for (int i = count - 1; i >= 0; i--) {
            long at = (first + i) * width;
            long low = width == Integer.BYTES ? NativeMemory.getInt(in, at) : NativeMemory.getLong(in, at);
            long high = width == LONGEST ? NativeMemory.getLong(in, at + Long.BYTES) : Bits.maskIfNegative(low);
            NativeMemory.setLong(out, end - LONGEST, Long.reverseBytes(high));
            NativeMemory.setLong(out, end - Long.BYTES, Long.reverseBytes(low));
            end -= fixedLength > 0 ? fixedLength : bitLength(low, high) / Byte.SIZE + 1;
            offsets[i] = end;
        }
        super.load(fromRow, count);
    }

    private static int bitLength(long low, long high) {
        long sign = Bits.maskIfNegative(high);
        return high == sign ? Bitmap.bitsFor(low ^ sign) : Long.SIZE + Bitmap.bitsFor(high ^ sign);
    }
}
