package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.work.Operation;

/** A way to lay tables out, for keys of one width. */
public interface Scheme {
    /** The memory for {@code keys} keys: a multiple of 8 bytes. */
    long bytesFor(long keys);

    Table newHandle(Operation operation);

    /** Whether all keys must be inserted twice: first while the layout is {@linkplain Layout#surveying surveying}. */
    default boolean needsSurvey() {
        return false;
    }

    /** Readies a surveyed table for its keys, and returns whether it has room for them. */
    default boolean endSurvey(Layout table, Operation operation) {
        return true;
    }

    /** Whether a key may find no place in a table that is not full. */
    default boolean canFail() {
        return false;
    }

    /** Whether the size of a table follows the number of its keys. */
    default boolean isHashed() {
        return true;
    }
}
