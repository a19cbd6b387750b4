// #variants type=int,long storage=segment,array,floats bits=128,256,512
package io.lanework.sort.internal;

/** Sorting networks for $type$ lanes in a {@code $Data$}, on $bits$-bit vectors. */
final class $Kind$Networks$bits$ extends Vector$Kind$Sort {
    @Override
    public int smallestNetwork() {
        return 2 * LANES;
    }

    @Override
    public int largestNetwork() {
        return 16 * LANES;
    }

    @Override
    public void network($Data$ keys, long first, int size) {
        switch (size / LANES) {
            case 2 -> sort2(keys, first);
            case 4 -> sort4(keys, first);
            case 8 -> sort8(keys, first);
            default -> { // as one method, this would be more bytecode than C2 compiles
                sort8(keys, first);
                sort8(keys, first + 8 * LANES);
                merge16(keys, first);
            }
        }
    }

    @Override
    public void sortWindow(MemorySegment window, long first, $Data$ keys, long at) {
        $asNative(keys);
        window = Segments.asNative(window);
        // #for i<8
        $Vector$ v$i$ = $load$Type$(window, first + $i$ * LANES);
        // #end
        $sortNetwork(8);
        // #for i<8
        $store(keys, at + $i$ * LANES, v$i$);
        // #end
    }

    // #for registers=2,4,8
    private static void sort$registers$($Data$ keys, long first) {
        $asNative(keys);
        // #for i<$registers$
        $Vector$ v$i$ = $load(keys, first + $i$ * LANES);
        // #end
        $sortNetwork($registers$);
        // #for i<$registers$
        $store(keys, first + $i$ * LANES, v$i$);
        // #end
    }

    // #end
    private static void merge16($Data$ keys, long first) {
        $asNative(keys);
        // #for i<8
        $Vector$ v$i$ = $load(keys, first + $i$ * LANES);
        // #end
        // #for i=8,9,10,11,12,13,14,15
        $Vector$ v$i$ = $load(keys, first + (23 - $i$) * LANES).rearrange(REVERSE);
        // #end
        $bitonicNetwork(16);
        // #for i<16
        $store(keys, first + $i$ * LANES, v$i$);
        // #end
    }
}
