package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.INT;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/** MurmurHash2, of ints and longs in the big-endian form that Kafka's serializers give them. */
final class Murmur2 implements BytesKernel {
    static final int FACTOR = 0x5BD1E995;

    static int ofInt(int key, int seed) {
        return finish(add(seed ^ 4, Integer.reverseBytes(key)));
    }

    static int ofLong(long key, int seed) {
        return finish(addLong(seed ^ 8, Long.reverseBytes(key)));
    }

    static int ofInt128(long low, long high, int seed) {
        return finish(addLong(addLong(seed ^ 16, low), high));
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
            int hash = hashes.get(INT, (at + i) * Integer.BYTES) ^ length;
            for (int next = 0; next <= length - 4; next += 4) {
                hash = add(hash, data.get(INT, start + next));
            }
            hash ^= (int) ByteRows.tail(data, start, length, length & 3);
            hashes.set(INT, (at + i) * Integer.BYTES, finish((length & 3) == 0 ? hash : hash * FACTOR));
        }
    }

    private static int add(int hash, int word) {
        word *= FACTOR;
        return hash * FACTOR ^ (word ^ word >>> 24) * FACTOR;
    }

    private static int addLong(int hash, long word) {
        return add(add(hash, (int) word), (int) (word >>> 32));
    }

    private static int finish(int hash) {
        hash = (hash ^ hash >>> 13) * FACTOR;
        return hash ^ hash >>> 15;
    }
}
