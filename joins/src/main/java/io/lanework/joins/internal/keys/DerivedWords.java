package io.lanework.joins.internal.keys;

import io.lanework.radix.internal.Source;

/** A source that changes the words of another, or leaves some out. It spans the same rows, at the same width. */
public interface DerivedWords extends Source {
    Source words();

    @Override
    default int rows() {
        return words().rows();
    }

    @Override
    default int keyWidth() {
        return words().keyWidth();
    }
}
