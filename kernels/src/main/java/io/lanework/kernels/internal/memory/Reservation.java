package io.lanework.kernels.internal.memory;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What one call, or one table, holds of a {@link MemoryBudget}, whose lock guards the numbers; and the threads that work for it. */
public final class Reservation {
    private static final ThreadLocal<@Nullable Reservation> CURRENT = new ThreadLocal<>();

    /** Whether it belongs to a table or a cursor. That keeps its memory between calls, so nobody waits for it. */
    public final boolean isLasting;

    /** The call from whose callback this one was made. */
    public final @Nullable Reservation outer;

    final List<Thread> threads = new CopyOnWriteArrayList<>();

    long reserved;
    long used;

    /** Whether it waits for what it has asked to reserve. */
    boolean isQueued;

    /** Whether a waiting call asks for {@link #batches}. Until then, many workers are spared passing that line to and fro. */
    public volatile boolean isWatched;

    /** Changes between any two batches of a call that is watched. Its threads race for it, since only a change matters. */
    public int batches;

    final Stalls stalls = new Stalls();

    public Reservation(boolean isLasting) {
        this.isLasting = isLasting;
        outer = isLasting ? null : current();
    }

    /** The innermost call that this thread works for. */
    public static @Nullable Reservation current() {
        return CURRENT.get();
    }

    /** Makes this thread work for a call and for those around it, and no longer for the one that it returns. */
    public static @Nullable Reservation switchTo(@Nullable Reservation next) {
        Reservation before = current();
        for (Reservation call = next; call != null; call = call.outer) {
            call.threads.add(Thread.currentThread());
        }
        for (Reservation call = before; call != null; call = call.outer) {
            call.threads.remove(Thread.currentThread());
        }
        CURRENT.set(next);
        return before;
    }

    /** The bytes that it uses beyond those that it has reserved. */
    long overdraft() {
        return Math.max(0, used - reserved);
    }
}
