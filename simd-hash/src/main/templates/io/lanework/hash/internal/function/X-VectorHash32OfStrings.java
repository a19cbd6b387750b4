// #variants type=int function=Murmur3,Murmur2
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.XOR;

import io.lanework.kernels.internal.column.ByteRows;
import io.lanework.kernels.internal.column.StringLanes;

/** The vector {@link BytesKernel} of {@link $function$}, a row to a lane. Each step of the hash is a loop over all rows. */
final class Vector$function$OfStrings extends $function$OfStrings {
    private static final int LANES = Species.INTS.length();
    private static final IntVector EVEN = IntVector.zero(Species.INTS).addIndex(2);
    private static final IntVector ODD = EVEN.add(1);

    Vector$function$OfStrings(boolean signedTail) {
        super(signedTail);
    }

    // #include Murmur.macros

    static {
        $define(
                lengthsOf,
                lanes,
                i,
                $exact(IntVector, Species.INTS, IntVector.fromArray(Species.INTS, lanes.lengths, i)));
        $define(
                longsOf,
                lanes,
                i,
                $exact(LongVector, Species.LONGS, LongVector.fromArray(Species.LONGS, lanes.words, i)));
        $define(intsOf, lanes, i, $asInts($longsOf(lanes, i)));
        // The low (EVEN) or the high (ODD) half of each row's word.
        $define(halvesOf, which, lanes, i, which.selectFrom($intsOf(lanes, i), $intsOf(lanes, i + LANES / 2)));
        // The half that holds a row's last one to three bytes.
        $define(
                tailsOf,
                lanes,
                i,
                length,
                $halvesOf(EVEN, lanes, i)
                        .blend($halvesOf(ODD, lanes, i), length.and(4).eq(4)));
        $define(addWhere, hash, condition, value, () -> {
            IntVector before = hash;
            $add(hash, value);
            hash = before.blend(hash, condition);
        });
    }

    @Override
    public void chain(ByteRows rows, int from, int to, MemorySegment hashes, long at) {
        StringLanes lanes = rows.lanes();
        for (int count; to - from >= LANES; from += count) {
            count = Math.min(to - from, StringLanes.ROWS) & -LANES;
            int longest = lanes.load(rows, from, count, -1);
            // Every row takes as many steps as the longest. This is about where that costs as much as scalar code.
            if (longest > 48 + (rows.offsets[from + count] - rows.offsets[from]) / count) {
                super.chain(rows, from, from + count, hashes, at);
                continue;
            }
            // #if function=Murmur2
            addLengths(lanes, count, hashes, at + from);
            // #end
            for (int done = 0; done <= longest - Long.BYTES; done += Long.BYTES) {
                lanes.readWords(done);
                addWords(lanes, count, done + Long.BYTES, hashes, at + from);
            }
            lanes.readTails();
            addLastInts(lanes, count, hashes, at + from);
            // #if function=Murmur3
            if (!signedTail) {
                addTails(lanes, count, hashes, at + from);
            } else {
                for (int next = 0; next < 3; next++) {
                    addSignedBytes(lanes, count, next, hashes, at + from);
                }
            }
            // #else
            addTails(lanes, count, hashes, at + from);
            // #end
            finish(lanes, count, hashes, at + from);
        }
        super.chain(rows, from, to, hashes, at);
    }

    // #if function=Murmur2
    private static void addLengths(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            $store(hashes, at + i, $load(hashes, at + i).lanewise(XOR, $lengthsOf(lanes, i)));
        }
    }
    // #end

    private static void addWords(StringLanes lanes, int count, int end, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector before = $load(hashes, at + i);
            IntVector hash = before;
            $add(hash, $halvesOf(EVEN, lanes, i));
            $add(hash, $halvesOf(ODD, lanes, i));
            $store(hashes, at + i, hash.blend(before, $lengthsOf(lanes, i).lt(end)));
        }
    }

    private static void addLastInts(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            $addWhere(hash, $lengthsOf(lanes, i).and(4).eq(4), $halvesOf(EVEN, lanes, i));
            $store(hashes, at + i, hash);
        }
    }

    private static void addTails(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            IntVector length = $lengthsOf(lanes, i);
            IntVector left = length.and(3);
            IntVector wanted =
                    $broadcast(1).lanewise(VectorOperators.LSHL, left.mul(8)).sub(1);
            IntVector tail = $tailsOf(lanes, i, length).and(wanted);
            // #if function=Murmur3
            $store(hashes, at + i, hash.lanewise(XOR, $scramble(tail)));
            // #else
            $store(hashes, at + i, hash.lanewise(XOR, tail).mul(Murmur2.FACTOR).blend(hash, left.eq(0)));
            // #end
        }
    }

    // #if function=Murmur3
    private static void addSignedBytes(StringLanes lanes, int count, int next, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            IntVector length = $lengthsOf(lanes, i);
            IntVector signed = $tailsOf(lanes, i, length)
                    .lanewise(VectorOperators.LSHL, 24 - 8 * next)
                    .lanewise(VectorOperators.ASHR, 24);
            $addWhere(hash, length.and(3).compare(VectorOperators.GT, next), signed);
            $store(hashes, at + i, hash);
        }
    }

    // #end
    // #if function=Murmur2
    @SuppressWarnings("UnusedVariable") // It took the lengths in at the start.
    // #end
    private static void finish(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            $finish(hash, $lengthsOf(lanes, i));
            $store(hashes, at + i, hash);
        }
    }
}
