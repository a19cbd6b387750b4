package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * Chaining: a directory of links to lists of buckets. The high half of a link is a Bloom filter of its list, two bits a
 * key, inverted. A key that fails it is sent to bucket 0, which stays empty and in the cache. A full bucket names the
 * next in its state.
 */
final class ChainedTable extends BucketTable {
    private static final int STRIPE_BITS = 3;

    /** A handle takes this many buckets from the table at once. */
    private static final int CLAIM = 8;

    private MemorySegment links = MemorySegment.NULL;
    private int nextFree;
    private int endFree;

    ChainedTable(int keyWidth, Operation operation) {
        super(keyWidth, operation);
    }

    /** A list fills half a bucket on average. That takes about one bucket a link. */
    private static int stripes(long keys, int keyWidth, int bits) {
        return stripes(2 * keys / BucketKernel.slots(keyWidth), bits);
    }

    static long bytesFor(long keys, int keyWidth) {
        long links = (long) stripes(keys, keyWidth, STRIPE_BITS) << STRIPE_BITS;
        return links * Long.BYTES + (links + links / 8 + 4 * CLAIM) * BucketKernel.BYTES;
    }

    @Override
    public void use(TableMemory layout) {
        int stripes = stripes(layout.capacity, keyWidth, STRIPE_BITS);
        use(layout, stripes, STRIPE_BITS);
        links = layout.memory.asSlice(0, ((long) stripes << STRIPE_BITS) * Long.BYTES);
        buckets = layout.memory.asSlice(links.byteSize());
        nextFree = endFree = 0;
    }

    private static int tags(long key, long seed) {
        long hash = rehash(key, seed);
        return (1 << (int) (hash >>> 59)) | (1 << (int) (hash >>> 54));
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        followLinks(keys, first, count);
        fetch(homes, count).findAtHome(buckets, keys, first, count, homes, values);
        while (further.selectAtMost(values, count, fullState - 1)) {
            further.gather(keys, first, values);
            for (int i = 0; i < further.size; i++) {
                further.homes[i] = fullState - further.values[i];
            }
            findFurther(values);
        }
        return Bits.areNonNegative(values, count);
    }

    private void followLinks(MemorySegment keys, long first, int count) {
        MemorySegment directory = Segments.asNative(links);
        long seed = table.seed;
        for (int i = 0; i < count; i++) {
            long link = NativeMemory.getLong(directory, (long) homes[i] * Long.BYTES);
            int unseen = tags(keyAt(keys, (first + i) * keyWidth), seed) & (int) (link >>> Integer.SIZE);
            homes[i] = (int) link & ~Bits.maskIfNegative(unseen | -unseen);
        }
    }

    @Override
    int insertAlone(MemorySegment keys, long first, int count, int[] values) {
        findHomes(keys, first, count);
        if (!tagLinks(keys, first, count)) {
            return FULL;
        }
        int added = fetch(homes, count).place(buckets, keys, first, count, homes, values, states);
        while (further.selectAtMost(states, count, fullState)) {
            further.gather(keys, first, values);
            for (int i = 0; i < further.size; i++) {
                further.homes[i] = after(homes[further.placeOf(i)]);
                if (further.homes[i] < 0) {
                    return FULL;
                }
            }
            added += placeFurther();
            further.scatter(values);
            further.scatter(further.homes, homes);
            further.scatter(furtherStates, states);
        }
        return added;
    }

    /** Replaces each home by the first bucket of its list, and returns whether there were buckets enough. */
    private boolean tagLinks(MemorySegment keys, long first, int count) {
        for (int i = 0; i < count; i++) {
            long link = (long) homes[i] * Long.BYTES;
            if (nextFree == endFree && !claim()) {
                return false;
            }
            int head = intAt(links, link);
            homes[i] = (head & ~Bits.maskIfNegative(head)) | (nextFree & Bits.maskIfNegative(head));
            nextFree += Bits.oneIfNegative(head);
            setInt(links, link, homes[i]);
            setInt(links, link + 4, intAt(links, link + 4) & ~tags(keyAt(keys, (first + i) * keyWidth), table.seed));
        }
        return true;
    }

    /** Returns the bucket that follows a full one, or -1 if there is none to be had. */
    private int after(int bucket) {
        if (intAt(buckets, stateOffset(bucket)) == fullState) {
            if (nextFree == endFree && !claim()) {
                return -1;
            }
            setInt(buckets, stateOffset(bucket), fullState - nextFree++);
        }
        return fullState - intAt(buckets, stateOffset(bucket));
    }

    private boolean claim() {
        nextFree = 1 + table.handedOut.getAndAdd(CLAIM);
        endFree = nextFree + CLAIM;
        return endFree <= buckets.byteSize() / BucketKernel.BYTES;
    }
}
