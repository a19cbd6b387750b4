// #variants type=int,long storage=segment,array,floats
package io.lanework.sort.internal;

/** The vector {@link SortKernel} for $type$ lanes in a {@code $Data$}, less the networks, which depend on the width. */
abstract class Vector$Kind$Sort extends $Kind$Sort {
    static final int LANES = $SPECIES$.length();
    private static final int INTS = Species.INTS.length();
    static final VectorShuffle<$Box$> REVERSE = VectorShuffle.iota($SPECIES$, LANES - 1, -1, true);

    private static final $Vector$ IOTA = $Vector$.zero($SPECIES$).addIndex(1);

    /** Keys read at once from one end. Choosing the end is a branch that cannot be predicted, so it should be rare. */
    private static final int BLOCK = 4 * LANES;

    /** AVX-512 compresses in one instruction. Narrower vectors look up a shuffle that serves both sides at once. */
    private static final boolean BY_TABLE = Species.BITS < 512;

    /** These shuffles move ints: AVX2 has none for longs, and C2 would convert the indexes on each use. */
    private static final int[] SPLITS = BY_TABLE ? splits() : new int[0];

    static SortKernel<$Data$> create() {
        return switch (Species.BITS) {
            case 512 -> new $Kind$Networks512();
            case 256 -> new $Kind$Networks256();
            default -> new $Kind$Networks128();
        };
    }

    private static int[] splits() {
        int[] shuffles = new int[(1 << LANES) * INTS];
        for (int mask = 0, at = 0; mask < (1 << LANES); mask++) {
            for (int index = 0; index < 2 * INTS; index++) {
                if (((mask >> (index % INTS * LANES / INTS)) & 1) == index / INTS) {
                    shuffles[at++] = index % INTS;
                }
            }
        }
        return shuffles;
    }

    @Override
    public final boolean trySortAll($Data$ keys, long from, long to) {
        return false;
    }

    /**
     * Holds a block from each end in registers, which opens two gaps. Each vector is split, and stored whole into both
     * gaps; each gap keeps its part, and the rest is overwritten later. The next block comes from beside the smaller
     * gap, so that both have room.
     *
     * <pre>
     * | low keys |  gap  | unread |  gap  | high keys |
     *            left    readLeft readRight  right
     * </pre>
     */
    @Override
    public final long partition($Data$ keys, long from, long to, long threshold) {
        if (to - from < 2 * BLOCK) {
            return super.partition(keys, from, to, threshold);
        }
        $asNative(keys);
        $Vector$ limit = $broadcast($narrow$threshold);
        // #for i=0,1,2,3
        $Vector$ first$i$ = $load(keys, from + $i$ * LANES);
        $Vector$ last$i$ = $load(keys, to - BLOCK + $i$ * LANES);
        // #end
        long left = from;
        long right = to - LANES;
        long readLeft = from + BLOCK;
        long readRight = to - BLOCK;
        // Stores the low keys of a vector at `left` and the high ones to end at `right + LANES`, and moves both on.
        $define(place, keys, left, right, vector, mask, count, overlapping, () -> {
            int bits = (int) mask.toLong();
            $Vector$ front;
            $Vector$ back;
            if (BY_TABLE) {
                int entry = (bits & ((1 << LANES) - 1)) * INTS;
                IntVector split = $exact(IntVector, Species.INTS, IntVector.fromArray($VEILED_INTS$, SPLITS, entry));
                // #if type=int
                front = split.selectFrom(vector);
                // #else
                IntVector halves = split.selectFrom($asInts(vector));
                front = $asLongs(halves);
                // #end
                back = front;
            } else {
                front = vector.compress(mask.not());
                back = vector.compress(mask).rearrange(REVERSE);
                if (overlapping) {
                    back = back.or(front);
                }
            }
            $store(keys, left, front);
            $store(keys, right, back);
            long highs = Integer.bitCount(bits);
            left += count - highs;
            right -= highs;
        });
        // First the keys that make no whole block: a part of a vector, then up to three whole ones. The right gap loses
        // less than a block to them.
        int taken = (int) (to - from) & (LANES - 1);
        do {
            $Vector$ next = $load(keys, readLeft);
            VectorMask<$Box$> high = next.compare(VectorOperators.GT, limit).and(IOTA.lt($broadcast(taken)));
            $place(keys, left, right, next, high, taken, false);
            readLeft += taken;
            taken = LANES;
        } while (((readRight - readLeft) & (BLOCK - 1)) != 0);
        while (readLeft < readRight) {
            long at = readLeft;
            if (readLeft - left <= BLOCK) {
                readLeft += BLOCK;
            } else {
                readRight -= BLOCK;
                at = readRight;
            }
            // #for i<4
            $Vector$ next$i$ = $load(keys, at + $i$ * LANES);
            // #end
            // #for i<4
            VectorMask<$Box$> high$i$ = next$i$.compare(VectorOperators.GT, limit);
            $place(keys, left, right, next$i$, high$i$, LANES, false);
            // #end
        }
        // The gaps are now one. Unrolled, this loop would be more than C1 compiles, and then C2 may never get to.
        while (left <= right) {
            VectorMask<$Box$> high = first0.compare(VectorOperators.GT, limit);
            $place(keys, left, right, first0, high, LANES, false);
            high = last0.compare(VectorOperators.GT, limit);
            $place(keys, left, right, last0, high, LANES, true);
            // #for held=first,last
            $held$0 = $held$1;
            $held$1 = $held$2;
            $held$2 = $held$3;
            // #end
        }
        return left;
    }

    /** A partition of sixteen lanes costs too little beside a scalar pass. */
    @Override
    public final boolean shouldSpread() {
        return LANES <= 8;
    }

    // #for order=ascending,descending
    @Override
    public final long $order$Until($Data$ keys, long from, long to) {
        $asNative(keys);
        for (; from + LANES < to; from += LANES) {
            // #if order=ascending
            VectorMask<$Box$> broken = $load(keys, from + 1).lt($load(keys, from));
            // #else
            VectorMask<$Box$> broken = $load(keys, from).lt($load(keys, from + 1));
            // #end
            if (broken.anyTrue()) {
                return from + 1 + broken.firstTrue();
            }
        }
        return super.$order$Until(keys, from, to);
    }

    // #end
    @Override
    public final void mirror($Data$ keys, long first, long end, long count) {
        $asNative(keys);
        for (; count >= LANES; count -= LANES, first += LANES, end -= LANES) {
            $Vector$ front = $load(keys, first).rearrange(REVERSE);
            $store(keys, first, $load(keys, end - LANES).rearrange(REVERSE));
            $store(keys, end - LANES, front);
        }
        super.mirror(keys, first, end, count);
    }
}
