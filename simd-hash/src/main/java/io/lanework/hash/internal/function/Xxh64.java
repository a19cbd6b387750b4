package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.LONG;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/** XXH64. */
final class Xxh64 implements BytesKernel {
    static final long PRIME_1 = 0x9E3779B185EBCA87L;
    static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    static final long PRIME_3 = 0x165667B19E3779F9L;
    static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    static final long PRIME_5 = 0x27D4EB2F165667C5L;

    private static final int STRIPE = 32;

    static long ofInt(int key, long seed) {
        return avalanche(addInt(seed + PRIME_5 + 4, key));
    }

    static long ofLong(long key, long seed) {
        return avalanche(addLong(seed + PRIME_5 + 8, key));
    }

    static long ofInt128(long low, long high, long seed) {
        return avalanche(addLong(addLong(seed + PRIME_5 + 16, low), high));
    }

    @Override
    public void chain(ByteRows rows, MemorySegment hashes, long at) {
        MemorySegment data = Segments.pin(rows.data());
        hashes = Segments.pin(hashes);
        long[] offsets = rows.offsets();
        long base = rows.base();
        for (int i = rows.from(), to = rows.to(); i < to; i++) {
            long start = base + offsets[i];
            int length = (int) (offsets[i + 1] - offsets[i]);
            long seed = hashes.get(LONG, (at + i) * Long.BYTES);
            long hash = (length < STRIPE ? seed + PRIME_5 : ofStripes(data, start, length, seed)) + length;
            for (int next = length & -STRIPE; next <= length - 8; next += 8) {
                hash = addLong(hash, data.get(LONG, start + next));
            }
            long tail = ByteRows.tail(data, start, length, length & 7);
            if ((length & 4) != 0) {
                hash = addInt(hash, (int) tail);
                tail >>>= 32;
            }
            for (int left = length & 3; left > 0; left--, tail >>>= 8) {
                hash = Long.rotateLeft(hash ^ (tail & 0xFF) * PRIME_5, 11) * PRIME_1;
            }
            hashes.set(LONG, (at + i) * Long.BYTES, avalanche(hash));
        }
    }

    private static long ofStripes(MemorySegment data, long start, int length, long seed) {
        data = Segments.pin(data);
        long a = seed + PRIME_1 + PRIME_2;
        long b = seed + PRIME_2;
        long c = seed;
        long d = seed - PRIME_1;
        for (int next = 0, end = length & -STRIPE; next < end; next += STRIPE) {
            a = round(a, data.get(LONG, start + next));
            b = round(b, data.get(LONG, start + next + 8));
            c = round(c, data.get(LONG, start + next + 16));
            d = round(d, data.get(LONG, start + next + 24));
        }
        long hash = Long.rotateLeft(a, 1) + Long.rotateLeft(b, 7) + Long.rotateLeft(c, 12) + Long.rotateLeft(d, 18);
        return merge(merge(merge(merge(hash, a), b), c), d);
    }

    private static long round(long sum, long word) {
        return Long.rotateLeft(sum + word * PRIME_2, 31) * PRIME_1;
    }

    private static long merge(long hash, long sum) {
        return (hash ^ round(0, sum)) * PRIME_1 + PRIME_4;
    }

    private static long addLong(long hash, long word) {
        return Long.rotateLeft(hash ^ round(0, word), 27) * PRIME_1 + PRIME_4;
    }

    private static long addInt(long hash, int word) {
        return Long.rotateLeft(hash ^ Integer.toUnsignedLong(word) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }

    static long avalanche(long hash) {
        hash = (hash ^ hash >>> 33) * PRIME_2;
        hash = (hash ^ hash >>> 29) * PRIME_3;
        return hash ^ hash >>> 32;
    }
}
