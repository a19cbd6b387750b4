package io.lanework.kernels.internal.memory;

import io.lanework.kernels.MemoryLimitException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * Shares a memory limit among concurrent calls. One that knows its need reserves it, and waits its turn for that while it holds nothing.
 * Any may grow beyond its reservation, but only one by much, so that several half-grown calls do not block each other.
 *
 * <p>No wait has a time limit. A call waits only for others that are running, and so will end. It does not wait for a
 * table, for a call that it is nested in, or for one with a thread that is parked or {@linkplain Stalls stalled}, since that may be waiting for this very thread.
 */
public final class MemoryBudget {
    /** A call that needs at most this fraction of the limit does not queue, and may use what larger ones have only reserved. */
    private static final int SMALL_SHARE = 32;

    /** The overdrafts beside the largest stay within this fraction of the limit. */
    private static final int OVERDRAFTS_SHARE = 8;

    /** Nothing signals a cancel, or that another call's thread has parked, so a waiting thread looks for those. */
    static final long NANOS_BETWEEN_LOOKS = 5_000_000;

    /** What a thread is parked on while it waits for so many bytes. */
    private record Wait(MemoryBudget budget, long bytes) {}

    private final long limit;

    /** Those that hold something or are queued, in the order of their arrival. */
    private final List<Reservation> calls = new ArrayList<>();

    private final Set<Thread> waiting = ConcurrentHashMap.newKeySet();
    private long used;

    MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** Sets aside {@code bytes} for a call, or as much as waiting can bring. */
    void reserve(Reservation call, long bytes, Runnable checkCancelled) {
        while (!tryReserve(call, bytes)) {
            pause(call, 0, checkCancelled);
        }
    }

    private synchronized boolean tryReserve(Reservation call, long bytes) {
        enter(call);
        long wanted = Math.min(bytes, ceiling(call));
        boolean isSmall = wanted <= limit / SMALL_SHARE;
        long room = isSmall ? limit - used + call.used : room(call);
        boolean isNext = isSmall
                || call.outer != null
                || calls.subList(0, calls.indexOf(call)).stream().noneMatch(earlier -> earlier.isQueued);
        // Two nested calls must not each wait for the call around the other.
        Predicate<Thread> isWorthWaitingFor = call.outer == null ? this::canGoOn : MemoryBudget::isRunning;
        call.isQueued = !isNext || (wanted > room && anyRival(call, isWorthWaitingFor));
        if (!call.isQueued) {
            call.reserved = Math.min(wanted, room);
            wakeAll();
        }
        return !call.isQueued;
    }

    synchronized void reserveAtMost(Reservation call, long bytes) {
        call.reserved = Math.min(call.reserved, bytes);
        wakeAll();
    }

    /**
     * Books memory that is about to be allocated, or throws if neither spilling nor waiting can bring it.
     *
     * @param spill asks for so many bytes to be spilled
     */
    void charge(Reservation holder, long bytes, LongConsumer spill, Runnable checkCancelled) {
        while (!tryCharge(holder, bytes)) {
            spill.accept(bytes - free());
            if (chargeUnlessWaitingHelps(holder, bytes)) {
                return;
            }
            pause(holder, bytes, checkCancelled);
        }
    }

    /** Books memory if that takes none that other calls count on. */
    synchronized boolean tryCharge(Reservation holder, long bytes) {
        enter(holder);
        long total = holder.used + bytes;
        boolean fits = bytes <= free()
                && (total <= Math.max(holder.reserved, limit / SMALL_SHARE)
                        || (total <= room(holder) && (holder.isLasting || mayOverdraw(holder, total))));
        if (fits) {
            add(holder, bytes);
        }
        return fits;
    }

    /** The call that has overdrawn most may go on, and so keeps its lead. */
    private boolean mayOverdraw(Reservation call, long total) {
        long largest = 0;
        long all = total - call.reserved;
        for (Reservation other : calls) {
            long overdraft = other.equals(call) ? 0 : other.overdraft();
            largest = Math.max(largest, overdraft);
            all += overdraft;
        }
        return call.overdraft() >= largest || all - largest <= limit / OVERDRAFTS_SHARE;
    }

