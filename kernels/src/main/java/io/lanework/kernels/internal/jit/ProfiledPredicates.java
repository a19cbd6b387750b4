package io.lanework.kernels.internal.jit;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Turns C2's profiled loop predicates off in Lanework's own methods, as {@code -XX:-UseProfiledLoopPredicate} would in all.
 *
 * <p>Each access to a segment checks that, if the segment is confined, this thread owns it. The whole JVM shares the profile
 * of that check. Once any code has used confined arenas, C2 bets on it before a loop, loses the bet on the first segment
 * that is not confined, and compiles the method again, up to a hundred times.
 *
 * <p>C2 stops such bets in a method once it and all that it inlines have lost a hundred. So {@link #bait} is made to lose
 * thirty, once, and {@link #turnOff} inlines it four times, as code that does nothing. On a JVM that works otherwise, nothing
 * is gained and nothing lost.
 */
public final class ProfiledPredicates {
    /** Each frame of a compiled method loses its own bet, and C2 puts two levels of a recursion in one frame. */
    private static final int DEPTH = 60;

    /** There is no telling when C2 has compiled the bait, so it is tried often enough for a busy compiler. */
    private static final int ATTEMPTS = 40;

    private static final long NANOS_BETWEEN_ATTEMPTS = 20_000_000;

    /** A program that ends sooner has nothing compiled by C2. */
    private static final long NANOS_TO_FIRST_ATTEMPT = 150_000_000;

    // Threads race for these, which only makes more or fewer attempts.
    private static int attempts;
    private static long nextAttemptNanos = System.nanoTime() + NANOS_TO_FIRST_ATTEMPT;

    private ProfiledPredicates() {}

    /** Takes effect in the method that inlines this call, for all loops after it. */
    static void turnOff() {
        bait(null, 0, 0, 0);
        bait(null, 0, 0, 0);
        bait(null, 0, 0, 0);
        bait(null, 0, 0, 0);
    }

    /** Does a few microseconds of the work that {@link #turnOff} rests on, if it is time to. Returns whether all is done. */
    public static boolean prepare() {
        if (attempts < ATTEMPTS && System.nanoTime() - nextAttemptNanos > 0) {
            attempts++;
            int[] values = {1};
            bait(values, values.length, 1, DEPTH); // the index is out of bounds, and never used
            for (int call = 0; call < 300; call++) {
                bait(values, 0, -1, 1);
                var _ = Segments.asNative(MemorySegment.NULL); // C2 inlines only what it has seen run
            }
            nextAttemptNanos = System.nanoTime() + NANOS_BETWEEN_ATTEMPTS;
        }
        return attempts >= ATTEMPTS;
    }

    /** A loop that mostly reads one element, so that C2 checks the index before the loop, also where it is never read. */
    private static int bait(int @Nullable [] values, int index, int turns, int depth) {
        if (values == null) {
            return 0;
        }
        int sum = depth > 0 ? bait(values, index, turns, depth - 1) : 0;
        for (int left = turns; left != 0; left >>>= 1) {
            if (left != 1) {
                sum += values[index];
            }
        }
        return sum;
    }
}
