package io.lanework.hash.internal.function;

import static io.lanework.hash.internal.function.Stripes.STRIPE;
import static io.lanework.hash.internal.function.Stripes.SUMS;

import java.lang.foreign.MemorySegment;

/** {@link Xxh3} of more than 240 bytes: eight sums take 64 bytes at a time, and are scrambled after each block. */
final class Xxh3Stripes {
    private static final int BLOCK = 1024;
    private static final long SCRAMBLE_FACTOR = 0x9E3779B1L;
    private static final long[] FIRST_SUMS = {
        0xC2B2AE3DL,
        Xxh64.PRIME_1,
        Xxh64.PRIME_2,
        Xxh64.PRIME_3,
        Xxh64.PRIME_4,
        0x85EBCA77L,
        Xxh64.PRIME_5,
        SCRAMBLE_FACTOR
    };

    // Where in `keys` those for each step begin. The first 24 are the words of the seeded secret.
    private static final int SCRAMBLE = 16;
    private static final int LAST_STRIPE = 24;
    private static final int MERGE = 32;

    private final long[] keys = new long[MERGE + SUMS];
    private final long[] sums = new long[SUMS];
    private long seed;

    Xxh3Stripes() {
        deriveKeys();
    }

    private void deriveKeys() {
        for (int i = 0; i < LAST_STRIPE; i++) {
            keys[i] = Xxh3.SECRET[8 * i] + (i % 2 == 0 ? seed : -seed);
        }
        for (int i = 0; i < SUMS; i++) {
            keys[LAST_STRIPE + i] = unalignedKey(121 + 8 * i);
            keys[MERGE + i] = unalignedKey(11 + 8 * i);
        }
    }

    private long unalignedKey(int byteOffset) {
        int shift = byteOffset % 8 * 8;
        return (keys[byteOffset / 8] >>> shift) | (keys[byteOffset / 8 + 1] << (Long.SIZE - shift));
    }

    long hash(MemorySegment data, long start, int length, long seed) {
        if (seed != this.seed) {
            this.seed = seed;
            deriveKeys();
        }
        System.arraycopy(FIRST_SUMS, 0, sums, 0, SUMS);
        int next = 0;
        for (; length - next > BLOCK; next += BLOCK) {
            add(data, start + next, BLOCK / STRIPE, 0);
            for (int i = 0; i < SUMS; i++) {
                sums[i] = (sums[i] ^ (sums[i] >>> 47) ^ keys[SCRAMBLE + i]) * SCRAMBLE_FACTOR;
            }
        }
        add(data, start + next, (length - 1 - next) / STRIPE, 0);
        add(data, start + length - STRIPE, 1, LAST_STRIPE);
        long hash = length * Xxh64.PRIME_1;
        for (int i = 0; i < SUMS; i += 2) {
            hash += Xxh3.fold(sums[i] ^ keys[MERGE + i], sums[i + 1] ^ keys[MERGE + i + 1]);
        }
        return Xxh3.avalanche(hash);
    }

    private void add(MemorySegment data, long start, int stripes, int firstKey) {
        Stripes.DISPATCH.pick(stripes).add(data, start, stripes, keys, firstKey, sums);
    }
}
