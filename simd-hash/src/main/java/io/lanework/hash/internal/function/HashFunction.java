package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.KernelDispatch;
import org.jspecify.annotations.Nullable;

/** The hash functions, and the kernels of each. */
public enum HashFunction {
    DEFAULT(Long.BYTES),
    XXH64(Long.BYTES),
    XXH3(Long.BYTES),
    MURMUR3(Integer.BYTES),
    /** Differs from {@link #MURMUR3} in the last bytes of a length that is no multiple of 4. */
    SPARK_MURMUR3(Integer.BYTES),
    /** Reads ints and longs as big-endian. */
    KAFKA_MURMUR2(Integer.BYTES);

    private final int width;

    HashFunction(int width) {
        this.width = width;
    }

    /** The bytes in a hash. */
    public int width() {
        return width;
    }

    /** The kernel for keys of 4, 8 or 16 bytes. */
    public KernelDispatch<WordKernel> words(int keyWidth) {
        return switch (this) {
            case DEFAULT ->
                byWidth(
                        keyWidth,
                        DefaultHashOfInts.DISPATCH,
                        DefaultHashOfLongs.DISPATCH,
                        DefaultHashOfInt128s.DISPATCH);
            case XXH64 -> byWidth(keyWidth, Xxh64OfInts.DISPATCH, Xxh64OfLongs.DISPATCH, Xxh64OfInt128s.DISPATCH);
            case XXH3 -> byWidth(keyWidth, Xxh3OfInts.DISPATCH, Xxh3OfLongs.DISPATCH, Xxh3OfInt128s.DISPATCH);
            case MURMUR3, SPARK_MURMUR3 ->
                byWidth(keyWidth, Murmur3OfInts.DISPATCH, Murmur3OfLongs.DISPATCH, Murmur3OfInt128s.DISPATCH);
            case KAFKA_MURMUR2 ->
                byWidth(keyWidth, Murmur2OfInts.DISPATCH, Murmur2OfLongs.DISPATCH, Murmur2OfInt128s.DISPATCH);
        };
    }

    private static <T> T byWidth(int keyWidth, T ints, T longs, T int128s) {
        return keyWidth == Integer.BYTES ? ints : keyWidth == Long.BYTES ? longs : int128s;
    }

    /** A kernel for one worker. */
    public BytesKernel newBytesKernel() {
        KernelDispatch<BytesKernel> dispatch = strings();
        return dispatch != null
                ? BytesKernel.pickingFrom(dispatch)
                : this == XXH3 ? new Xxh3OfStrings() : new DefaultHash();
    }

    /** The kernel for strings, unless the function rests on 128-bit products, which lanes lack. */
    public @Nullable KernelDispatch<BytesKernel> strings() {
        return switch (this) {
            case DEFAULT, XXH3 -> null;
            case XXH64 -> Xxh64OfStrings.DISPATCH;
            case MURMUR3 -> Murmur3OfStrings.DISPATCH;
            case SPARK_MURMUR3 -> Murmur3OfStrings.SPARK_DISPATCH;
            case KAFKA_MURMUR2 -> Murmur2OfStrings.DISPATCH;
        };
    }
}
