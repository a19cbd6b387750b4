// #variants type=int function=Murmur3,Murmur2 key=Int,Long,Int128,String
package io.lanework.hash.internal.function;

import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.lanework.hash.internal.input.ByteRows;
import io.lanework.hash.internal.input.StringLanes;

/** The vector kernel of {@link $function$}, a row to a lane. Wide keys are dealt into one vector for each of their ints. */
final class Vector$function$Of$key$s extends $function$Of$key$s {
    private static final int LANES = Species.INTS.length();

    // #if key=Long,Int128,String
    private static final IntVector EVEN = IntVector.zero(Species.INTS).addIndex(2);
    private static final IntVector ODD = EVEN.add(1);
    // #end
    // #if key=Int128

    /** The lanes of the first two ints in every four, and of the last two. */
    private static final IntVector HALF_0 =
            EVEN.sub(IntVector.zero(Species.INTS).addIndex(1).and(1));

    private static final IntVector HALF_1 = HALF_0.add(2);
    // #end

    static {
        $define(xorShift, vector, bits, vector.lanewise(XOR, vector.lanewise(LSHR, bits)));

        // #if function=Murmur3
        $define(start, length, () -> {});
        $define(
                scramble,
                word,
                word.mul(Murmur3.FACTOR_1).lanewise(VectorOperators.ROL, 15).mul(Murmur3.FACTOR_2));
        $define(add, word, () -> {
            hash = hash.lanewise(XOR, $scramble(word)).lanewise(VectorOperators.ROL, 13);
            hash = hash.lanewise(VectorOperators.LSHL, 2).add(hash).add(Murmur3.OFFSET);
        });
        $define(addNumber, low, high, () -> {
            $add(low);
            $add(high);
        });
        $define(finish, length, () -> {
            hash = hash.lanewise(XOR, length);
            hash = $xorShift(hash, 16).mul(Murmur3.FINAL_1);
            hash = $xorShift(hash, 13).mul(Murmur3.FINAL_2);
            hash = $xorShift(hash, 16);
        });
        // #else
        $define(start, length, () -> {
            hash = hash.lanewise(XOR, length);
        });
        $define(add, word, () -> {
            IntVector scrambled = word.mul(Murmur2.FACTOR);
            hash = hash.mul(Murmur2.FACTOR)
                    .lanewise(XOR, $xorShift(scrambled, 24).mul(Murmur2.FACTOR));
        });
        $define(addNumber, low, high, () -> {
            $add(high.lanewise(VectorOperators.REVERSE_BYTES));
            $add(low.lanewise(VectorOperators.REVERSE_BYTES));
        });
        $define(finish, length, () -> {
            hash = $xorShift(hash, 13).mul(Murmur2.FACTOR);
            hash = $xorShift(hash, 15);
        });
        // #end

        $define(absorb, row, () -> {
            // #if key=Int
            $start(4);
            // #if function=Murmur3
            $add($load(keys, row));
            // #else
            $add($load(keys, row).lanewise(VectorOperators.REVERSE_BYTES));
            // #end
            $finish(4);
            // #end
            // #if key=Long
            IntVector front = $load(keys, 2 * row);
            IntVector back = $load(keys, 2 * row + LANES);
            $start(8);
            $addNumber(EVEN.selectFrom(front, back), ODD.selectFrom(front, back));
            $finish(8);
            // #end
        });
    }

