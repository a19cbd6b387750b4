// #variants type=int,long storage=segment,array
package io.lanework.kernels.internal.predicate;

/** The vector {@link Comparer} of $type$s in a {@code $Data$}. Each turn of a loop shifts the bits of four vectors into a word from above. */
final class Vector$Kind$Comparer extends $Kind$Comparer {
    private static final int LANES = $SPECIES$.length();
    private static final int STEP = 4 * LANES;

    @Override
    public void within($Data$ values, long first, int count, long low, long high, long[] bits) {
        $asNative(values);
        $type$ shift = $Box$.MIN_VALUE - $narrow$low;
        $type$ limit = $narrow$high + shift;
        int whole = count & -Long.SIZE;
        long word = 0;
        for (int i = 0; i < whole; i += STEP) {
            long above = 0;
            // #for v<4
            above |= $load(values, first + i + $v$ * LANES)
                            .add(shift)
                            .compare(VectorOperators.GT, limit)
                            .toLong()
                    << ($v$ * LANES);
            // #end
            word = (word >>> 1 >>> (STEP - 1)) | (above << (Long.SIZE - STEP));
            bits[i >>> 6] = ~word;
        }
        withinFrom(whole, values, first, count, low, high, bits);
    }

    // #for test=less,equal
    @Override
    public void $test$($Data$ a, long firstOfA, $Data$ b, long firstOfB, int count, long[] bits) {
        $asNative(a, b);
        int whole = count & -Long.SIZE;
        long word = 0;
        for (int i = 0; i < whole; i += STEP) {
            long passed = 0;
            // #for v<4
            $Vector$ a$v$ = $load(a, firstOfA + i + $v$ * LANES);
            // #if test=less
            passed |= a$v$.lt($load(b, firstOfB + i + $v$ * LANES)).toLong() << ($v$ * LANES);
            // #else
            passed |= a$v$.eq($load(b, firstOfB + i + $v$ * LANES)).toLong() << ($v$ * LANES);
            // #end
            // #end
            word = (word >>> 1 >>> (STEP - 1)) | (passed << (Long.SIZE - STEP));
            bits[i >>> 6] = word;
        }
        $test$From(whole, a, firstOfA, b, firstOfB, count, bits);
    }

    // #end
}