    private synchronized boolean chargeUnlessWaitingHelps(Reservation holder, long bytes) {
        if (bytes <= free()) {
            boolean mustYield = anyRival(holder, MemoryBudget::isRunning)
                    || calls.stream()
                            .anyMatch(other ->
                                    other.overdraft() > holder.overdraft() && isRival(other, holder, this::canGoOn));
            if (!mustYield) {
                add(holder, bytes);
            }
            return !mustYield;
        }
        if (holder.used + bytes > ceiling(holder)) {
            throw new MemoryLimitException("the operation needs at least " + (holder.used + bytes)
                    + " bytes of scratch memory, but the workspace's memoryLimit is " + limit
                    + (used > holder.used ? ", of which other calls and tables hold " + (used - holder.used) : "")
                    + "; raise the limit, or work on less at once");
        }
        return false;
    }

    synchronized void refund(Reservation holder, long bytes) {
        add(holder, -bytes);
        for (Thread thread : waiting) {
            if (LockSupport.getBlocker(thread) instanceof Wait wait && wait.bytes > 0) {
                LockSupport.unpark(thread);
            }
        }
    }

    /** Ends a call, whose memory has been refunded. */
    public synchronized void leave(Reservation call) {
        calls.remove(call);
        wakeAll();
    }

    /** The further bytes that a holder can count on, or else take now. */
    synchronized long available(Reservation holder) {
        long own = Math.max(holder.reserved, limit / SMALL_SHARE);
        return Math.max(0, Math.max(Math.min(own, ceiling(holder)), room(holder)) - holder.used);
    }

    /** The further bytes that a holder can get, if it waits. */
    synchronized long obtainable(Reservation holder) {
        return ceiling(holder) - holder.used;
    }

    private synchronized long free() {
        return limit - used;
    }

    private void enter(Reservation holder) {
        if (!holder.isLasting && !calls.contains(holder)) {
            calls.add(holder);
        }
    }

    private void add(Reservation holder, long bytes) {
        holder.used += bytes;
        used += bytes;
    }

    /** The most that a holder could have once all calls have ended that can. */
    private long ceiling(Reservation holder) {
        long bytes = free() + holder.used;
        for (Reservation other : calls) {
            bytes += isRival(other, holder, this::canGoOn) ? other.used : 0;
        }
        return bytes;
    }

    /** The most that a holder may have now. What a call has only reserved is free while that call cannot go on. */
    private long room(Reservation holder) {
        long bytes = free() + holder.used;
        for (Reservation other : calls) {
            bytes -= isRival(other, holder, this::canGoOn) ? Math.max(0, other.reserved - other.used) : 0;
        }
        return Math.max(holder.used, bytes);
    }

    private boolean anyRival(Reservation holder, Predicate<Thread> test) {
        return calls.stream().anyMatch(other -> other.used + other.reserved > 0 && isRival(other, holder, test));
    }

    /**
     * Whether another call, for which this thread does not work, has only threads that pass a test; or one at work, which may hold the lock
     * that the rest wait for.
     */
    private static boolean isRival(Reservation other, Reservation holder, Predicate<Thread> test) {
        return !other.equals(holder)
                && !other.threads.contains(Thread.currentThread())
                && (other.threads.stream()
                                .anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE && isRunning(thread))
                        || other.threads.stream()
                                .allMatch(thread -> test.test(thread) && !holder.stalls.holdUp(thread)));
    }

    /** One that sleeps counts as running until {@link Stalls} finds it polling, as does a caller that waits for its workers. */
    private static boolean isRunning(Thread thread) {
        return LockSupport.getBlocker(thread) == null && thread.getState() != Thread.State.WAITING;
    }

    /** A thread that only lets others go first goes on once they stop. */
    private boolean canGoOn(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread); // read once, since the thread may be about to wait
        return blocker instanceof Wait wait
                ? wait.budget.equals(this) && wait.bytes <= free()
                : blocker == null && thread.getState() != Thread.State.WAITING;
    }

    private void pause(Reservation holder, long bytes, Runnable checkCancelled) {
        waiting.add(Thread.currentThread());
        LockSupport.parkNanos(new Wait(this, bytes), NANOS_BETWEEN_LOOKS);
        waiting.remove(Thread.currentThread());
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("a thread was interrupted while it waited for memory");
        }
        checkCancelled.run();
        holder.stalls.look(this::calls, holder.isLasting);
    }

    private synchronized List<Reservation> calls() {
        return List.copyOf(calls);
    }

    private void wakeAll() {
        waiting.forEach(LockSupport::unpark);
    }
}