    // #if key=Int,Long
    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        $Vector$ seeds = $broadcast($narrow$seed);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = seeds;
            $absorb(first + i);
            $store(hashes, at + i, hash);
        }
        super.hash(keys, first + i, count - i, seed, hashes, at + i);
    }

    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $Vector$ hash = $load(hashes, at + i);
            $absorb(first + i);
            $store(hashes, at + i, hash);
        }
        super.chain(keys, first + i, count - i, hashes, at + i);
    }
    // #end
    // #if key=Int128
    @Override
    public void hash(MemorySegment keys, long first, int count, long seed, MemorySegment hashes, long at) {
        Blend.of(Integer.BYTES).pick(count).fill(seed, count, hashes, at);
        chain(keys, first, count, hashes, at);
    }

    /** Takes three loops, since one would pass the size up to which C2 inlines eagerly. */
    @Override
    public void chain(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        int whole = count & -LANES;
        addHalf0(keys, first, whole, hashes, at);
        addHalf1(keys, first, whole, hashes, at);
        finish(whole, hashes, at);
        super.chain(keys, first + whole, count - whole, hashes, at + whole);
    }

    // #for half<2
    private static void addHalf$half$(MemorySegment keys, long first, int count, MemorySegment hashes, long at) {
        $asNative(keys, hashes);
        for (int i = 0; i < count; i += LANES) {
            long index = 4 * (first + i);
            IntVector front = HALF_$half$.selectFrom($load(keys, index), $load(keys, index + LANES));
            IntVector back = HALF_$half$.selectFrom($load(keys, index + 2 * LANES), $load(keys, index + 3 * LANES));
            IntVector hash = $load(hashes, at + i);
            // #if half=0
            $start(16);
            // #end
            $add(EVEN.selectFrom(front, back));
            $add(ODD.selectFrom(front, back));
            $store(hashes, at + i, hash);
        }
    }

    // #end
    private static void finish(int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            $finish(16);
            $store(hashes, at + i, hash);
        }
    }
    // #end
    // #if key=String
    // #if function=Murmur3
    Vector$function$Of$key$s(Tail rule) {
        super(rule);
    }
    // #end

    static {
        $define(lengthsOf, i, $exact(IntVector, Species.INTS, IntVector.fromArray(Species.INTS, lanes.lengths, i)));
        $define(
                wordsOf,
                i,
                $exact(
                        IntVector,
                        Species.INTS,
                        $exact(LongVector, Species.LONGS, LongVector.fromArray(Species.LONGS, lanes.words, i))
                                .reinterpretAsInts()));
        $define(halvesOf, which, i, which.selectFrom($wordsOf(i), $wordsOf(i + LANES / 2)));
        $define(
                tailsOf,
                i,
                $halvesOf(EVEN, i).blend($halvesOf(ODD, i), length.and(4).eq(4)));
        $define(addWhere, condition, value, () -> {
            IntVector before = hash;
            $add(value);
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
            if (longest > 48 + (rows.offsets()[from + count] - rows.offsets()[from]) / count) {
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
            if (rule == Tail.STANDARD) {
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
            $store(hashes, at + i, $load(hashes, at + i).lanewise(XOR, $lengthsOf(i)));
        }
    }
    // #end

    private static void addWords(StringLanes lanes, int count, int end, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector before = $load(hashes, at + i);
            IntVector hash = before;
            $add($halvesOf(EVEN, i));
            $add($halvesOf(ODD, i));
            $store(hashes, at + i, hash.blend(before, $lengthsOf(i).lt(end)));
        }
    }

    private static void addLastInts(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            $addWhere($lengthsOf(i).and(4).eq(4), $halvesOf(EVEN, i));
            $store(hashes, at + i, hash);
        }
    }

    private static void addTails(StringLanes lanes, int count, MemorySegment hashes, long at) {
        $asNative(hashes);
        for (int i = 0; i < count; i += LANES) {
            IntVector hash = $load(hashes, at + i);
            IntVector length = $lengthsOf(i);
            IntVector left = length.and(3);
            IntVector wanted =
                    $broadcast(1).lanewise(VectorOperators.LSHL, left.mul(8)).sub(1);
            IntVector tail = $tailsOf(i).and(wanted);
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
            IntVector length = $lengthsOf(i);
            IntVector signed =
                    $tailsOf(i).lanewise(VectorOperators.LSHL, 24 - 8 * next).lanewise(VectorOperators.ASHR, 24);
            $addWhere(length.and(3).compare(VectorOperators.GT, next), signed);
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
            $finish($lengthsOf(i));
            $store(hashes, at + i, hash);
        }
    }
    // #end
}
