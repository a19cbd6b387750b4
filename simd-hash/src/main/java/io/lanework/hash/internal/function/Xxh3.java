package io.lanework.hash.internal.function;

import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/** The 64-bit XXH3, with its default secret. It is a different function for each of six ranges of lengths. */
final class Xxh3 {
    private static final byte[] SECRET_BYTES = HexFormat.of()
            .parseHex("b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
                    + "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
                    + "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
                    + "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
                    + "eac5ac8334d3ebc3c581a0fffa1363eb170ddd51b7f0da49d316552629d4689e"
                    + "2b16be587d47a1fc8ff8b8d17ad031ce45cb3a8f95160428afd7fbcabb4b407e");

    /** The word that starts at each byte of the secret. */
    static final long[] SECRET = words(SECRET_BYTES);

    static final long FLIP_4_TO_8 = SECRET[8] ^ SECRET[16];
    static final long FLIP_LOW = SECRET[24] ^ SECRET[32];
    static final long FLIP_HIGH = SECRET[40] ^ SECRET[48];
    static final long FACTOR_4_TO_8 = 0x9FB21C651E98DF25L;
    static final long FINAL_FACTOR = 0x165667919E3779F9L;

    private Xxh3() {}

    private static long[] words(byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(Segments.ORDER);
        long[] words = new long[bytes.length - 7];
        for (int i = 0; i < words.length; i++) {
            words[i] = buffer.getLong(i);
        }
        return words;
    }

    static long ofInt(int key, long seed) {
        return of4To8(((long) key << 32) | Integer.toUnsignedLong(key), 4, seed);
    }

    static long ofLong(long key, long seed) {
        return of4To8(Long.rotateLeft(key, 32), 8, seed);
    }

    static long ofInt128(long low, long high, long seed) {
        return of9To16(low, high, 16, seed);
    }

    static long of0To3(int bytes, int length, long seed) {
        if (length == 0) {
            return Xxh64.avalanche(seed ^ SECRET[56] ^ SECRET[64]);
        }
        int middle = bytes >>> (8 * (length >>> 1));
        int word = (middle << 24) | ((bytes & 0xFF) << 16) | (length << 8) | ((bytes >>> (8 * (length - 1))) & 0xFF);
        return Xxh64.avalanche(Integer.toUnsignedLong(word) ^ (((SECRET[0] ^ SECRET[4]) & 0xFFFFFFFFL) + seed));
    }

    /** Takes the first four bytes in the high half of {@code word}, and the last four in the low half. */
    static long of4To8(long word, int length, long seed) {
        long hash = word ^ (FLIP_4_TO_8 - (seed ^ ((long) Integer.reverseBytes((int) seed) << 32)));
        hash = (hash ^ Long.rotateLeft(hash, 49) ^ Long.rotateLeft(hash, 24)) * FACTOR_4_TO_8;
        hash = (hash ^ ((hash >>> 35) + length)) * FACTOR_4_TO_8;
        return hash ^ (hash >>> 28);
    }

    static long of9To16(long first, long last, int length, long seed) {
        long low = first ^ (FLIP_LOW + seed);
        long high = last ^ (FLIP_HIGH - seed);
        return avalanche(length + Long.reverseBytes(low) + high + fold(low, high));
    }

    static long of17To128(MemorySegment data, long start, int length, long seed) {
        long sum = length * Xxh64.PRIME_1;
        int next = 0;
        do {
            sum += mix(data, start + next, 2 * next, seed);
            sum += mix(data, start + length - 16 - next, 2 * next + 16, seed);
            next += 16;
        } while (2 * next < length);
        return avalanche(sum);
    }

    static long of129To240(MemorySegment data, long start, int length, long seed) {
        long sum = length * Xxh64.PRIME_1;
        for (int next = 0; next < 128; next += 16) {
            sum += mix(data, start + next, next, seed);
        }
        sum = avalanche(sum);
        for (int next = 128; next <= length - 16; next += 16) {
            sum += mix(data, start + next, next - 125, seed);
        }
        return avalanche(sum + mix(data, start + length - 16, 119, seed));
    }

    private static long mix(MemorySegment data, long at, int secretAt, long seed) {
        data = Segments.asNative(data);
        return fold(
                NativeMemory.getLong(data, at) ^ (SECRET[secretAt] + seed),
                NativeMemory.getLong(data, at + 8) ^ (SECRET[secretAt + 8] - seed));
    }

    static long fold(long a, long b) {
        return (a * b) ^ Math.unsignedMultiplyHigh(a, b);
    }

    static long avalanche(long hash) {
        hash = (hash ^ (hash >>> 37)) * FINAL_FACTOR;
        return hash ^ (hash >>> 32);
    }
}
