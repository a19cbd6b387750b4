// #variants type=int,long
package io.lanework.sort.internal;

/** The vector {@link PackKernel} for $type$ keys. */
final class Vector$Type$Pack extends $Type$Pack {
    private static final int LANES = Species.LONGS.length();
    private static final LongVector FLIPPED_IOTA =
            LongVector.broadcast(Species.LONGS, Long.MIN_VALUE).addIndex(1);

    @Override
    public void pack(MemorySegment keys, long first, int count, WordLayout layout, MemorySegment words) {
        long least = layout.least();
        int shift = layout.shift();
        int positionBits = layout.positionBits();
        $asNative(keys, words);
        LongVector positions = FLIPPED_IOTA.add(first);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            LongVector leading = $loadWide(keys, first + i).sub(least).lanewise(VectorOperators.LSHR, shift);
            $storeLong(
                    words,
                    first + i,
                    leading.lanewise(VectorOperators.LSHL, positionBits).add(positions));
            positions = positions.add(LANES);
        }
        super.pack(keys, first + i, count - i, layout, words);
    }

    @Override
    public void positions(MemorySegment words, long first, int count, WordLayout layout, MemorySegment positions) {
        int mask = layout.positionMask();
        $asNative(words, positions);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $storeWideInt(positions, first + i, $loadLong(words, first + i).and(mask));
        }
        super.positions(words, first + i, count - i, layout, positions);
    }

    @Override
    public void keys(MemorySegment words, long first, int count, WordLayout layout, MemorySegment keys) {
        long least = layout.least();
        int positionBits = layout.positionBits();
        $asNative(words, keys);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            LongVector word = $loadLong(words, first + i).add(Long.MIN_VALUE);
            $storeWide(
                    keys,
                    first + i,
                    word.lanewise(VectorOperators.LSHR, positionBits).add(least));
        }
        super.keys(words, first + i, count - i, layout, keys);
    }

    @Override
    public void narrow(MemorySegment words, long first, int count, MemorySegment ints) {
        $asNative(words, ints);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $storeWideInt(ints, first + i, $loadLong(words, first + i).add(Integer.MIN_VALUE));
        }
        super.narrow(words, first + i, count - i, ints);
    }

    @Override
    public void widen(MemorySegment ints, long first, int count, MemorySegment words) {
        $asNative(ints, words);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            $storeLong(words, first + i, $loadWideInt(ints, first + i).add(LEAST_INT_TO_LEAST_LONG));
        }
        super.widen(ints, first + i, count - i, words);
    }
}
