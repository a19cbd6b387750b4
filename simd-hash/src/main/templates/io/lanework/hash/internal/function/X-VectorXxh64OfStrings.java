// #variants type=long storage=array
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.ROL;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.StringLanes;

/** The vector {@link BytesKernel} of {@link Xxh64}. Lanes take what the whole stripes leave of each row. */
final class VectorXxh64OfStrings extends Xxh64OfStrings {
    private static final int LANES = Species.LONGS.length();

    static {
        $define(lengthsOf, offsets, row, $load(offsets, row + 1).sub($load(offsets, row)));
        $define(xorShift, hash, bits, hash.lanewise(XOR, hash.lanewise(LSHR, bits)));
    }

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        StringLanes lanes = rows.lanes();
        for (int count; to - from >= LANES; from += count) {
            count = Math.min(to - from, StringLanes.ROWS) & -LANES;
            addStripes(rows, from, from + count, hashes, at);
            addLengths(rows.offsets, from, count, hashes, at + from);
            int longest = lanes.load(rows, from, count, STRIPE - 1);
            for (int done = 0; done <= longest - Long.BYTES; done += Long.BYTES) {
                lanes.readWords(done);
                addWords(lanes.words, rows.offsets, from, count, done + Long.BYTES, hashes, at + from);
            }
            lanes.readTails();
            finish(lanes.words, rows.offsets, from, count, hashes, at + from);
        }
        super.chain(rows, from, to, hashes, at);
    }

    private static void addLengths(long[] offsets, int from, int count, MemorySegment hashes, long at) {
        hashes = Segments.asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            $storeLong(
                    hashes, at + i, $loadLong(hashes, at + i).add(Xxh64.PRIME_5).add($lengthsOf(offsets, from + i)));
        }
    }

    private static void addWords(
            long[] words, long[] offsets, int from, int count, int end, MemorySegment hashes, long at) {
        hashes = Segments.asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            LongVector before = $loadLong(hashes, at + i);
            LongVector round =
                    $load(words, i).mul(Xxh64.PRIME_2).lanewise(ROL, 31).mul(Xxh64.PRIME_1);
            LongVector hash = before.lanewise(XOR, round)
                    .lanewise(ROL, 27)
                    .mul(Xxh64.PRIME_1)
                    .add(Xxh64.PRIME_4);
            $storeLong(
                    hashes,
                    at + i,
                    hash.blend(
                            before,
                            $lengthsOf(offsets, from + i).and(STRIPE - 1).lt(end)));
        }
    }

    private static void finish(long[] tails, long[] offsets, int from, int count, MemorySegment hashes, long at) {
        hashes = Segments.asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            LongVector length = $lengthsOf(offsets, from + i);
            LongVector tail = $load(tails, i);
            LongVector hash = $loadLong(hashes, at + i);
            LongVector added = hash.lanewise(XOR, tail.and(0xFFFFFFFFL).mul(Xxh64.PRIME_1));
            hash = hash.blend(
                    added.lanewise(ROL, 23).mul(Xxh64.PRIME_2).add(Xxh64.PRIME_3),
                    length.and(4).eq(4));
            tail = tail.blend(tail.lanewise(LSHR, 32), length.and(4).eq(4));
            // #for next<3
            added = hash.lanewise(XOR, tail.lanewise(LSHR, 8 * $next$).and(0xFF).mul(Xxh64.PRIME_5));
            hash = hash.blend(
                    added.lanewise(ROL, 11).mul(Xxh64.PRIME_1), length.and(3).compare(VectorOperators.GT, $next$));
            // #end
            hash = $xorShift(hash, 33).mul(Xxh64.PRIME_2);
            hash = $xorShift(hash, 29).mul(Xxh64.PRIME_3);
            $storeLong(hashes, at + i, $xorShift(hash, 32));
        }
    }
}
