package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/**
 * The default hash. A word is added to the scrambled seed and goes through the finalizer of SplitMix64, so under one seed
 * no two words collide. A byte string is first folded to a word by 128-bit products, 16 bytes at a time.
 */
final class DefaultHash implements BytesKernel {
    static final long SEED_FACTOR = 0x9E3779B97F4A7C15L;
    static final long FACTOR_1 = 0xBF58476D1CE4E5B9L;
    static final long FACTOR_2 = 0x94D049BB133111EBL;

    /** Keeps zero from hashing to zero. These are digits of pi, as are the next. */
    static final long SEED_OFFSET = 0x243F6A8885A308D3L;

    private static final long SECRET = 0x13198A2E03707344L;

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
    public void chain(ByteRows rows, MemorySegment hashes, long at) {
        MemorySegment data = Segments.pin(rows.data());
        hashes = Segments.pin(hashes);
        long[] offsets = rows.offsets();
        long base = rows.base();
        for (int i = rows.from(), to = rows.to(); i < to; i++) {
            long next = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            long state = start(hashes.get(LONG, (at + i) * Long.BYTES));
            long secret = Long.rotateLeft(state, 29) ^ SECRET;
            int rest = length;
            if (length > 16) {
                long last = next + length - 16; // overlaps the block before it
                do {
                    state = fold(data.get(LONG, next) ^ secret, data.get(LONG, next + 8) ^ state);
                    next += 16;
                } while (next < last);
                next = last;
                rest = 16;
            }
            long low = data.get(LONG, next) & ByteRows.mask(rest);
            long high = data.get(LONG, next + 8) & ByteRows.mask(rest - 8);
            hashes.set(LONG, (at + i) * Long.BYTES, mix(fold(low ^ secret, high ^ state) + length));
        }
    }

    private static long start(long seed) {
        return seed * SEED_FACTOR + SEED_OFFSET;
    }

    /** Adds the factors too, so that one that is zero does not wipe out the other. */
    private static long fold(long a, long b) {
        return (a * b ^ Math.multiplyHigh(a, b)) + a + b;
    }

    private static long mix(long hash) {
        hash = (hash ^ hash >>> 30) * FACTOR_1;
        hash = (hash ^ hash >>> 27) * FACTOR_2;
        return hash ^ hash >>> 31;
    }
}
