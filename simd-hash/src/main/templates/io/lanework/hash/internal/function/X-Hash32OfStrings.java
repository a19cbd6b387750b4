// #variants type=int function=Murmur3,Murmur2
package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.jit.CpuFeature;
import io.lanework.kernels.internal.jit.KernelDispatch;

/** The scalar {@link BytesKernel} of {@link $function$}. */
class $function$OfStrings implements BytesKernel {
    static final KernelDispatch<BytesKernel> DISPATCH = dispatch(false);
    // #if function=Murmur3
    static final KernelDispatch<BytesKernel> SPARK_DISPATCH = dispatch(true);
    // #end

    /** Whether each of the one to three bytes after the last whole int is sign-extended and added as an int, as by Spark. */
    final boolean signedTail;

    $function$OfStrings(boolean signedTail) {
        this.signedTail = signedTail;
    }

    private static KernelDispatch<BytesKernel> dispatch(boolean signedTail) {
        String name = (signedTail ? "Spark's " : "") + "$function$ of strings";
        return new KernelDispatch<>(
                name,
                new $function$OfStrings(signedTail),
                () -> new Vector$function$OfStrings(signedTail),
                BytesKernel::warmUp,
                CpuFeature.INT_SHUFFLES,
                CpuFeature.TWO_VECTOR_SHUFFLES);
    }

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = rows.data;
        $asNative(data, hashes);
        long[] offsets = rows.offsets;
        long base = rows.base;
        for (int i = from; i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            int hash = $get(hashes, at + i);
            // #if function=Murmur2
            hash ^= length;
            // #end
            long next = start;
            for (long end = start + (length & -Long.BYTES); next != end; next += Long.BYTES) {
                hash = $function$.addLong(hash, NativeMemory.getLong(data, next));
            }
            if ((length & 4) != 0) {
                hash = $function$.add(hash, NativeMemory.getInt(data, next));
            }
            int tail = (int) ByteRows.tail(data, start + length, length & 3);
            // #if function=Murmur2
            $set(hashes, at + i, Murmur2.finish((length & 3) == 0 ? hash : (hash ^ tail) * Murmur2.FACTOR));
            // #else
            for (int left = signedTail ? length & 3 : 0; left > 0; left--, tail >>>= 8) {
                hash = Murmur3.add(hash, (byte) tail);
            }
            $set(hashes, at + i, Murmur3.finish(signedTail ? hash : hash ^ Murmur3.scramble(tail), length));
            // #end
        }
    }
}
