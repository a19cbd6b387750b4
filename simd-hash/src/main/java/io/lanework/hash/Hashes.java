package io.lanework.hash;

import io.lanework.hash.internal.HashSpec;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Hash functions for columns, and partitioners that agree with other projects. None of them is cryptographic.
 *
 * <p>A function with a name of its own never changes. It is given the bytes that a column stores: numbers little-endian,
 * and floats by their raw bits. A null leaves the seed as it is.
 */
public final class Hashes {
    private static final int SPARK_SEED = 42;
    private static final int KAFKA_SEED = 0x9747B28C;

    private Hashes() {}

    /** {@return the {@link #defaultHash} of each row of {@code columns}, which must be one or more, of one size} */
    public static long[] hash(Column... columns) {
        long[] hashes = new long[columns.length == 0 ? 0 : columns[0].size()];
        defaultHash().hash(List.of(columns), MemorySegment.ofArray(hashes), Workspace.temporary());
        return hashes;
    }

    /**
     * Returns the 64-bit hash to use where no other is prescribed. Any of its bits may choose a partition or a slot. The
     * two zeros of a float hash alike, as do all NaNs, and it matters which column of a row is null.
     *
     * <p>Its values may change from one version to the next, so do not store them.
     */
    public static Hasher defaultHash() {
        return new Hasher("default hash", HashSpec.DEFAULT, 0);
    }

    /** {@return MurmurHash3_x86_32, with seed 0} */
    public static Hasher murmur3() {
        return new Hasher("Murmur3", HashSpec.MURMUR3, 0);
    }

    /** {@return XXH64, with seed 0} */
    public static Hasher xxh64() {
        return new Hasher("XXH64", HashSpec.XXH64, 0);
    }

    /** {@return the 64-bit XXH3, with seed 0} */
    public static Hasher xxh3() {
        return new Hasher("XXH3", HashSpec.XXH3, 0);
    }

    /**
     * Returns Spark SQL's 32-bit {@code hash} function, with its seed of 42. It differs from {@link #murmur3} in the last
     * bytes of a string, and hashes the two zeros of a float alike, and all NaNs.
     *
     * <p>Give booleans, bytes, shorts and dates as ints; timestamps, and the unscaled digits of a decimal with a
     * precision up to 18, as longs; those of a wider decimal as 128-bit integers; and strings, which must have the
     * default collation, as UTF-8.
     */
    public static Hasher sparkHash() {
        return new Hasher("Spark hash", HashSpec.SPARK, SPARK_SEED);
    }

    /**
     * {@return Spark's {@code HashPartitioning}, for one or more columns given as to {@link #sparkHash}}
     *
     * @param partitions at least 1
     */
    public static HashPartitioner sparkPartitioner(int partitions) {
        return new HashPartitioner(sparkHash(), partitions);
    }

    /**
     * Returns Iceberg's {@code bucket} transform of one column. Give dates as ints, times and timestamps as longs that
     * count microseconds, strings as UTF-8, and UUIDs as their 16 bytes, most significant first. Iceberg has no buckets
     * of floats. A null, whose bucket is null, gets -1.
     *
     * @param partitions the number of buckets, at least 1
     */
    public static HashPartitioner icebergPartitioner(int partitions) {
        return new HashPartitioner(new Hasher("Iceberg bucket", HashSpec.ICEBERG, 0), partitions);
    }

    /** As {@link #icebergPartitioner}, for the unscaled digits of decimals, as ints, longs or 128-bit integers. */
    public static HashPartitioner icebergDecimalPartitioner(int partitions) {
        return new HashPartitioner(new Hasher("Iceberg decimal bucket", HashSpec.ICEBERG_DECIMAL, 0), partitions);
    }

    /**
     * Returns the default partitioner of Kafka's Java producer, for one column of keys. Numbers count as Kafka's
     * serializer for their type writes them, and other values as their bytes. A null key, which Kafka may send to any
     * partition, gets -1.
     *
     * @param partitions at least 1
     */
    public static HashPartitioner kafkaPartitioner(int partitions) {
        return new HashPartitioner(new Hasher("Kafka hash", HashSpec.KAFKA, KAFKA_SEED), partitions);
    }
}
