package io.lanework.kernels;

/**
 * The kernels that one kind of work runs on. A kernel may serve several groups, and a group holds only the kernels of the
 * modules that are present. Later releases may add groups.
 */
public enum KernelGroup {
    /** Prefix sums, bounds, take and filter. */
    COLUMNS,

    /** Histograms, radix partitioners and the radix sort. */
    PARTITIONING,

    /** Sorts in place, argsort and top-k. Where they find a few sorted runs, they also use {@link #MERGES}. */
    SORTS,

    /** Merges, the merge sort and sorting networks. */
    MERGES,

    /** Hash functions, hash partitioners, Bloom filters and hash tables. */
    HASHES,

    /** Joins by any algorithm, on any keys. */
    JOINS,
    /** Comparisons and string tests. */
    PREDICATES,
    /** Grouping by any keys. Functions that order values, such as a median or the minimum of a dictionary, also use {@link #SORTS}. */
    AGGREGATES,
    /** Sums, differences and products of columns. */
    ARITHMETIC
}
