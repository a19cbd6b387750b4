package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;

/** A layout of hash tables, for keys of one width. */
public interface TableFormat {
    /** The memory for {@code keys} keys: a multiple of 8 bytes. */
    long bytesFor(long keys);

    TableHandle newHandle(Operation operation);

    /** Whether all keys must be inserted twice: first while the layout is {@linkplain TableMemory#surveying surveying}. */
    default boolean needsSurvey() {
        return false;
    }

    /** Readies a surveyed table for its keys, and returns whether it has room for them. */
    default boolean endSurvey(TableMemory table, Operation operation) {
        return true;
    }

    /** A table holds any value of up to this many bits. */
    default int valueBits() {
        return Integer.SIZE - 1;
    }

    /** Returns a format like this one that holds values of {@code bits} bits, if that takes no more memory for {@code keys} keys. */
    default TableFormat holding(int bits, long keys) {
        return this;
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
