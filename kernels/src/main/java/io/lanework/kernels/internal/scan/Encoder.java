package io.lanework.kernels.internal.scan;

/** The kernel that applies a {@link KeyCode} in place, to keys held in a {@code D}. */
public interface Encoder<D> {
    void encode(D keys, long first, int count, KeyCode code);

    void decode(D keys, long first, int count, KeyCode code);
}
