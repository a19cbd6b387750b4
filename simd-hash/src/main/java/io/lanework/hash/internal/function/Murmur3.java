package io.lanework.hash.internal.function;

/** MurmurHash3_x86_32. */
final class Murmur3 {
    static final int FACTOR_1 = 0xCC9E2D51;
    static final int FACTOR_2 = 0x1B873593;
    static final int OFFSET = 0xE6546B64;
    static final int FINAL_1 = 0x85EBCA6B;
    static final int FINAL_2 = 0xC2B2AE35;

    private Murmur3() {}

    static int ofInt(int key, int seed) {
        return finish(add(seed, key), 4);
    }

    static int ofLong(long key, int seed) {
        return finish(addLong(seed, key), 8);
    }

    static int ofInt128(long low, long high, int seed) {
        return finish(addLong(addLong(seed, low), high), 16);
    }

    static int scramble(int word) {
        return Integer.rotateLeft(word * FACTOR_1, 15) * FACTOR_2;
    }

    static int add(int hash, int word) {
        return Integer.rotateLeft(hash ^ scramble(word), 13) * 5 + OFFSET;
    }

    static int addLong(int hash, long word) {
        return add(add(hash, (int) word), (int) (word >>> 32));
    }

    static int finish(int hash, int length) {
        hash ^= length;
        hash = (hash ^ (hash >>> 16)) * FINAL_1;
        hash = (hash ^ (hash >>> 13)) * FINAL_2;
        return hash ^ (hash >>> 16);
    }
}
