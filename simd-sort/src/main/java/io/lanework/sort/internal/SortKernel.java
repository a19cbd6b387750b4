package io.lanework.sort.internal;

import java.lang.foreign.MemorySegment;

/** Kernels that sort in place the keys held in a {@code D}: a segment or an array. Ranges exclude their end. */
public interface SortKernel<D> {
    /** Nothing can cancel the JDK's sort, which takes up to a tenth of a second for this many keys. */
    int MAX_FOR_THE_JDK = 1 << 20;

    /**
     * Lets the JDK sort a range, and returns whether it did. Only the scalar kernel does: the JDK's sort has SIMD code of
     * its own on x86, and compiles quickly.
     */
    boolean trySortAll(D keys, long from, long to);

    /** The fewest keys that a network takes in vector registers. */
    int smallestNetwork();

    /** The most keys that a network takes. */
    int largestNetwork();

    /** Sorts {@code size} keys: a power of two from the smallest network to the largest. */
    void network(D keys, long first, int size);

    /** Sorts a few keys without vectors. */
    void insertionSort(D keys, long from, long to);

    /** Moves the keys that are at most {@code threshold} before the others, and returns where the others start. */
    long partition(D keys, long from, long to, long threshold);

    /** Whether a {@link BucketPass} is faster than this kernel's partitions. */
    boolean shouldSpread();

    /** Adds one to the place of each key's bucket. */
    void count(D keys, long from, int count, Buckets buckets);

    /** Copies each key to its bucket, whose place falls from its end to its start. */
    void scatter(D keys, long from, int count, Buckets buckets);

    /** The keys that {@link #sortWindow} takes: the size of a network. */
    default int window() {
        return largestNetwork() / 2;
    }

    /** Writes a window of native keys in ascending order. */
    void sortWindow(MemorySegment window, long first, D keys, long at);

    /** The median of three medians of three keys, which lie {@code stride} apart. */
    long ninther(D keys, long first, long stride);

    /** Returns the first index whose key is less than the one before, or {@code to}. */
    long ascendingUntil(D keys, long from, long to);

    /** Returns the first index whose key is greater than the one before, or {@code to}. */
    long descendingUntil(D keys, long from, long to);

    /** Swaps the keys from {@code first} upwards with those from {@code end} downwards. */
    void mirror(D keys, long first, long end, long count);

    static <D> void warmUp(SortKernel<D> kernel, D keys, MemorySegment spare, int count) {
        kernel.partition(keys, 0, count % 8 == 0 ? count : 128 + 2 * count, kernel.ninther(keys, count, 1));
        for (int size = kernel.smallestNetwork(); size <= kernel.largestNetwork(); size *= 2) {
            if (size != kernel.largestNetwork() / 2) { // the largest network runs that one on its halves
                kernel.network(keys, 0, size);
            }
        }
        if (kernel.shouldSpread()) {
            kernel.sortWindow(spare, 0, keys, 256);
        }
        kernel.ascendingUntil(keys, 0, count + count / 2);
        kernel.mirror(keys, 0, count, count / 2);
        kernel.descendingUntil(keys, 0, count + count % 2 * 64);
    }
}
