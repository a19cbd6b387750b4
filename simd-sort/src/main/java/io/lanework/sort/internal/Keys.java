package io.lanework.sort.internal;

import io.lanework.kernels.internal.scan.DoubleArrayEncoder;
import io.lanework.kernels.internal.scan.Encoder;
import io.lanework.kernels.internal.scan.FloatArrayEncoder;
import io.lanework.kernels.internal.scan.IntArrayEncoder;
import io.lanework.kernels.internal.scan.IntEncoder;
import io.lanework.kernels.internal.scan.LongArrayEncoder;
import io.lanework.kernels.internal.scan.LongEncoder;
import io.lanework.kernels.internal.simd.Twins;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Keys to sort in place, with the kernels for their type and storage.
 *
 * @param data a native segment or an array
 * @param first the index in {@code data} of the first key
 * @param segment exactly the keys
 */
public record Keys<D>(
        D data, long first, MemorySegment segment, int width, Twins<SortKernel<D>> twins, Twins<Encoder<D>> encoders) {
    public static Keys<MemorySegment> of(MemorySegment nativeKeys, int width) {
        return new Keys<>(nativeKeys, 0, nativeKeys, width, kernels(width), encoders(width));
    }

    /** Returns null for keys on the heap that are not elements of their array. */
    static @Nullable Keys<?> inPlace(MemorySegment keys, int width) {
        if (keys.isNative()) {
            return of(keys, width);
        }
        long first = keys.address() / width;
        Keys<?> elements = switch (keys.heapBase().orElseThrow()) {
            case int[] array -> new Keys<>(array, first, keys, 4, IntArraySort.TWINS, IntArrayEncoder.TWINS);
            case long[] array -> new Keys<>(array, first, keys, 8, LongArraySort.TWINS, LongArrayEncoder.TWINS);
            case float[] array -> new Keys<>(array, first, keys, 4, FloatArraySort.TWINS, FloatArrayEncoder.TWINS);
            case double[] array -> new Keys<>(array, first, keys, 8, DoubleArraySort.TWINS, DoubleArrayEncoder.TWINS);
            default -> null;
        };
        return elements != null && elements.width == width && keys.address() % width == 0 ? elements : null;
    }

    static Twins<SortKernel<MemorySegment>> kernels(int width) {
        return width == Integer.BYTES ? IntSort.TWINS : LongSort.TWINS;
    }

    static Twins<Encoder<MemorySegment>> encoders(int width) {
        return width == Integer.BYTES ? IntEncoder.TWINS : LongEncoder.TWINS;
    }

    long count() {
        return segment.byteSize() / width;
    }

    long least() {
        return width == Integer.BYTES ? Integer.MIN_VALUE : Long.MIN_VALUE;
    }

    long greatest() {
        return ~least();
    }
}
