package io.lanework.kernels.internal.memory;

import io.lanework.kernels.MemoryLimitException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/**
 * Shares a memory limit among concurrent calls. A call reserves what it counts on, and waits its turn for that while it holds
 * nothing. One that needs more later waits for others to finish.
 *
 * <p>No wait is endless. Nobody waits for a call that it is nested in, for calls that all wait themselves, or for one that has
 * stopped working, since its callback may be waiting for this very thread.
 */
public final class MemoryBudget {
    /** A call that needs at most this fraction of the limit does not queue, and may use what larger ones have only reserved. */
    private static final int SMALL_SHARE = 16;

    private static final int MILLIS_BETWEEN_LOOKS = 10;

    /** A call that is idle for so many looks loses its reservation. Looks are counted, so that a pause of the JVM is just one. */
    private static final int SHORT_STALL = 25;

    /** After so many, the memory that it uses is no longer waited for. */
    private static final int LONG_STALL = 1000;

    private final long limit;

    /** Those that hold something or are queued, in the order of their arrival. */
    private final List<MemoryClaim> calls = new ArrayList<>();

    private long used;
    private long lasting;

    /** Rises with each change that may end a wait. */
    private long version;

    private long lastLook = System.nanoTime();

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    /**
     * Sets aside {@code bytes} for a call, or as much as waiting can bring.
     *
     * @param patient whether to wait for calls that are slow to consume their rows
     */
    void reserve(MemoryClaim claim, long bytes, boolean patient, Runnable checkCancelled) {
        while (!reserveOrPause(claim, bytes, patient ? LONG_STALL : SHORT_STALL)) {
            checkCancelled.run();
        }
    }

    private synchronized boolean reserveOrPause(MemoryClaim claim, long bytes, int stall) {
        enter(claim);
        long wanted = Math.min(bytes, ceiling(claim));
        long room = room(claim, wanted);
        claim.isQueued = !isNext(claim, wanted) || (wanted > room && othersMayFinish(claim, stall));
        if (claim.isQueued) {
            pause(claim);
            return false;
        }
        claim.reserved = Math.min(wanted, room);
        changed();
        return true;
    }

    private boolean isNext(MemoryClaim claim, long wanted) {
        return isSmall(wanted)
                || claim.outer != null
                || calls.subList(0, calls.indexOf(claim)).stream().noneMatch(earlier -> earlier.isQueued);
    }

    synchronized void reserveAtMost(MemoryClaim claim, long bytes) {
        claim.reserved = Math.min(claim.reserved, bytes);
        changed();
    }

    /** Books memory that is about to be allocated, or throws if waiting cannot bring it. */
    void charge(MemoryClaim claim, long bytes, Runnable checkCancelled) {
        while (!chargeOrPause(claim, bytes)) {
            checkCancelled.run();
        }
    }

    private synchronized boolean chargeOrPause(MemoryClaim claim, long bytes) {
        if (tryCharge(claim, bytes)) {
            return true;
        }
        if (bytes <= ceiling(claim) - claim.used && othersMayFinish(claim, LONG_STALL)) {
            pause(claim);
            return false;
        }
        if (bytes > limit - used) {
            throw new MemoryLimitException("the operation needs at least " + (used + bytes)
                    + " bytes of scratch memory, but the workspace's memoryLimit is " + limit
                    + "; raise the limit, or work on less at once");
        }
        add(claim, bytes);
        return true;
    }

    synchronized boolean tryCharge(MemoryClaim claim, long bytes) {
        enter(claim);
        boolean fits = bytes <= limit && bytes <= room(claim, claim.used + bytes) - claim.used;
        if (fits) {
            add(claim, bytes);
        }
        return fits;
    }

    synchronized void refund(MemoryClaim claim, long bytes) {
        add(claim, -bytes);
    }

    /** Ends a call, whose memory has been refunded. */
    public synchronized void leave(MemoryClaim claim) {
        calls.remove(claim);
        changed();
    }

    /** The further bytes that a claim can count on, or else take now. */
    synchronized long available(MemoryClaim claim) {
        long most = Math.max(Math.min(claim.reserved, ceiling(claim)), room(claim, Long.MAX_VALUE));
        return Math.max(0, Math.max(most, room(claim, 0) / SMALL_SHARE) - claim.used);
    }

    private void enter(MemoryClaim claim) {
        if (claim.isLasting || calls.contains(claim)) {
            return;
        }
        for (MemoryClaim other : calls) {
            if (!other.enclosesThisThread()) {
                claim.hadRivals = other.hadRivals = true;
            }
        }
        calls.add(claim);
    }

    private void add(MemoryClaim claim, long bytes) {
        claim.used += bytes;
        used += bytes;
        lasting += claim.isLasting ? bytes : 0;
        changed();
    }

    private void changed() {
        version++;
        notifyAll();
    }

    private boolean isSmall(long bytes) {
        return bytes <= limit / SMALL_SHARE;
    }

    /** The most that a claim could hold once all calls have ended that can. */
    private long ceiling(MemoryClaim claim) {
        long bytes = limit - lasting + (claim.isLasting ? claim.used : 0);
        for (MemoryClaim other : calls) {
            bytes -= !other.equals(claim) && other.enclosesThisThread() ? other.used : 0;
        }
        return bytes;
    }

    /** The most that a claim may hold now, if it wants {@code total} in all. */
    private long room(MemoryClaim claim, long total) {
        boolean yields = total > claim.reserved && !isSmall(total);
        long bytes = limit - used + claim.used;
        for (MemoryClaim other : calls) {
            if (isRival(other, claim, SHORT_STALL) && (yields || isSmall(other.reserved))) {
                bytes -= Math.max(0, other.reserved - other.used);
            }
        }
        return Math.max(0, bytes);
    }

    private static boolean isRival(MemoryClaim other, MemoryClaim claim, int stall) {
        return !other.equals(claim) && !other.isIdleFor(stall) && !other.enclosesThisThread();
    }

    /** Among calls that wait for each other, one that may restart gives way. */
    private boolean othersMayFinish(MemoryClaim claim, int stall) {
        for (MemoryClaim other : calls) {
            boolean givesWay = other.mayRestart && (!claim.mayRestart || claim.used + claim.reserved == 0);
            if (isRival(other, claim, stall)
                    && other.used + other.reserved > 0
                    && (other.blockedIn != version || givesWay)) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings(
            "WaitNotInLoop") // the loops are outside the lock, since they run the caller's test for cancelling
    private void pause(MemoryClaim claim) {
        claim.noteWork();
        for (MemoryClaim call = MemoryClaim.current(); call != null; call = call.outer) {
            if (calls.contains(call)) {
                call.blockedIn = version;
            }
        }
        try {
            wait(MILLIS_BETWEEN_LOOKS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("a thread was interrupted while it waited for memory");
        }
        if (System.nanoTime() - lastLook >= TimeUnit.MILLISECONDS.toNanos(MILLIS_BETWEEN_LOOKS)) {
            lastLook = System.nanoTime();
            for (MemoryClaim call : calls) {
                call.idleLooks = call.hasWorked ? 0 : call.idleLooks + 1;
                call.hasWorked = false;
            }
        }
    }
}
