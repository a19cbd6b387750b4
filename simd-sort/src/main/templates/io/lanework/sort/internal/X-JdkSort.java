// #variants type=int,long
package io.lanework.sort.internal;

import io.lanework.kernels.internal.memory.BufferRecycler;
import java.util.Arrays;

/** Lets the JDK sort $type$ keys that lie anywhere but in a {@code $type$[]}, by way of a copy on the heap. */
final class Jdk$Type$Sort {
    /** All sorts together get little of the heap, since it is the host's. */
    private static final BufferRecycler<$type$[]> COPIES =
            new BufferRecycler<>(Math.min(Runtime.getRuntime().maxMemory() / 64, 128 << 20));

    private Jdk$Type$Sort() {}

    /** Sorts all keys of a segment, unless there is no room for their copy now. */
    static boolean trySort(MemorySegment keys) {
        int count = (int) (keys.byteSize() / $bytes$);
        int room = Integer.highestOneBit(2 * count - 1);
        $type$[] copy = COPIES.lend(room * $bytes$L, () -> new $type$[room]);
        if (copy == null) {
            return false;
        }
        try {
            Segments.copy(keys, Segments.$TYPE$, 0, copy, 0, count);
            Arrays.sort(copy, 0, count);
            Segments.copy(copy, 0, keys, Segments.$TYPE$, 0, count);
            return true;
        } finally {
            COPIES.takeBack(copy, room * $bytes$L);
        }
    }
}
