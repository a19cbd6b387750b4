package io.lanework.arrow;

import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseLargeVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;

/** The memory of vectors as segments, whatever their values mean. */
final class Buffers {
    /** For converted keys, which the garbage collector then frees. */
    static final SegmentAllocator HEAP =
            (bytes, _) -> MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, 8))])
                    .asSlice(0, bytes);

    private Buffers() {}

    /** Whether a vector is laid out as some column is. */
    static boolean hasColumnLayout(FieldVector vector) {
        return vector instanceof BaseVariableWidthVector
                || vector instanceof BaseLargeVariableWidthVector
                || (vector instanceof BaseFixedWidthVector fixed
                        && Set.of(4, 8, 16).contains(fixed.getTypeWidth()));
    }

    /** Views the values of a vector that {@link #hasColumnLayout}, without its nulls. */
    static Column bits(FieldVector vector) {
        long rows = vector.getValueCount();
        if (vector instanceof BaseFixedWidthVector fixed) {
            MemorySegment values = segment(vector.getDataBuffer(), rows * fixed.getTypeWidth());
            return switch (fixed.getTypeWidth()) {
                case Integer.BYTES -> Column.ofInts(values);
                case Long.BYTES -> Column.ofLongs(values);
                default -> Column.ofInt128s(values);
            };
        }
        long offsets = rows == 0 ? 0 : rows + 1;
        MemorySegment data =
                segment(vector.getDataBuffer(), vector.getDataBuffer().capacity());
        return vector instanceof BaseLargeVariableWidthVector
                ? Column.ofLargeBinary(segment(vector.getOffsetBuffer(), offsets * Long.BYTES), data)
                : Column.ofBinary(segment(vector.getOffsetBuffer(), offsets * Integer.BYTES), data);
    }

    static Column withNulls(Column values, FieldVector vector) {
        return vector.getNullCount() == 0
                ? values
                : values.withValidity(segment(vector.getValidityBuffer(), Math.ceilDiv(values.size(), 8)), 0);
    }

    /** Only a buffer of 2 GiB or more takes a restricted method, and so a warning unless native access is enabled. */
    @SuppressWarnings("restricted")
    static MemorySegment segment(ArrowBuf buffer, long bytes) {
        Objects.checkFromIndexSize(0, bytes, buffer.capacity());
        if (bytes == 0) {
            return MemorySegment.NULL;
        }
        return bytes <= Integer.MAX_VALUE
                ? MemorySegment.ofBuffer(buffer.nioBuffer(0, (int) bytes))
                : MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(bytes);
    }
}
