package io.lanework.hash.internal.function;

import static io.lanework.kernels.internal.Segments.INT;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.kernels.internal.Segments;
import java.lang.foreign.MemorySegment;

/** MurmurHash3_x86_32. */
final class Murmur3 implements BytesKernel {
    /** What becomes of the one to three bytes after the last whole int. */
    enum Tail {
        STANDARD,
        /** Each is sign-extended and added as an int of its own. */
        SPARK
    }

    static final int FACTOR_1 = 0xCC9E2D51;
    static final int FACTOR_2 = 0x1B873593;
    static final int OFFSET = 0xE6546B64;
    static final int FINAL_1 = 0x85EBCA6B;
    static final int FINAL_2 = 0xC2B2AE35;

    private final Tail rule;

    Murmur3(Tail rule) {
        this.rule = rule;
    }

    static int ofInt(int key, int seed) {
        return finish(add(seed, key), 4);
    }

    static int ofLong(long key, int seed) {
        return finish(addLong(seed, key), 8);
    }

    static int ofInt128(long low, long high, int seed) {
        return finish(addLong(addLong(seed, low), high), 16);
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
            int hash = hashes.get(INT, (at + i) * Integer.BYTES);
            for (int next = 0; next <= length - 4; next += 4) {
                hash = add(hash, data.get(INT, start + next));
            }
            int tail = (int) ByteRows.tail(data, start, length, length & 3);
            if (rule == Tail.STANDARD) {
                hash ^= scramble(tail);
            } else {
                for (int left = length & 3; left > 0; left--, tail >>>= 8) {
                    hash = add(hash, (byte) tail);
                }
            }
            hashes.set(INT, (at + i) * Integer.BYTES, finish(hash, length));
        }
    }

    private static int scramble(int word) {
        return Integer.rotateLeft(word * FACTOR_1, 15) * FACTOR_2;
    }

    private static int add(int hash, int word) {
        return Integer.rotateLeft(hash ^ scramble(word), 13) * 5 + OFFSET;
    }

    private static int addLong(int hash, long word) {
        return add(add(hash, (int) word), (int) (word >>> 32));
    }

    private static int finish(int hash, int length) {
        hash ^= length;
        hash = (hash ^ hash >>> 16) * FINAL_1;
        hash = (hash ^ hash >>> 13) * FINAL_2;
        return hash ^ hash >>> 16;
    }
}
