package io.lanework.kernels.internal.memory;

import org.jspecify.annotations.Nullable;

/** What one call holds of a {@link MemoryBudget}, whose lock guards these fields. */
public final class MemoryClaim {
    private static final ThreadLocal<@Nullable MemoryClaim> CURRENT = new ThreadLocal<>();

    /** Whether it belongs to a table or a cursor. That keeps its memory between calls, so nobody waits for it. */
    public final boolean isLasting;

    /** The call from whose callback this one was made. */
    public final @Nullable MemoryClaim outer;

    long reserved;
    long used;

    /** Whether it waits for its reservation. */
    boolean isQueued;

    /** The version of the budget in which it last found too little. */
    long blockedIn = -1;

    /** The looks in a row at which it had not worked. */
    int idleLooks;

    /** Set by each batch of work, and cleared by each look. */
    volatile boolean hasWorked = true;

    /** Whether it can give up its memory and start over, because its caller has seen nothing yet. */
    public volatile boolean mayRestart;

    /** Whether another call has held memory at the same time. */
    public volatile boolean hadRivals;

    public MemoryClaim(boolean isLasting) {
        this.isLasting = isLasting;
        outer = isLasting ? null : current();
    }

    /** The innermost call that this thread works for. */
    public static @Nullable MemoryClaim current() {
        return CURRENT.get();
    }

    public static void setCurrent(@Nullable MemoryClaim claim) {
        CURRENT.set(claim);
    }

    /** Whether this thread works for this call, which so cannot end while the thread waits. */
    boolean enclosesThisThread() {
        MemoryClaim call = current();
        while (call != null && !call.equals(this)) {
            call = call.outer;
        }
        return call != null;
    }

    /** Reads first, so that workers do not fight over the cache line. */
    public void noteWork() {
        if (!hasWorked) {
            hasWorked = true;
        }
    }

    boolean isIdleFor(int looks) {
        return !hasWorked && idleLooks >= looks;
    }
}
