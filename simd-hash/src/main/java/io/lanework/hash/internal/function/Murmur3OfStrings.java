package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.INT;
import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.CpuFeature;
import io.lanework.kernels.internal.simd.KernelDispatch;
import java.lang.foreign.MemorySegment;

/** The scalar {@link BytesKernel} of {@link Murmur3}. */
@SuppressWarnings("ClassInitializationDeadlock") // the lambda that names the subclass runs after both are initialized
class Murmur3OfStrings implements BytesKernel {
    /** What becomes of the one to three bytes after the last whole int. */
    enum Tail {
        STANDARD,
        /** Each is sign-extended and added as an int of its own. */
        SPARK
    }

    static final KernelDispatch<BytesKernel> DISPATCH = dispatch(Tail.STANDARD);
    static final KernelDispatch<BytesKernel> SPARK_DISPATCH = dispatch(Tail.SPARK);

    final Tail rule;

    Murmur3OfStrings(Tail rule) {
        this.rule = rule;
    }

    private static KernelDispatch<BytesKernel> dispatch(Tail rule) {
        return new KernelDispatch<>(
                "Murmur3 of strings, " + rule,
                new Murmur3OfStrings(rule),
                () -> new VectorMurmur3OfStrings(rule),
                BytesKernel::warmUp,
                CpuFeature.INT_SHUFFLES);
    }

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = Segments.asNative(rows.data());
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets();
        long base = rows.base();
        for (int i = from; i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            int hash = hashes.get(INT, (at + i) * Integer.BYTES);
            long next = start;
            for (long end = start + (length & -Long.BYTES); next != end; next += Long.BYTES) {
                hash = Murmur3.addLong(hash, data.get(LONG, next));
            }
            if ((length & 4) != 0) {
                hash = Murmur3.add(hash, data.get(INT, next));
            }
            int tail = (int) ByteRows.tail(data, start + length, length & 3);
            if (rule == Tail.STANDARD) {
                hash ^= Murmur3.scramble(tail);
            } else {
                for (int left = length & 3; left > 0; left--, tail >>>= 8) {
                    hash = Murmur3.add(hash, (byte) tail);
                }
            }
            hashes.set(INT, (at + i) * Integer.BYTES, Murmur3.finish(hash, length));
        }
    }
}
