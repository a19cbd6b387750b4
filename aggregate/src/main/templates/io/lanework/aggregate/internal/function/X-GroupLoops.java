// #variants type=long
package io.lanework.aggregate.internal.function;

import java.lang.foreign.MemorySegment;

/**
 * The loops of the commonest aggregates, which update a long of each row's group. Each stands alone, since it takes up
 * to twice as long once C2 has inlined it into its driver. The long of group g lies at {@code origin + g * stride}.
 */
final class GroupLoops {
    private GroupLoops() {}

    static void add(long[] values, int[] groups, int count, MemorySegment slots, long origin, long stride) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = origin + groups[i] * stride;
            NativeMemory.setLong(slots, at, NativeMemory.getLong(slots, at) + values[i]);
        }
    }

    // #for Kind=Int,Long
    /** Adds values where they lie, and returns their bitwise or. */
    static long add$Kind$s(
            MemorySegment values, long first, int[] groups, int count, MemorySegment slots, long origin, long stride) {
        $standAlone();
        $asNative(values, slots);
        long bits = 0;
        for (int i = 0; i < count; i++) {
            long value = $get$Kind$(values, first + i);
            long at = origin + groups[i] * stride;
            NativeMemory.setLong(slots, at, NativeMemory.getLong(slots, at) + value);
            bits |= value;
        }
        return bits;
    }
    // #end

    /** Adds to the two doubles of a {@link FloatSum}. */
    static void addDoubles(
            MemorySegment values, long first, int[] groups, int count, MemorySegment slots, long origin, long stride) {
        $standAlone();
        $asNative(values, slots);
        for (int i = 0; i < count; i++) {
            long at = origin + groups[i] * stride;
            double errors = NativeMemory.getDouble(slots, at + Double.BYTES);
            double before = NativeMemory.getDouble(slots, at);
            double value = NativeMemory.getDouble(values, (first + i) * Double.BYTES);
            NativeMemory.setDouble(slots, at, before + value);
            NativeMemory.setDouble(slots, at + Double.BYTES, errors + FloatSum.error(before, value, before + value));
        }
    }

    /** Keeps the greatest value, as an {@link ExtremeNumber} stores it. */
    static void max(long[] values, int[] groups, int count, MemorySegment slots, long origin, long stride) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = origin + groups[i] * stride;
            long best = NativeMemory.getLong(slots, at) ^ Long.MIN_VALUE;
            NativeMemory.setLong(slots, at, Math.max(best, values[i]) ^ Long.MIN_VALUE);
        }
    }
}
