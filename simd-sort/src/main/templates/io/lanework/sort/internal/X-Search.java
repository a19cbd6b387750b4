// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.simd.Need;
import io.lanework.kernels.internal.simd.Twins;

/** The scalar {@link SearchKernel} for $type$ keys. */
class $Type$Search implements SearchKernel {
    static final Twins<SearchKernel> TWINS = new Twins<>(
            "$type$ search",
            new $Type$Search(),
            () -> new Vector$Type$Search(),
            (kernel, data, count) -> SearchKernel.drill(kernel, data, count, $bytes$),
            Need.COMPRESS,
            Need.$TYPE$_SHUFFLES);

    @Override
    public int distinct(MemorySegment keys, int from, int to, int kept, MemorySegment starts) {
        $pin(keys, starts);
        $type$ previous = $get(keys, from - 1);
        for (int i = from; i < to; i++) {
            $type$ key = $get(keys, i);
            $set(keys, kept, key);
            $setInt(starts, kept, i);
            kept += key != previous ? 1 : 0;
            previous = key;
        }
        return kept;
    }

    @Override
    public void find(Run distinct, MemorySegment keys, long first, int count, int[] indexes) {
        findFrom(0, distinct, keys, first, count, indexes);
    }

    static void findFrom(int from, Run distinct, MemorySegment keys, long first, int count, int[] indexes) {
        MemorySegment known = Segments.pin(distinct.keys);
        $pin(keys);
        long at = distinct.at;
        for (int i = from; i < count; i++) {
            $type$ key = $get(keys, first + i);
            while (at < distinct.end && $get(known, at) < key) {
                at++;
            }
            indexes[i] = at < distinct.end && $get(known, at) == key ? (int) at : -1;
        }
        distinct.at = at;
    }
}
