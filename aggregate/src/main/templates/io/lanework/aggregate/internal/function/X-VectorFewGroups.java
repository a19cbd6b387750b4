// #variants type=long storage=array
package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.Species;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;

/** The vector {@link FewGroups}. */
final class VectorFewGroups extends FewGroups {
    private static final int LANES = Species.LONGS.length();

    @Override
    void sum(long[] values, int[] groups, int count, int firstGroup, long[] sums) {
        LongVector zero = $broadcast(0L);
        // #for g<4
        LongVector sum$g$ = zero;
        // #end
        int whole = count & -LANES;
        for (int i = 0; i < whole; i += LANES) {
            LongVector value = $load(values, i);
            IntVector ints = $exact(IntVector, Species.HALF_INTS, IntVector.fromArray(Species.HALF_INTS, groups, i));
            LongVector group =
                    $exact(LongVector, Species.LONGS, ints.convertShape(VectorOperators.I2L, Species.LONGS, 0));
            // #for g<4
            sum$g$ = $carried(sum$g$.add(zero.blend(value, group.eq(firstGroup + $g$L))));
            // #end
        }
        // #for g<4
        sums[$g$] = sum$g$.reduceLanes(VectorOperators.ADD);
        // #end
        addFrom(whole, values, groups, count, firstGroup, sums);
    }
}
