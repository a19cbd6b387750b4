package io.lanework.hash.internal.function;

/** MurmurHash2, of ints and longs in the big-endian form that Kafka's serializers give them. */
final class Murmur2 {
    static final int FACTOR = 0x5BD1E995;

    private Murmur2() {}

    static int ofInt(int key, int seed) {
        return finish(add(seed ^ 4, Integer.reverseBytes(key)));
    }

    static int ofLong(long key, int seed) {
        return finish(addLong(seed ^ 8, Long.reverseBytes(key)));
    }

    static int ofInt128(long low, long high, int seed) {
        return finish(addLong(addLong(seed ^ 16, low), high));
    }

    static int add(int hash, int word) {
        word *= FACTOR;
        return (hash * FACTOR) ^ ((word ^ (word >>> 24)) * FACTOR);
    }

    static int addLong(int hash, long word) {
        return add(add(hash, (int) word), (int) (word >>> 32));
    }

    static int finish(int hash) {
        hash = (hash ^ (hash >>> 13)) * FACTOR;
        return hash ^ (hash >>> 15);
    }
}
