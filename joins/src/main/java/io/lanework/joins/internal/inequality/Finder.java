package io.lanework.joins.internal.inequality;

import io.lanework.joins.internal.match.LookupResults;

/** One worker's way to find the partners of probe rows in an index. */
interface Finder {
    /** Writes the first hits of a batch. */
    void find(CodedRows batch, LookupResults hits);

    /** Writes further hits of the same batch, or returns false if it has none. */
    default boolean findMore(CodedRows batch, LookupResults hits) {
        return false;
    }
}
