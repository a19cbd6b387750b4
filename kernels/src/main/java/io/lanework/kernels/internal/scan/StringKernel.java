package io.lanework.kernels.internal.scan;

import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/** Compares strings in native memory, for short ones much faster than {@code MemorySegment.mismatch}. This is the scalar twin. */
@SuppressWarnings("ClassInitializationDeadlock") // the subclass is named only in a lambda that runs later
public class StringKernel {
    public static final KernelDispatch<StringKernel> DISPATCH = new KernelDispatch<>(
            "string comparison",
            new StringKernel(),
            () -> new VectorStringKernel(),
            StringKernel::warmUp,
            CpuFeature.INT_SHUFFLES);

    StringKernel() {}

    /** Replaces each of {@code aStarts} by a number with the sign of the difference of two strings, by unsigned bytes. */
    public void compare(
            MemorySegment a, long[] aStarts, long[] aEnds, MemorySegment b, long[] bStarts, long[] bEnds, int count) {
        for (int i = 0; i < count; i++) {
            aStarts[i] = compareOne(a, aStarts[i], aEnds[i], b, bStarts[i], bEnds[i]);
        }
    }

    /** Compares two strings in any kind of memory, by unsigned bytes. */
    public static int compareAny(MemorySegment a, long aStart, int aLength, MemorySegment b, long bStart, int bLength) {
        long at = MemorySegment.mismatch(a, aStart, aStart + aLength, b, bStart, bStart + bLength);
        return at < 0 || at == Math.min(aLength, bLength)
                ? aLength - bLength
                : Byte.compareUnsigned(a.get(Segments.BYTE, aStart + at), b.get(Segments.BYTE, bStart + at));
    }

    static long compareOne(MemorySegment a, long aStart, long aEnd, MemorySegment b, long bStart, long bEnd) {
        a = Segments.asNative(a);
        b = Segments.asNative(b);
        long common = Math.min(aEnd - aStart, bEnd - bStart);
        long room = Math.min(a.byteSize() - aStart, b.byteSize() - bStart);
        long i = 0;
        for (; i < common && i + Long.BYTES <= room; i += Long.BYTES) {
            long x = NativeMemory.getLong(a, aStart + i);
            long y = NativeMemory.getLong(b, bStart + i);
            if (((x ^ y) & (-1L >>> (Byte.SIZE * Math.max(0, i + Long.BYTES - common)))) != 0) {
                int shift = Long.numberOfTrailingZeros(x ^ y) & -Byte.SIZE;
                return ((x >>> shift) & 0xFF) - ((y >>> shift) & 0xFF);
            }
        }
        for (; i < common; i++) {
            int order = Byte.compareUnsigned(NativeMemory.getByte(a, aStart + i), NativeMemory.getByte(b, bStart + i));
            if (order != 0) {
                return order;
            }
        }
        return (aEnd - aStart) - (bEnd - bStart);
    }

    private static void warmUp(StringKernel kernel, WarmUpData data, int count) {
        long[] starts = data.longs(0);
        long[] ends = data.longs(1);
        for (int i = 0; i < count; i++) {
            ends[i] = WarmUpData.BYTES - 32 - 17L * i;
            starts[i] = ends[i] - i % 40;
        }
        MemorySegment shorter =
                data.random.asSlice(0, WarmUpData.BYTES - 32); // its last strings leave no room for a vector
        for (int repeat = 0; repeat < 5; repeat++) {
            long[] overwritten = data.longs(2);
            System.arraycopy(starts, 0, overwritten, 0, count);
            MemorySegment first = repeat == 1 ? shorter : data.random;
            MemorySegment second = repeat == 2 ? shorter : repeat == 3 ? data.spare : data.random;
            kernel.compare(first, overwritten, ends, second, starts, ends, count);
        }
    }
}
