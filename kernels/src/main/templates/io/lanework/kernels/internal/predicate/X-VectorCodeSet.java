// #variants type=int
package io.lanework.kernels.internal.predicate;

import java.util.Arrays;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/**
 * The vector {@link CodeSet}. A vector holds a page of the set, 512 codes on AVX-512, and a shuffle looks a vector of codes up in it. Each
 * page that has a bit takes a pass over the batch.
 */
final class VectorCodeSet extends CodeSet {
    private static final int LANES = $SPECIES$.length();

    /** With more passes, loading a word for each code is quicker. */
    private static final int MAX_PAGES = LANES / 2;

    @Override
    public void find(int[] codes, int count, int[] set, int firstWord, int endWord, long[] bits) {
        int firstPage = firstWord / LANES;
        int endPage = Math.ceilDiv(endWord, LANES);
        int whole = endPage - firstPage > MAX_PAGES ? 0 : count & -Long.SIZE;
        Arrays.fill(bits, 0, whole / Long.SIZE, 0);
        for (int page = firstPage; whole > 0 && page < endPage; page++) {
            findInPage(codes, whole, set, page * LANES, bits);
        }
        findFrom(whole, codes, count, set, bits);
    }

    private static void findInPage(int[] codes, int count, int[] set, int firstWord, long[] bits) {
        IntVector page = $exact(IntVector, $SPECIES$, IntVector.fromArray($SPECIES$, set, firstWord));
        for (int i = 0; i < count; i += 2 * LANES) {
            // #for v<2
            IntVector code$v$ = $exact(IntVector, $SPECIES$, IntVector.fromArray($SPECIES$, codes, i + $v$ * LANES));
            IntVector word$v$ = code$v$.lanewise(VectorOperators.LSHR, 5).sub(firstWord);
            long found$v$ = word$v$.selectFrom(page)
                    .lanewise(VectorOperators.LSHR, code$v$)
                    .and(1)
                    .lanewise(VectorOperators.XOR, 1)
                    .or(word$v$.and(-LANES))
                    .eq(0)
                    .toLong();
            // #end
            bits[i >>> 6] |= (found0 | (found1 << LANES)) << i;
        }
    }
}
