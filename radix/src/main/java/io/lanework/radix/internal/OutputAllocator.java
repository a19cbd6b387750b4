package io.lanework.radix.internal;

/** Hands out the places in a partitioning's output for each partition's next tuples. */
interface OutputAllocator {
    /** Claims places in a row for at least one of {@code count} tuples. Returns what {@link #granted} makes. */
    long claim(int partition, int count);

    static long granted(int place, int count) {
        return ((long) place << Integer.SIZE) | count;
    }
}
