package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.key.DoubleArrayEncoder;
import io.lanework.kernels.internal.key.Encoder;
import io.lanework.kernels.internal.key.FloatArrayEncoder;
import io.lanework.kernels.internal.key.IntArrayEncoder;
import io.lanework.kernels.internal.key.KeyEncoding;
import io.lanework.kernels.internal.key.LongArrayEncoder;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Keys to sort in place, with the kernels for their type and storage.
 *
 * @param data a native segment or an array
 * @param first the index in {@code data} of the first key
 * @param segment exactly the keys
 */
public record SortableKeys<D>(
        D data,
        long first,
        MemorySegment segment,
        int width,
        KernelDispatch<SortKernel<D>> dispatch,
        KernelDispatch<Encoder<D>> encoders) {
    public static SortableKeys<MemorySegment> of(MemorySegment nativeKeys, int width) {
        return new SortableKeys<>(nativeKeys, 0, nativeKeys, width, kernels(width), Encoder.of(width));
    }

    /** Returns null for keys on the heap that are not elements of their array, or that hide it by being read-only. */
    public static @Nullable SortableKeys<?> inPlace(MemorySegment keys, int width) {
        if (keys.isNative()) {
            return of(keys, width);
        }
        long first = keys.address() / width;
        SortableKeys<?> elements = switch (keys.heapBase().orElse(null)) {
            case int[] array ->
                new SortableKeys<>(array, first, keys, 4, IntArraySort.DISPATCH, IntArrayEncoder.DISPATCH);
            case long[] array ->
                new SortableKeys<>(array, first, keys, 8, LongArraySort.DISPATCH, LongArrayEncoder.DISPATCH);
            case float[] array ->
                new SortableKeys<>(array, first, keys, 4, FloatArraySort.DISPATCH, FloatArrayEncoder.DISPATCH);
            case double[] array ->
                new SortableKeys<>(array, first, keys, 8, DoubleArraySort.DISPATCH, DoubleArrayEncoder.DISPATCH);
            case null, default -> null;
        };
        return elements != null && elements.width == width && keys.address() % width == 0 ? elements : null;
    }

    static KernelDispatch<SortKernel<MemorySegment>> kernels(int width) {
        return width == Integer.BYTES ? IntSort.DISPATCH : LongSort.DISPATCH;
    }

    /** Encodes some keys in place, and returns the index after them. */
    long encode(long from, int count, KeyEncoding code) {
        encoders.pick(count).encode(data, first + from, count, code);
        return from + count;
    }

    /** Undoes {@link #encode}. */
    long decode(long from, int count, KeyEncoding code) {
        encoders.pick(count).decode(data, first + from, count, code);
        return from + count;
    }

    long count() {
        return segment.byteSize() / width;
    }

    public long least() {
        return width == Integer.BYTES ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    long greatest() {
        return ~least();
    }
}
