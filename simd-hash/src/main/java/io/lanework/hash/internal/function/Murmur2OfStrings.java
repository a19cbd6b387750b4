package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.INT;
import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.CpuFeature;
import io.lanework.kernels.internal.simd.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** The scalar {@link BytesKernel} of {@link Murmur2}. */
@SuppressWarnings("ClassInitializationDeadlock") // the lambda that names the subclass runs after both are initialized
class Murmur2OfStrings implements BytesKernel {
    static final KernelDispatch<BytesKernel> DISPATCH = new KernelDispatch<>(
            "Murmur2 of strings",
            new Murmur2OfStrings(),
            () -> new VectorMurmur2OfStrings(),
            BytesKernel::warmUp,
            CpuFeature.INT_SHUFFLES);

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = Segments.asNative(rows.data());
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets();
        long base = rows.base();
        for (int i = from; i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            int hash = hashes.get(INT, (at + i) * Integer.BYTES) ^ length;
            long next = start;
            for (long end = start + (length & -Long.BYTES); next != end; next += Long.BYTES) {
                hash = Murmur2.addLong(hash, data.get(LONG, next));
            }
            if ((length & 4) != 0) {
                hash = Murmur2.add(hash, data.get(INT, next));
            }
            hash ^= (int) ByteRows.tail(data, start + length, length & 3);
            hashes.set(INT, (at + i) * Integer.BYTES, Murmur2.finish((length & 3) == 0 ? hash : hash * Murmur2.FACTOR));
        }
    }
}
