package io.lanework.joins;

/** How a hash join partitions its input. All give the same rows, and more may be added. */
public enum PartitionScheme {
    /** The planner chooses. */
    AUTO,

    /** No partitions: {@link JoinAlgorithm#NO_PARTITION_HASH}. Each of the others makes it {@link JoinAlgorithm#RADIX_HASH}. */
    NONE,

    /** A histogram gives each worker its own chunk of every partition. */
    RADIX,

    /** Each worker partitions its chunk of the input into its own memory, and a partition is read from all chunks. */
    CHUNKED,

    /** No histogram: each worker appends to its own list of blocks for each partition. Always combines its writes. */
    PRIVATE_ONE_SCAN,

    /** No histogram: all workers append to one list of blocks for each partition. Always combines its writes. */
    SHARED_ONE_SCAN,

    /** No row moves: the partitions are those that {@link Join#partitioned} declares. */
    IMPLICIT
}
