// #variants type=int,long
package io.lanework.hash.internal.function;

import java.lang.foreign.MemorySegment;
/** The vector {@link Blend} of $type$s. */
final class Vector$Type$Blend extends $Type$Blend {
    private static final int LANES = $SPECIES$.length();



    @Override
    public void replaceNulls(long[] present, int count, MemorySegment others, MemorySegment out, long at) {
        $asNative(others, out);
        int i = 0;
        for (int end = count & -LANES; i < end; i += LANES) {
            long word = present[i >>> 6] >>> i;
            $store(out, at + i, $load(others, i).blend($load(out, at + i), $mask(word)));
        }
        replaceFrom(i, present, count, others, out, at);
    }
}
