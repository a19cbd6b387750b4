package io.lanework.kernels.internal.exec;

import java.util.ConcurrentModificationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps the calls on an object that owns memory, such as a table, from harming each other. Calls that must not overlap are refused
 * if they do. Closing never waits, so a callback may do it: the memory stays until the last call has ended, and that call throws.
 */
public final class CallGuard {
    // The state is the number of calls that share the object, or else this flag; and the sign is set once it is closed.
    private static final int EXCLUSIVE = 1 << 30;
    private static final int CLOSED = Integer.MIN_VALUE;

    /** A call that is under way. Ending it throws if the object was closed meanwhile. */
    public interface Call extends AutoCloseable {
        @Override
        void close();
    }

    private final String name;
    private final String rule;
    private final Runnable free;
    private final AtomicInteger state = new AtomicInteger();
    private final Call exclusive = () -> end(EXCLUSIVE);
    private final Call shared = () -> end(1);

    /**
     * @param name such as "the table"
     * @param rule tells a caller which calls may overlap
     * @param free gives back the memory. It runs once.
     */
    public CallGuard(String name, String rule, Runnable free) {
        this.name = name;
        this.rule = rule;
        this.free = free;
    }

    /** Begins a call that no other may overlap. */
    public Call exclusive() {
        if (!state.compareAndSet(0, EXCLUSIVE)) {
            throw refusal();
        }
        return exclusive;
    }

    /** Makes something in an {@link #exclusive} call, and discards it if the call then throws. */
    public <T> T make(Supplier<T> maker, Consumer<T> discard) {
        T made = null;
        try (var _ = exclusive()) {
            made = maker.get();
            return made;
        } catch (RuntimeException e) {
            if (made != null) {
                discard.accept(made);
            }
            throw e;
        }
    }

    /** Begins a call that only its like may overlap. */
    public Call shared() {
        retain();
        return shared;
    }

    /** Keeps the memory until {@link #release}, as a shared call does. */
    public void retain() {
        for (int now = state.get(); (now & (CLOSED | EXCLUSIVE)) == 0; now = state.get()) {
            if (state.compareAndSet(now, now + 1)) {
                return;
            }
        }
        throw refusal();
    }

    public void release() {
        leave(1);
    }

    private RuntimeException refusal() {
        checkOpen();
        return new ConcurrentModificationException(name + " is in use by another call; " + rule);
    }

    private void end(int weight) {
        leave(weight);
        checkOpen();
    }

    private void leave(int weight) {
        if (state.addAndGet(-weight) == CLOSED) {
            free.run();
        }
    }

    public boolean isClosed() {
        return state.get() < 0;
    }

    public void checkOpen() {
        if (isClosed()) {
            throw new IllegalStateException(name + " is closed; keep it open for the call");
        }
    }

    /** Closing again does nothing. */
    public void close() {
        int before = state.get();
        while (!state.compareAndSet(before, before | CLOSED)) {
            before = state.get();
        }
        if (before == 0) {
            free.run();
        }
    }
}
