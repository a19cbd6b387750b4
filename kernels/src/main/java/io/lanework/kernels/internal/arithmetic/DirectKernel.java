package io.lanework.kernels.internal.arithmetic;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * Adds, subtracts or multiplies from native memory to native memory, where {@link OperatorLoops} need a copy in and a copy out. C2
 * makes no vector code of such a loop by itself, since the segments might overlap.
 *
 * <p>Each method computes all rows, nulls too, and returns false if a result may have overflowed.
 */
public interface DirectKernel {
    /** For numbers of four or eight bytes. */
    static KernelDispatch<DirectKernel> of(ColumnType type) {
        return switch (type) {
            case INT -> ExactIntDirect.DISPATCH;
            case LONG -> ExactLongDirect.DISPATCH;
            case FLOAT -> FloatingIntDirect.DISPATCH;
            default -> FloatingLongDirect.DISPATCH;
        };
    }

    boolean add(
            MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, MemorySegment out, long first, int count);

    boolean subtract(
            MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, MemorySegment out, long first, int count);

    boolean multiply(
            MemorySegment a, long firstOfA, MemorySegment b, long firstOfB, MemorySegment out, long first, int count);

    static void warmUp(DirectKernel kernel, WarmUpData data, int count) {
        // Every other call gets zeros, which cannot overflow.
        MemorySegment in = count % 2 == 0 ? data.random : data.random.fill((byte) 0);
        kernel.add(in, 0, in, 1, data.spare, 0, count / 2);
        kernel.subtract(in, 0, in, 1, data.spare, 0, count / 2);
        kernel.multiply(in, 0, in, 1, data.spare, 0, count / 2);
    }
}
