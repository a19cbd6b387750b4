package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.jit.Segments.LONG;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Prefetch;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The default hash. A word is added to the scrambled seed and goes through the finalizer of SplitMix64, so under one seed
 * no two words collide. A byte string is folded by 128-bit products, two for each step of 32 bytes.
 */
final class DefaultHash implements BytesKernel {
    static final long SEED_FACTOR = 0x9E3779B97F4A7C15L;
    static final long FACTOR_1 = 0xBF58476D1CE4E5B9L;
    static final long FACTOR_2 = 0x94D049BB133111EBL;

    /** Keeps zero from hashing to zero. These are digits of pi, as are the next. */
    static final long SEED_OFFSET = 0x243F6A8885A308D3L;

    private static final long SECRET = 0x13198A2E03707344L;

    private static final int STEP = 32;
    private static final int MAX_PREFETCHED = 1 << 18;

    static long ofInt(int key, long seed) {
        return ofLong(key, seed);
    }

    static long ofLong(long key, long seed) {
        return mix(key + start(seed));
    }

    static long ofInt128(long low, long high, long seed) {
        return mix(ofLong(low, seed) + high);
    }

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        // Rows of a few steps each have unpredictable branches, behind which their cache misses would not overlap.
        long bytes = rows.span(from, to);
        boolean areMedium = bytes > (long) STEP * (to - from) && bytes <= MAX_PREFETCHED;
        Prefetch.range(rows.data, rows.base + rows.offsets[from], areMedium ? bytes : 0);
        foldLeadingSteps(rows, from, to, hashes, at);
        foldLastStep(rows, from, to, hashes, at);
    }

    @Override
    public boolean takesGaps() {
        return true;
    }

    /** Folds all but the last step of each long row into its seed. */
    private static void foldLeadingSteps(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = Segments.asNative(rows.data);
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets;
        long[] ends = rows.ends;
        long base = rows.base;
        for (int i = from; i < to; i++) {
            if (ends[i + 1] - offsets[i] > STEP) {
                long next = base + offsets[i];
                long last = base + ends[i + 1] - STEP; // overlaps the step before it
                long front = start(NativeMemory.getLong(hashes, (at + i) * Long.BYTES));
                long back = Long.rotateLeft(front, 47) + SECRET;
                long secret = Long.rotateLeft(front, 29) ^ SECRET;
                do {
                    front = fold(
                            NativeMemory.getLong(data, next) ^ secret, NativeMemory.getLong(data, next + 8) ^ front);
                    back = fold(
                            NativeMemory.getLong(data, next + 16) ^ secret,
                            NativeMemory.getLong(data, next + 24) ^ back);
                    next = Math.min(next + STEP, last);
                } while (next != last);
                hashes.set(LONG, (at + i) * Long.BYTES, front + Long.rotateLeft(back, 23));
            }
        }
    }

    /** The halves of the last step overlap, so that no length takes a branch. */
    private static void foldLastStep(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        MemorySegment data = Segments.asNative(rows.data);
        hashes = Segments.asNative(hashes);
        long[] offsets = rows.offsets;
        long[] ends = rows.ends;
        long base = rows.base;
        for (int i = from; i < to; i++) {
            long end = base + ends[i + 1];
            int length = (int) (ends[i + 1] - offsets[i]);
            long seed = NativeMemory.getLong(hashes, (at + i) * Long.BYTES);
            long secret = seed + SEED_OFFSET;
            int half = Math.min(length, STEP / 2);
            long low = ByteRows.mask(half);
            long high = ByteRows.mask(half - 8);
            long next = end - Math.min(length, STEP);
            long hash = (Long.rotateLeft(seed, 29) ^ SECRET) + length * SEED_FACTOR;
            hash = fold(
                    (NativeMemory.getLong(data, next) & low) ^ secret,
                    (NativeMemory.getLong(data, next + 8) & high) ^ hash);
            next = end - half;
            hash = fold(
                    (NativeMemory.getLong(data, next) & low) ^ secret,
                    (NativeMemory.getLong(data, next + 8) & high) ^ hash);
            hash = (hash ^ (hash >>> 32)) * FACTOR_1;
            NativeMemory.setLong(hashes, (at + i) * Long.BYTES, hash ^ (hash >>> 29));
        }
    }

    private static long start(long seed) {
        return seed * SEED_FACTOR + SEED_OFFSET;
    }

    /** Adds the factors too, so that one that is zero does not wipe out the other. */
    private static long fold(long a, long b) {
        return ((a * b) ^ Math.multiplyHigh(a, b)) + a + b;
    }

    private static long mix(long hash) {
        hash = (hash ^ (hash >>> 30)) * FACTOR_1;
        hash = (hash ^ (hash >>> 27)) * FACTOR_2;
        return hash ^ (hash >>> 31);
    }
}
