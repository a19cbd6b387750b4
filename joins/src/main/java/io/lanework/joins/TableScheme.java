package io.lanework.joins;

/** How a hash join lays out its tables. All give the same rows, and more may be added. */
public enum TableScheme {
    /** {@link #ARRAY} where that is the smaller; else {@link #PACKED} for mostly unique keys, if memory is plentiful; else {@link #LINEAR}. */
    AUTO,

    /** Buckets of one cache line. A key whose bucket is full goes to the next. */
    LINEAR,

    /** Lists of buckets. Each link holds a tiny Bloom filter of its list, where most misses end. */
    CHAINED,

    /** Linear probing in which a key far from its home displaces one that is nearer to its own. */
    ROBIN_HOOD,

    /** Each key lies within a fixed neighbourhood of its home. */
    HOPSCOTCH,

    /** Each key lies in one of two buckets. */
    CUCKOO,

    /** A bitmap with running counts, over an array with no empty slots. The smallest for sparse keys. */
    CONCISE,

    /** The key less the least is the index. Refused if the build keys span more than 32 values a row, plus 4,096. */
    ARRAY,

    /**
     * One long a slot, which holds the row id and the bits of the key's hash that the slot does not imply. The cheapest to probe.
     * {@link #LINEAR} takes its place in partitions that are declared, spilled or oversized, and in one table of duplicate keys.
     */
    PACKED
}
