package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The scalar {@link BytesKernel} of {@link Xxh64}. */
@SuppressWarnings("ClassInitializationDeadlock") // the lambda that names the subclass runs after both are initialized
class Xxh64OfStrings implements BytesKernel {
    static final int STRIPE = 32;

    static final KernelDispatch<BytesKernel> DISPATCH = new KernelDispatch<>(
            "XXH64 of strings",
            new Xxh64OfStrings(),
            () -> new VectorXxh64OfStrings(),
            BytesKernel::warmUp,
            CpuFeature.LONG_SHUFFLES,
            CpuFeature.LONG_MULTIPLY);

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        addStripes(rows, from, to, hashes, at);
        MemorySegment data = Segments.asNative(rows.data);
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int i = from; i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            long hash = NativeMemory.getLong(hashes, (at + i) * Long.BYTES) + Xxh64.PRIME_5 + length;
            for (int next = length & -STRIPE; next != (length & -8); next += 8) {
                hash = Xxh64.addLong(hash, NativeMemory.getLong(data, start + next));
            }
            long tail = ByteRows.tail(data, start + length, length & 7);
            if ((length & 4) != 0) {
                hash = Xxh64.addInt(hash, (int) tail);
                tail >>>= 32;
            }
            for (int left = length & 3; left > 0; left--, tail >>>= 8) {
                hash = Long.rotateLeft(hash ^ ((tail & 0xFF) * Xxh64.PRIME_5), 11) * Xxh64.PRIME_1;
            }
            NativeMemory.setLong(hashes, (at + i) * Long.BYTES, Xxh64.avalanche(hash));
        }
    }

    /** Absorbs the whole stripes of each long row. It leaves the seed with which a short row's code gives the hash. */
    static void addStripes(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = Segments.asNative(rows.data);
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int i = from; i < to; i++) {
            long next = base + offsets[i];
            long end = next + ((offsets[i + 1] - offsets[i]) & -STRIPE);
            if (next != end) {
                long c = NativeMemory.getLong(hashes, (at + i) * Long.BYTES);
                long a = c + Xxh64.PRIME_1 + Xxh64.PRIME_2;
                long b = c + Xxh64.PRIME_2;
                long d = c - Xxh64.PRIME_1;
                do {
                    a = Xxh64.round(a, NativeMemory.getLong(data, next));
                    b = Xxh64.round(b, NativeMemory.getLong(data, next + 8));
                    c = Xxh64.round(c, NativeMemory.getLong(data, next + 16));
                    d = Xxh64.round(d, NativeMemory.getLong(data, next + 24));
                    next += STRIPE;
                } while (next != end);
                hashes.set(LONG, (at + i) * Long.BYTES, Xxh64.join(a, b, c, d) - Xxh64.PRIME_5);
            }
        }
    }
}
