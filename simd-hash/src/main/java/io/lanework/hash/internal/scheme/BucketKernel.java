package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.WarmUpData;
import java.lang.foreign.MemorySegment;

/**
 * Kernels for the buckets of the linear, chained and cuckoo tables. A bucket is one cache line:
 *
 * <pre>
 * long keys:  k0 k1 k2 k3 k4          | v0 v1 v2 v3 v4       | state
 * int keys:   k0 k1 k2 k3 k4 k5 k6 -- | v0 v1 v2 v3 v4 v5 v6 | state
 * </pre>
 *
 * <p>Slots fill in order, and every byte starts as 0xFF. The state is the complement of the number of keys, or {@link
 * #OVERFLOWED}; so it is negative, like the value of an empty slot. A probe takes the value of the first slot whose key
 * matches, and the state if none does, and a negative result is a miss. That takes no branch and reserves no key.
 */
public interface BucketKernel {
    int BYTES = 64;
    int STATE = 60;

    /** The bucket is full, and a key has moved on from it to the next. */
    int OVERFLOWED = Integer.MIN_VALUE;

    /** Another thread is adding a key. */
    int LATCHED = 0;

    static KernelDispatch<BucketKernel> of(int keyWidth) {
        return keyWidth == Integer.BYTES ? ScalarIntBuckets.DISPATCH : ScalarLongBuckets.DISPATCH;
    }

    static int slots(int keyWidth) {
        return STATE / (keyWidth + Integer.BYTES);
    }

    /** Writes the value that each key has in its home bucket; or -1 or the state, if it has none. */
    void findAtHome(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values);

    /**
     * As {@link #insert}, but a key whose home is full and lacks it stays out. Writes to {@code states} the state of such
     * a home, and 0 for any other key.
     */
    int place(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values, int[] states);

    /** Probes linearly, as the next two do. Writes the value of each key, or a negative number. Returns whether all were found, and spoils {@code homes}. */
    boolean find(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values);

    /** Adds each absent key with its value, and replaces the value of a present one by the table's. Returns the keys added. */
    int insert(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values);

    /** As {@link #insert}, while other threads insert too. */
    int insertLatched(MemorySegment table, MemorySegment keys, long first, int count, int[] homes, int[] values);

    static void warmUp(BucketKernel kernel, WarmUpData data, int count) {
        int buckets = count / 4 + 2; // crowded, so that buckets overflow
        MemorySegment table = data.spare.asSlice(0, (long) buckets * BYTES).fill((byte) -1);
        int[] homes = data.ints(0);
        for (int i = 0; i < 2 * count; i++) {
            homes[i] = (i * i + i / 3) % buckets;
        }
        int[] values = data.ints(1);
        kernel.insertLatched(table, data.random, 0, count / 8, homes, values);
        for (int turn = 1; turn <= 3; turn++) {
            int rows = turn * count / 3; // some keys are known and some new, whichever method comes first
            if ((turn + count) % 2 == 0) {
                kernel.place(table, data.random, 0, rows, homes, values, data.ints(2));
            } else {
                kernel.insert(table, data.random, 0, rows, homes, values);
            }
        }
        kernel.insertLatched(table, data.random, 0, count / 2 + 1, homes, values);
        for (int repeat = 0; repeat < 4; repeat++) {
            int[] overwritten = data.ints(2);
            System.arraycopy(homes, 0, overwritten, 0, 2 * count);
            kernel.find(table, data.random, 0, 2 * count, overwritten, values);
        }
    }
}
