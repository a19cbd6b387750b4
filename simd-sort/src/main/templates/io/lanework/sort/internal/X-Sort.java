// #variants type=int,long storage=segment,array,floats
package io.lanework.sort.internal;

import io.lanework.kernels.internal.jit.CpuFeature;
// #if storage=array
import io.lanework.kernels.internal.jit.KernelDispatch;
import java.util.Arrays;
// #end

/** The scalar {@link SortKernel} for $type$ lanes in a {@code $Data$}. */
class $Kind$Sort implements SortKernel<$Data$> {
    static final KernelDispatch<SortKernel<$Data$>> DISPATCH = new KernelDispatch<>(
            "$Kind$ sort",
            new $Kind$Sort(),
            () -> Vector$Kind$Sort.create(),
            (kernel, data, count) -> SortKernel.warmUp(kernel, $warmUpData(data), data.spare, count),
            CpuFeature.$TYPE$_SHUFFLES);

    static {
        $define(median, a, b, c, Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)));
    }

    @Override
    public int smallestNetwork() {
        return 2;
    }

    @Override
    public int largestNetwork() {
        return 16;
    }

    @Override
    public void network($Data$ keys, long first, int size) {
        insertionSort(keys, first, first + size);
    }

    @Override
    public final void insertionSort($Data$ keys, long from, long to) {
        $asNative(keys);
        for (long next = from + 1; next < to; next++) {
            $type$ key = $get(keys, next);
            long at = next;
            for (; at > from && $get(keys, at - 1) > key; at--) {
                $set(keys, at, $get(keys, at - 1));
            }
            $set(keys, at, key);
        }
    }

    @Override
    public boolean trySortAll($Data$ keys, long from, long to) {
        if (to - from > MAX_FOR_THE_JDK) {
            return false;
        }
        try {
            // #if storage=array
            Arrays.sort(keys, (int) from, (int) to);
            return true;
            // #else
            // #if storage=segment
            MemorySegment all = keys;
            // #else
            MemorySegment all = MemorySegment.ofArray(keys);
            // #end
            return Jdk$Type$Sort.trySort(all.asSlice(from * $bytes$, (to - from) * $bytes$));
            // #end
        } catch (OutOfMemoryError e) {
            return false; // of a copy, or of the JDK's buffer for merging runs; the quicksort needs neither
        }
    }

    /** Lomuto's scheme, swapping every key so that no branch depends on it. */
    @Override
    public long partition($Data$ keys, long from, long to, long threshold) {
        $asNative(keys);
        long middle = from;
        for (long i = from; i < to; i++) {
            $type$ key = $get(keys, i);
            $set(keys, i, $get(keys, middle));
            $set(keys, middle, key);
            middle += key <= threshold ? 1 : 0;
        }
        return middle;
    }

    /** The JDK sorts the pieces that are small enough for that. */
    @Override
    public boolean shouldSpread() {
        return false;
    }

    @Override
    public final void count($Data$ keys, long from, int count, Buckets buckets) {
        $standAlone();
        $asNative(keys);
        char[] places = buckets.places;
        $type$ least = $narrow$buckets.least;
        int shift = buckets.shift;
        for (int i = 0; i < count; i++) {
            places[$toInt$(($get(keys, from + i) - least) >>> shift) & (places.length - 1)]++;
        }
    }

    @Override
    public final void scatter($Data$ keys, long from, int count, Buckets buckets) {
        $standAlone();
        $asNative(keys);
        MemorySegment spread = Segments.asNative(buckets.keys);
        char[] places = buckets.places;
        $type$ least = $narrow$buckets.least;
        int shift = buckets.shift;
        for (int i = 0; i < count; i++) {
            $type$ key = $get(keys, from + i);
            long place = --places[$toInt$((key - least) >>> shift) & (places.length - 1)];
            $set$Type$(spread, place, key);
        }
    }

    @Override
    public void sortWindow(MemorySegment window, long first, $Data$ keys, long at) {
        $asNative(keys);
        for (int i = 0; i < window(); i++) {
            $set(keys, at + i, $get$Type$(Segments.asNative(window), first + i));
        }
        insertionSort(keys, at, at + window());
    }

    @Override
    public final long ninther($Data$ keys, long first, long stride) {
        $asNative(keys);
        // #for i=0,1,2,3,4,5,6,7,8
        $type$ key$i$ = $get(keys, first + $i$ * stride);
        // #end
        return $median($median(key0, key3, key6), $median(key1, key4, key7), $median(key2, key5, key8));
    }

    // #for order=ascending,descending
    @Override
    public long $order$Until($Data$ keys, long from, long to) {
        $asNative(keys);
        for (long i = from + 1; i < to; i++) {
            // #if order=ascending
            if ($get(keys, i) < $get(keys, i - 1)) {
                return i;
            }
            // #else
            if ($get(keys, i) > $get(keys, i - 1)) {
                return i;
            }
            // #end
        }
        return to;
    }

    // #end
    @Override
    public void mirror($Data$ keys, long first, long end, long count) {
        $asNative(keys);
        for (long i = 0; i < count; i++) {
            $type$ key = $get(keys, first + i);
            $set(keys, first + i, $get(keys, end - 1 - i));
            $set(keys, end - 1 - i, key);
        }
    }
}
