package io.lanework.joins.internal.keys;

import io.lanework.kernels.internal.batch.TupleSource;

/** A source that changes the keys of another, or leaves some out. It spans the same rows, at the same width. */
public interface DerivedKeys extends TupleSource {
    TupleSource input();

    @Override
    default int rows() {
        return input().rows();
    }

    @Override
    default int keyWidth() {
        return input().keyWidth();
    }
}
