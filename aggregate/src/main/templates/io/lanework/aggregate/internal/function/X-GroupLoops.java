// #variants type=long
package io.lanework.aggregate.internal.function;

import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import io.lanework.kernels.internal.jit.Unchecked;

/** The loops that update a slot for each row. */
final class GroupLoops {
    private GroupLoops() {}

    static void count(int[] groups, int count, MemorySegment slots, int mask) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = (long) (groups[i] & mask) * Long.BYTES;
            slots.set(Segments.LONG, at, slots.get(Segments.LONG, at) + 1);
        }
    }

    /** Adds to the slots of an {@link IntegerSum} from row {@code from} on, and returns the first row that would overflow a long. */
    static int sum(long[] values, int from, int[] groups, int count, MemorySegment slots, int mask) {
        $standAlone();
        $asNative(slots);
        for (int i = from; i < count; i++) {
            long at = (long) (groups[i] & mask) * IntegerSum.SLOT_BYTES;
            long before = slots.get(Segments.LONG, at);
            long sum = before + values[i];
            if (((before ^ sum) & (values[i] ^ sum)) < 0) {
                return i;
            }
            slots.set(Segments.LONG, at, sum);
        }
        return count;
    }

    /** Adds to the slots of a {@link FloatSum} by Knuth's two-sum, which finds the error of an addition exactly and has no branch. */
    static void sumDoubles(long[] bits, int[] groups, int count, MemorySegment slots, int mask) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = (long) (groups[i] & mask) * FloatSum.SLOT_BYTES;
            double before = Double.longBitsToDouble(slots.get(Segments.LONG, at));
            double errors = Double.longBitsToDouble(slots.get(Segments.LONG, at + Double.BYTES));
            double value = Double.longBitsToDouble(bits[i]);
            double sum = before + value;
            double added = sum - before;
            errors += (before - (sum - added)) + (value - added);
            slots.set(Segments.LONG, at, Double.doubleToRawLongBits(sum));
            slots.set(Segments.LONG, at + Double.BYTES, Double.doubleToRawLongBits(errors));
        }
    }

    static void min(long[] values, int[] groups, int count, MemorySegment slots, int mask) {
        $standAlone();
        $asNative(slots);
        for (int i = 0; i < count; i++) {
            long at = (long) (groups[i] & mask) * Long.BYTES;
            slots.set(Segments.LONG, at, Math.min(slots.get(Segments.LONG, at), values[i]));
        }
    }
}
